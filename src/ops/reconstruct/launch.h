/* The GPU's kernels for reconstruction, as in lk_reconstructor. */
#ifndef LK_OPS_RECONSTRUCT_LAUNCH_H
#define LK_OPS_RECONSTRUCT_LAUNCH_H

#include "ops/reconstruct/plan.h"
#include "ops/solver/rounds.h"

LK_EXTERN cudaError_t lk_launch_keys(const lk_gpu *gpu, const lk_reconstruction *plan,
                                     unsigned long long *first_beyond);
LK_EXTERN cudaError_t lk_launch_pixels_of_keys(const lk_gpu *gpu, const lk_reconstruction *plan);
LK_EXTERN lk_round_kernel lk_reconstruction_kernel(const lk_reconstruction *plan);

#endif
