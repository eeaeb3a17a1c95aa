/* Runs a command once, or once for each input where the output is a folder. */
#ifndef LK_CLI_FILES_BATCH_H
#define LK_CLI_FILES_BATCH_H

#include "request.h"

typedef lk_exit (*lk_file_job)(const lk_files *files, void *user);

/* The job's output is a file or NULL, and none of its outputs is an input. A batch goes on past a
 * job that fails, and lists those at its end. */
lk_exit lk_run_on_files(const lk_files *files, lumik_context *context, lk_file_job job, void *user);

#endif
