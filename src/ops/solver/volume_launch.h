/* Launchers of the kernels that fill and search volumes. */
#ifndef LK_OPS_SOLVER_VOLUME_LAUNCH_H
#define LK_OPS_SOLVER_VOLUME_LAUNCH_H

#include "cuda/gpu.h"

/* As in lk_volume_kernels. `index` is on the GPU, and is only ever lowered. */
LK_EXTERN cudaError_t lk_launch_fill(const lk_gpu *gpu, const lk_stack *stack, lk_pixel pixel,
                                     const lk_stack *mask, bool where_set);
LK_EXTERN cudaError_t lk_launch_finding(const lk_gpu *gpu, const lk_stack *stack, double lowest,
                                        double highest, unsigned long long *index);

#ifndef __CUDACC__
#include "core/context.h"

/* Such an index, which starts as LK_NONE, and its value once the work before is done. */
lumik_status lk_cuda_new_index(lumik_context *context, unsigned long long **index);
lumik_status lk_cuda_read_index(lumik_context *context, const unsigned long long *index,
                                uint64_t *value);
#endif

#endif
