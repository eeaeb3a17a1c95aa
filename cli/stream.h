/* Runs a job from file to file, a few planes at a time. */
#ifndef LK_CLI_STREAM_H
#define LK_CLI_STREAM_H

#include "recipe.h"

lk_exit lk_stream_recipe(lk_recipe *recipe, lumik_context *context);

#endif
