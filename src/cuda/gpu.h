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

/* The widest vector, up to 16 bytes, that can be read from the start of every row; 0 where the
 * pixels of a row are not adjacent. */
LK_INLINE int lk_row_alignment(const lk_stack *stack) {
    const int64_t bits = (intptr_t)stack->data | stack->row_stride | stack->plane_stride | 16;
    return stack->pixel_stride == lk_size_of(stack->type) ? (int)(bits & -bits) : 0;
}

#endif
