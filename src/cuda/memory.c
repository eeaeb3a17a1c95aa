/* GPU and pinned memory: the caller's, and scratch. */
#include <inttypes.h>

#include "core/view.h"
#include "cuda/runtime.h"

/* A whole sector of GPU memory, and a multiple of every vector. */
#define ROW_ALIGNMENT 32

lumik_status lk_cuda_allocate(lumik_context *context, lumik_memory memory, int64_t size,
                              void **data) {
    const size_t bytes = (size_t)lk_max(size, 1);
    return lk_cuda_check(context, memory == LUMIK_MEMORY_CUDA
                                      ? cudaMalloc(data, bytes)
                                      : cudaHostAlloc(data, bytes, cudaHostAllocPortable));
}

/* Both calls wait for the work that may still use the memory. */
void lk_cuda_free(lumik_memory memory, void *data) {
    if (data && (memory == LUMIK_MEMORY_CUDA ? cudaFree(data) : cudaFreeHost(data)))
        cudaGetLastError();
}

lumik_status lk_cuda_reserve(lumik_context *context, lumik_memory memory, lk_buffer *buffer,
                             int64_t size) {
    if (buffer->size >= size)
        return LUMIK_OK;
    lk_cuda_free(memory, buffer->data);
    *buffer = (lk_buffer){0};
    void *data;
    LK_TRY(lk_cuda_allocate(context, memory, size, &data));
    *buffer = (lk_buffer){data, size};
    return LUMIK_OK;
}

lumik_status lk_cuda_check_pointer(lumik_context *context, const char *name, const void *data) {
    struct cudaPointerAttributes attributes;
    LK_CUDA_TRY(context, cudaPointerGetAttributes(&attributes, data));
    if (attributes.type == cudaMemoryTypeUnregistered)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "%s is marked as CUDA memory, but its data is ordinary host memory", name);
    if (attributes.type == cudaMemoryTypeDevice && attributes.device != context->gpu)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "%s is on GPU %d, but the work is on GPU %d",
                       name, attributes.device, context->gpu);
    return LUMIK_OK;
}

static bool is_mapped(int64_t address) {
    struct cudaPointerAttributes attributes;
    const void *data = (const void *)(intptr_t)address;
    if (cudaPointerGetAttributes(&attributes, data)) {
        cudaGetLastError();
        return false;
    }
    return attributes.type == cudaMemoryTypeHost && attributes.devicePointer == data;
}

lumik_memory lk_cuda_memory_of(const lumik_view *view) {
    if (view->memory == LUMIK_MEMORY_CUDA)
        return LUMIK_MEMORY_CUDA;
    const bool usable = lk_is_aligned(view) && is_mapped(lk_view_bound(view, -1)) &&
                        is_mapped(lk_view_bound(view, 1) - 1);
    return usable ? LUMIK_MEMORY_PINNED : LUMIK_MEMORY_HOST;
}

static void free_buffer(lk_buffer *buffer) {
    lk_cuda_free(LUMIK_MEMORY_CUDA, buffer->data);
    *buffer = (lk_buffer){0};
}

void lk_cuda_free_scratch(lumik_context *context, int first) {
    for (int i = first; i < LK_POOL_BUFFERS; i++)
        free_buffer(&context->gpu_scratch.buffers[i]);
    context->gpu_scratch.taken = first;
}

static int64_t bytes_held(const lk_pool *pool) {
    int64_t bytes = 0;
    for (int i = 0; i < LK_POOL_BUFFERS; i++)
        bytes += pool->buffers[i].size;
    return bytes;
}

/* Whether a call fits must not depend on what earlier calls have left in the pool. */
static lumik_status keep_to_limit(lumik_context *context, lk_buffer *buffer, int64_t size) {
    lk_pool *pool = &context->gpu_scratch;
    if (pool->taken > pool->reached && buffer->size != size)
        free_buffer(buffer);
    pool->reached = (int)lk_max(pool->reached, pool->taken);
    const int64_t growth = lk_max(size - buffer->size, 0);
    if (bytes_held(pool) + growth > context->gpu_memory)
        lk_cuda_free_scratch(context, pool->taken);
    if (bytes_held(pool) + growth > context->gpu_memory)
        return LK_FAIL(context, LUMIK_ERROR_MEMORY,
                       "gpu memory is limited to %" PRId64 " bytes, but the work needs %" PRId64
                       " or more",
                       context->gpu_memory, bytes_held(pool) + growth);
    return LUMIK_OK;
}

lumik_status lk_cuda_scratch(lumik_context *context, int64_t size, void **data) {
    lk_buffer *buffer = lk_pool_take(context, &context->gpu_scratch);
    if (!buffer)
        return LUMIK_ERROR_MEMORY;
    if (context->gpu_memory)
        LK_TRY(keep_to_limit(context, buffer, size));
    LK_TRY(lk_cuda_reserve(context, LUMIK_MEMORY_CUDA, buffer, size));
    *data = buffer->data;
    context->cuda->uses_scratch = true;
    return LUMIK_OK;
}

lumik_status lk_cuda_scratch_stack(lumik_context *context, const lk_stack *like, lumik_type type,
                                   lk_stack *stack) {
    /* Padding would multiply the size of very short rows. */
    const bool pads = like->width * lk_size_of(type) > ROW_ALIGNMENT;
    *stack = lk_stack_like(*like, type, LUMIK_MEMORY_CUDA, pads ? ROW_ALIGNMENT : 1);
    LK_CUDA_SCRATCH(context, stack->data, stack->planes * stack->plane_stride);
    return LUMIK_OK;
}
