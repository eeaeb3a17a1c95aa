/* Runs a job from file to file, a few planes at a time. */
#ifndef LK_CLI_STREAM_H
#define LK_CLI_STREAM_H

#include "values.h"

lk_exit lk_stream_job(const lk_job *job, lumik_context *context);

#endif
