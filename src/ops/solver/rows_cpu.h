/* Passes over all the rows of a volume, on several threads. */
#ifndef LK_OPS_SOLVER_ROWS_CPU_H
#define LK_OPS_SOLVER_ROWS_CPU_H

#include "core/context.h"
#include "ops/solver/schedule.h"

/* Returns the column of the first pixel that it objects to, or -1. */
typedef int64_t (*lk_row_pass)(const void *plan, int64_t z, int64_t y);

/* `cost` is in nanoseconds a pixel. Unless `first_fault` is NULL, it gets the index of the first
 * pixel that was objected to, or LK_NONE. */
lumik_status lk_for_rows(lumik_context *context, const lk_stack *shape, double cost,
                         lk_row_pass pass, const void *plan, uint64_t *first_fault);

/* How many threads take a round of an iteration that would cost one core this long. It is either
 * one or `team`, as OpenMP ends the threads that a smaller team leaves out. Between rounds they
 * stay awake, so far less work repays them than lk_threads_for() asks. */
static inline int lk_threads_for_round(int team, double nanoseconds) {
    return nanoseconds > 4e3 + 400.0 * team ? team : 1;
}

/* Keeps the least of the values that threads offer. */
static inline void lk_keep_least(_Atomic uint64_t *least, uint64_t value) {
    uint64_t seen = *least;
    while (value < seen && !atomic_compare_exchange_weak(least, &seen, value))
        continue;
}

#endif
