/* The GPU's kernels for the eikonal equation, as in lk_eikonal_back_end. */
#ifndef LK_OPS_EIKONAL_LAUNCH_H
#define LK_OPS_EIKONAL_LAUNCH_H

#include "ops/eikonal/plan.h"
#include "ops/solver/rounds.h"

/* The plan of every kernel below that runs in rounds. */
typedef struct lk_front_plan {
    lk_front front;
    lk_stepping stepping;
    lk_refinement stage;
} lk_front_plan;

LK_EXTERN lk_round_kernel lk_front_settling_kernel(const lk_front *front);
LK_EXTERN lk_round_kernel lk_front_stepping_kernel(const lk_front *front);
LK_EXTERN lk_round_kernel lk_front_resolving_kernel(const lk_front *front);

/* The sources are on the GPU. */
LK_EXTERN cudaError_t lk_launch_seeding(const lk_gpu *gpu, const lk_front *front);
LK_EXTERN cudaError_t lk_launch_front_pass(const lk_gpu *gpu, const lk_front *front,
                                           lk_pixel_pass pass);

#endif
