/* Takes an image-to-image operation from the caller's views to a back end. It chooses the device,
 * walks the batch axes, carries host pixels to the GPU and back, and makes overlap safe. */
#ifndef LK_OPS_DRIVER_JOB_H
#define LK_OPS_DRIVER_JOB_H

#include "core/operation.h"
#include "cuda/device.h"
#include "ops/driver/batch.h"

/* Gets stacks of one shape that are not empty, do not overlap, and lie in its own memory. */
typedef lumik_status (*lk_back_end)(lumik_context *context, const void *plan, const lk_stack *image,
                                    const lk_stack *out);

typedef struct lk_job {
    lk_back_end on_cpu, on_cuda;
    const void *plan;
    /* How far a result depends on other pixels. With a reach in z, stacks are volumes. */
    int64_t reach[LK_AXES];
    bool wraps;       /* and so also on those at the opposite edge */
    int extra_passes; /* whose results the CPU holds as a whole */
    double cost;      /* rough nanoseconds a pixel on one core */
    double gpu_cost;  /* and on a whole GPU */
    bool stays;       /* runs where the data is, whatever the context's device */
} lk_job;

/* The views have been checked. Planes are their last two axes. */
lumik_status lk_run_job(lumik_context *context, const lk_job *job, const lumik_view *image,
                        const lumik_view *out);

/* The `run` of every operation that has a `plan`. */
lumik_status lk_run_planned(lumik_context *context, const lk_operation *operation,
                            const lk_value *values);

/* The cost of merely passing a pixel through a core. */
static inline double lk_memory_cost(lumik_type type) {
    return 0.1 * (double)lk_size_of(type);
}

/* A GPU does the arithmetic of about this many cores. */
#define LK_CORES_PER_GPU 250

/* The back end of lumik_copy(). It has no plan. */
lumik_status lk_copy_on_cuda(lumik_context *context, const void *plan, const lk_stack *image,
                             const lk_stack *out);

/* A copy of the stack in scratch memory on its own device. */
lumik_status lk_snapshot(lumik_context *context, const lk_stack *stack, lk_stack *copy);

/* Likewise. It takes the place of the batch. */
lumik_status lk_snapshot_batch(lumik_context *context, lk_stacks *batch);

/* Runs the job on the GPU, wherever the two lie. They are apart, or else the same pixels. */
lumik_status lk_run_pieces(lumik_context *context, const lk_job *job, const lk_stacks *image,
                           const lk_stacks *out, bool in_place);

#endif
