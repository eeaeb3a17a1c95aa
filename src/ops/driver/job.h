/* Takes an image-to-image operation from the caller's views to a back end. It chooses the device,
 * walks the batch axes, carries host pixels to the GPU and back, and makes overlap safe. */
#ifndef LK_OPS_DRIVER_JOB_H
#define LK_OPS_DRIVER_JOB_H

#include "core/view.h"
#include "cuda/device.h"

/* Gets stacks of one shape that are not empty, do not overlap, and lie in its own memory. */
typedef lumik_status (*lk_back_end)(lumik_context *context, const void *plan, const lk_stack *image,
                                    const lk_stack *out);

typedef struct lk_job {
    lk_back_end on_cpu, on_cuda;
    const void *plan;
    double cost; /* rough nanoseconds a pixel on one core */
    bool stays;  /* runs where the data is, whatever the context's device */
} lk_job;

/* The views have been checked. Planes are their last two axes. */
lumik_status lk_run_job(lumik_context *context, const lk_job *job, const lumik_view *image,
                        const lumik_view *out);

/* The cost of merely passing a pixel through a core. */
static inline double lk_memory_cost(lumik_type type) {
    return 0.1 * (double)lk_size_of(type);
}

/* The last two axes of a view; one axis makes a single row. */
lk_stack lk_last_plane(const lumik_view *view);

/* The back end of lumik_copy(). It has no plan. */
lumik_status lk_copy_on_cuda(lumik_context *context, const void *plan, const lk_stack *image,
                             const lk_stack *out);

/* A copy of the stack in scratch memory on its own device. */
lumik_status lk_snapshot(lumik_context *context, const lk_stack *stack, lk_stack *copy);

#endif
