/* The start and end of every operation: the choice of device, and the count of progress. */
#ifndef LK_OPS_DRIVER_WORK_H
#define LK_OPS_DRIVER_WORK_H

#include "core/context.h"
#include "core/view.h"

typedef struct lk_argument {
    const char *name;
    const lumik_view *view; /* may be NULL */
} lk_argument;

typedef struct lk_demand {
    const lk_argument *arguments; /* the views that the device must reach */
    int argument_count;
    double nanoseconds;     /* roughly, on one core */
    int64_t work;           /* the total that progress counts up to */
    bool stays;             /* runs where the data is, whatever the context's device */
    double gpu_nanoseconds; /* of the kernels, where they matter beside the transfers */
} lk_demand;

/* Leaves its choice in the context's `last_device`, and enters CUDA if that is chosen. After a
 * success, pass the outcome of the work through lk_finish_work(). */
lumik_status lk_start_work(lumik_context *context, const lk_demand *demand);
lumik_status lk_finish_work(lumik_context *context, lumik_status status);

#endif
