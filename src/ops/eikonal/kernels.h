/* The CPU's kernels for the first-order times. The plan of each is an lk_front. */
#ifndef LK_OPS_EIKONAL_KERNELS_H
#define LK_OPS_EIKONAL_KERNELS_H

#include "ops/eikonal/plan.h"
#include "ops/solver/settle_cpu.h"
#include "ops/solver/steps_cpu.h"

typedef struct lk_front_kernels {
    lk_settle settle;
    lk_changed_lines (*step)(const void *plan, const lk_step_tile *tile);
} lk_front_kernels;

LK_DECLARE_TABLES(lk_front_kernels, lk_front_kernels_32);
LK_DECLARE_TABLES(lk_front_kernels, lk_front_kernels_64);

#endif
