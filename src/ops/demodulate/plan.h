/* One cycle's images, as both back ends take them. */
#ifndef LK_OPS_DEMODULATE_PLAN_H
#define LK_OPS_DEMODULATE_PLAN_H

#include "core/operation.h"
#include "core/stack.h"
#include "ops/demodulate/method.h"

/* The places of a plan's planes: an output for each quantity, the maps, then the frames. */
#define LK_FIRST_MAP LK_QUANTITIES
#define LK_FIRST_FRAME (LK_FIRST_MAP + LK_MAPS)

typedef struct lk_cycle_plan {
    const lk_method *method;
    int64_t height, width;
    lk_stack *planes; /* of one plane each; without data where there is none */
    int64_t plane_count;
    bool wants_sums;
} lk_cycle_plan;

/* Fills in the method's frame and steps. */
lumik_status lk_measure_cycle(lumik_context *context, const lk_views *frames, lk_method *method);

/* The frames are of the method's type and size. */
lumik_status lk_demodulate_cycle(lumik_context *context, const lk_method *method,
                                 const lk_views *frames, const lk_views *outs, void *averages);

/* Rough nanoseconds a pixel on one core. */
static inline double lk_cycle_cost(const lk_method *method) {
    return method->weights ? 0.5 + 0.1 * (double)method->steps : 0.45;
}

/* Each gets a plan with pixels, and adds to `sums`. */
lumik_status lk_demodulate_on_cpu(lumik_context *context, const lk_cycle_plan *plan, lk_sums *sums);
lumik_status lk_demodulate_on_cuda(lumik_context *context, const lk_cycle_plan *plan,
                                   lk_sums *sums);

#endif
