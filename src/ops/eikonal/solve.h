/* The stages of one eikonal problem. */
#ifndef LK_OPS_EIKONAL_SOLVE_H
#define LK_OPS_EIKONAL_SOLVE_H

#include "ops/eikonal/plan.h"

typedef struct lk_eikonal_request {
    const lumik_view *speed, *out;
    lumik_eikonal_options options; /* checked, with a method and an order */
    lk_front front;                /* without its stacks */
} lk_eikonal_request;

/* The plan is an lk_eikonal_request. */
lumik_status lk_solve_eikonal(const lk_problem *problem, const void *plan, lk_outcome *outcome);

#endif
