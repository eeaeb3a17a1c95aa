/* What a median or percentile does, as both back ends see it. */
#ifndef LK_OPS_RANK_PLAN_H
#define LK_OPS_RANK_PLAN_H

#include "ops/rank/steps.h"
#include "ops/stencil/footprint.h"

typedef struct lk_ranking {
    lumik_type type;
    lk_footprint footprint; /* each slice is a layer, and a tap's z is that */
    double percent;
    lumik_border border; /* never DEFAULT */
    lk_pixel constant;
    lk_rank_program program;
    lk_small_box box;
    double exchanges; /* of two keys, for each output of the program */
} lk_ranking;

/* Fills in the program and its exchanges, for images of that height. */
lumik_status lk_write_rank_program(lumik_context *context, lk_ranking *ranking, int64_t height);

double lk_rank_cost(const lumik_context *context, const lk_ranking *ranking);

/* Back ends, whose plan is an lk_ranking. */
lumik_status lk_rank_on_cpu(lumik_context *context, const void *plan, const lk_stack *image,
                            const lk_stack *out);
lumik_status lk_rank_on_cuda(lumik_context *context, const void *plan, const lk_stack *image,
                             const lk_stack *out);

#endif
