/* What a kernel's launcher needs to know of the GPU. Shared by C and CUDA code. */
#ifndef LK_CUDA_GPU_H
#define LK_CUDA_GPU_H

#include <cuda_runtime_api.h>

#include "core/stack.h"

typedef struct lk_gpu {
    cudaStream_t stream;
    int multiprocessors;
    int shared_bytes; /* the most that a block can have */
} lk_gpu;

/* Whether vectors of `bytes` bytes, a power of two, can be read from the start of every row. */
LK_INLINE bool lk_has_aligned_rows(const lk_stack *stack, int64_t bytes) {
    return stack->pixel_stride == lk_size_of(stack->type) &&
           !(((intptr_t)stack->data | stack->row_stride | stack->plane_stride) & (bytes - 1));
}

#endif
