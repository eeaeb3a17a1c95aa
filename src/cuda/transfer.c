/* Carries host pixels to the GPU and back.
 *
 * CUDA copies pageable memory on one thread, far below the speed of the bus. So pixels go in
 * pieces through two pinned buffers: while one is on the bus, threads pack or unpack the other. */
#include <string.h>

#include "core/strided.h"
#include "cuda/runtime.h"

#define PIECE_BYTES ((int64_t)8 << 20)

/* Whole planes, or else rows of one plane. */
typedef struct pieces {
    int64_t planes, rows; /* in each */
    int64_t per_plane, count;
} pieces;

static pieces cut(const lk_stack *gpu) {
    pieces result = {
        .planes = lk_clamp(PIECE_BYTES / gpu->plane_stride, 1, gpu->planes),
        .rows = lk_clamp(PIECE_BYTES / gpu->row_stride, 1, gpu->height),
    };
    result.per_plane = lk_divide_up(gpu->height, result.rows);
    result.count = lk_divide_up(gpu->planes, result.planes) * result.per_plane;
    return result;
}

static lk_stack piece_of(const lk_stack *stack, const pieces *all, int64_t index) {
    const int64_t plane = index / all->per_plane * all->planes,
                  y = index % all->per_plane * all->rows;
    lk_stack piece = lk_stack_slice(*stack, plane, lk_min(all->planes, stack->planes - plane));
    piece.data += y * stack->row_stride;
    piece.height = lk_min(all->rows, stack->height - y);
    return piece;
}

static int64_t bytes_of(const lk_stack *gpu) {
    return gpu->planes * gpu->height * gpu->row_stride;
}

lumik_status lk_cuda_await_bounce(lumik_context *context, lk_bounce *bounce, int64_t size) {
    LK_CUDA_TRY(context, cudaEventSynchronize(bounce->done));
    return lk_cuda_reserve(context, LUMIK_MEMORY_PINNED, &bounce->buffer, size);
}

/* A piece in a bounce buffer, laid out as on the GPU, once the buffer's last transfer is over. */
static lumik_status await_bounce(lumik_context *context, lk_bounce *bounce, const lk_stack *gpu,
                                 lk_stack *pinned) {
    LK_TRY(lk_cuda_await_bounce(context, bounce, bytes_of(gpu)));
    *pinned = *gpu;
    pinned->data = bounce->buffer.data;
    return LUMIK_OK;
}

static lumik_status queue_copy(lumik_context *context, lk_bounce *bounce, const lk_stack *to,
                               const lk_stack *from) {
    cudaStream_t stream = context->cuda->gpu.stream;
    LK_CUDA_TRY(context, cudaMemcpyAsync(to->data, from->data, (size_t)bytes_of(to),
                                         cudaMemcpyDefault, stream));
    return lk_cuda_check(context, cudaEventRecord(bounce->done, stream));
}

static lumik_status upload(lumik_context *context, const lk_stack *gpu, const lk_stack *host) {
    const pieces all = cut(gpu);
    for (int64_t i = 0; i < all.count; i++) {
        lk_bounce *bounce = &context->cuda->bounces[i & 1];
        const lk_stack to = piece_of(gpu, &all, i), from = piece_of(host, &all, i);
        lk_stack pinned;
        LK_TRY(await_bounce(context, bounce, &to, &pinned));
        LK_TRY(lk_move_stack(context, &pinned, &from));
        LK_TRY(queue_copy(context, bounce, &to, &pinned));
    }
    return LUMIK_OK;
}

static lumik_status download(lumik_context *context, const lk_stack *host, const lk_stack *gpu) {
    const pieces all = cut(gpu);
    lk_bounce *bounces = context->cuda->bounces;
    for (int64_t i = 0; i <= all.count; i++) {
        lk_stack pinned;
        if (i < all.count) {
            const lk_stack from = piece_of(gpu, &all, i);
            LK_TRY(await_bounce(context, &bounces[i & 1], &from, &pinned));
            LK_TRY(queue_copy(context, &bounces[i & 1], &pinned, &from));
        }
        if (i > 0) {
            const lk_stack from = piece_of(gpu, &all, i - 1), to = piece_of(host, &all, i - 1);
            LK_TRY(await_bounce(context, &bounces[~i & 1], &from, &pinned));
            LK_TRY(lk_move_stack(context, &to, &pinned));
        }
    }
    return LUMIK_OK;
}

/* Whether the bus can read the stack as it is: evenly spaced rows in pinned memory. */
static bool goes_directly(const lk_stack *host) {
    return host->memory == LUMIK_MEMORY_PINNED && host->pixel_stride == lk_size_of(host->type) &&
           host->row_stride >= host->width * host->pixel_stride &&
           host->row_stride <= INT32_MAX / 2 &&
           (host->planes == 1 || host->plane_stride == host->height * host->row_stride);
}

lumik_status lk_cuda_transfer(lumik_context *context, const lk_stack *to, const lk_stack *from) {
    const bool uploads = to->memory == LUMIK_MEMORY_CUDA;
    if (!goes_directly(uploads ? from : to))
        return uploads ? upload(context, to, from) : download(context, to, from);
    cudaStream_t stream = context->cuda->gpu.stream;
    LK_CUDA_TRY(context,
                cudaMemcpy2DAsync(to->data, (size_t)to->row_stride, from->data,
                                  (size_t)from->row_stride, (size_t)(to->width * to->pixel_stride),
                                  (size_t)(to->planes * to->height), cudaMemcpyDefault, stream));
    return lk_cuda_check(context, cudaStreamSynchronize(stream));
}

lumik_status lk_cuda_start_fetch(lumik_context *context, const void *from, size_t size) {
    lk_bounce *bounce = &context->cuda->bounces[0];
    const lk_stack bytes = {
        .data = (char *)from, .planes = 1, .height = 1, .row_stride = (int64_t)size};
    lk_stack pinned;
    LK_TRY(await_bounce(context, bounce, &bytes, &pinned));
    return queue_copy(context, bounce, &pinned, &bytes);
}

lumik_status lk_cuda_finish_fetch(lumik_context *context, void *to, size_t size) {
    const lk_bounce *bounce = &context->cuda->bounces[0];
    LK_CUDA_TRY(context, cudaEventSynchronize(bounce->done));
    memcpy(to, bounce->buffer.data, size);
    return LUMIK_OK;
}

lumik_status lk_cuda_upload(lumik_context *context, const void *from, size_t size, void **copy) {
    const int64_t bytes = (int64_t)size;
    const lk_stack host = {(char *)from, LUMIK_U8, LUMIK_MEMORY_HOST, 1, 1, bytes, bytes, bytes, 1};
    lk_stack gpu = lk_stack_like(host, LUMIK_U8, LUMIK_MEMORY_CUDA, 1);
    LK_CUDA_SCRATCH(context, gpu.data, bytes);
    *copy = gpu.data;
    return upload(context, &gpu, &host);
}
