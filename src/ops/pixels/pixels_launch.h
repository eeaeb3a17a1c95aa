/* Launchers of the kernels that work pixel by pixel. */
#ifndef LK_OPS_PIXELS_PIXELS_LAUNCH_H
#define LK_OPS_PIXELS_PIXELS_LAUNCH_H

#include "cuda/gpu.h"

/* out = a - b, or a where b is NULL, computed in `real`. */
LK_EXTERN cudaError_t lk_launch_difference(const lk_gpu *gpu, lumik_type real, const lk_stack *a,
                                           const lk_stack *b, const lk_stack *out);

/* A copy between stacks of one type, where one has adjacent pixels along its columns and the other
 * along its rows. */
LK_EXTERN cudaError_t lk_launch_turning_copy(const lk_gpu *gpu, const lk_stack *image,
                                             const lk_stack *out);

#endif
