/* The one place where work goes to threads. */
#ifndef LK_CORE_PARALLEL_H
#define LK_CORE_PARALLEL_H

#include "core/context.h"

typedef struct lk_worker {
    lumik_context *context;
    int index;          /* below the number of threads; 0 is the calling thread */
    int64_t unreported; /* work done that the context has not heard of */
} lk_worker;

typedef void (*lk_task)(const void *shared, int64_t item, lk_worker *worker);

int lk_default_threads(void);

/* How many threads a job repays that would take one core this long. */
int lk_threads_for(const lumik_context *context, double nanoseconds);

/* Runs `task` on each item below `count`, in any order, until done or cancelled. */
lumik_status lk_parallel_for(lumik_context *context, int threads, int64_t count, lk_task task,
                             const void *shared);

/* The same for one item a thread, which is the same thread each time, with what it has cached. */
lumik_status lk_parallel_shares(lumik_context *context, int threads, lk_task task,
                                const void *shared);

/* Counts work towards the context's `work_total`, passing it on whenever `batch` of it has
 * gathered. False when the task should give up. */
bool lk_advance(lk_worker *worker, int64_t work, int64_t batch);

/* Ends the calling thread's workers, which would otherwise spin for some 10 ms after a loop. */
void lk_dismiss_workers(void);

#endif
