/* The points where a front starts. */
#ifndef LK_CLI_SOLVE_SOURCES_H
#define LK_CLI_SOLVE_SOURCES_H

#include "ops/eikonal/plan.h"
#include "own_flags.h"

/* Starts as zeros. `list` is for free(). */
typedef struct lk_sources {
    lk_source *list;
    int64_t count;
    int axes; /* 2 or 3, once there are any */
} lk_sources;

/* From flags, each X,Y or X,Y,Z. */
lk_exit lk_take_sources(const lk_own_flag *own, const lk_flag *flag, void *field);

/* From a table with the columns x and y, and perhaps z and delay. */
lk_exit lk_read_sources(lumik_context *context, const char *path, lk_sources *sources);

#endif
