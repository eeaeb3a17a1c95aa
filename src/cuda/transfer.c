/* Carries host pixels to the GPU and back.
 *
 * CUDA copies pageable memory on one thread, far below the speed of the bus. So pixels go in
 * chunks through two pinned buffers: while one is on the bus, threads pack or unpack the other. */
#include <string.h>

#include "core/strided.h"
#include "cuda/runtime.h"

#define CHUNK_BYTES ((int64_t)8 << 20)

/* The longest stride that every GPU copies rows with. */
#define LONGEST_PITCH (INT32_MAX / 2)

/* Whole planes, or else rows of one plane. */
typedef struct chunks {
    int64_t planes, rows; /* in each */
    int64_t per_plane, count;
} chunks;

static chunks cut(const lk_stack *gpu) {
    chunks result = {
        .planes = lk_clamp(CHUNK_BYTES / (gpu->height * gpu->row_stride), 1, gpu->planes),
        .rows = lk_clamp(CHUNK_BYTES / gpu->row_stride, 1, gpu->height),
    };
    result.per_plane = lk_divide_up(gpu->height, result.rows);
    result.count = lk_divide_up(gpu->planes, result.planes) * result.per_plane;
    return result;
}

static lk_stack chunk_of(const lk_stack *stack, const chunks *all, int64_t index) {
    const int64_t z = index / all->per_plane * all->planes, y = index % all->per_plane * all->rows;
    return lk_crop(lk_stack_slice(*stack, z, lk_min(all->planes, stack->planes - z)), LK_Y, y,
                   lk_min(all->rows, stack->height - y));
}

static bool planes_join(const lk_stack *stack) {
    return stack->planes == 1 || stack->plane_stride == stack->height * stack->row_stride;
}

static lumik_status queue_copy(lumik_context *context, cudaStream_t stream, const lk_stack *to,
                               const lk_stack *from) {
    const int64_t copies = planes_join(to) && planes_join(from) ? 1 : to->planes;
    const int64_t rows = to->planes / copies * to->height, bytes = to->width * to->pixel_stride;
    const bool is_flat = rows == 1 || (to->row_stride == bytes && from->row_stride == bytes);
    for (int64_t z = 0; z < copies; z++) {
        char *target = lk_stack_pixel(to, z, 0, 0), *source = lk_stack_pixel(from, z, 0, 0);
        LK_CUDA_TRY(context, is_flat ? cudaMemcpyAsync(target, source, (size_t)(rows * bytes),
                                                       cudaMemcpyDefault, stream)
                                     : cudaMemcpy2DAsync(target, (size_t)to->row_stride, source,
                                                         (size_t)from->row_stride, (size_t)bytes,
                                                         (size_t)rows, cudaMemcpyDefault, stream));
    }
    return LUMIK_OK;
}

/* Whether the bus can read the stack as it is: evenly spaced rows in pinned memory. */
static bool goes_directly(const lk_stack *host) {
    return host->memory == LUMIK_MEMORY_PINNED && host->pixel_stride == lk_size_of(host->type) &&
           host->row_stride >= host->width * host->pixel_stride &&
           host->row_stride <= LONGEST_PITCH;
}

lumik_status lk_cuda_await_bounce(lumik_context *context, lk_bounce *bounce, int64_t size) {
    LK_CUDA_TRY(context, cudaEventSynchronize(bounce->done));
    return lk_cuda_reserve(context, LUMIK_MEMORY_PINNED, &bounce->buffer, size);
}

/* A chunk in a bounce buffer, once the buffer's last transfer is over. */
static lumik_status await_bounce(lumik_context *context, lk_bounce *bounce, const lk_stack *gpu,
                                 lk_stack *pinned) {
    *pinned = lk_stack_like(*gpu, gpu->type, LUMIK_MEMORY_PINNED, 1);
    LK_TRY(lk_cuda_await_bounce(context, bounce, pinned->planes * pinned->plane_stride));
    pinned->data = bounce->buffer.data;
    return LUMIK_OK;
}

lumik_status lk_cuda_start_upload(lumik_context *context, lk_lane lane, const lk_stack *gpu,
                                  const lk_stack *host) {
    if (goes_directly(host))
        return queue_copy(context, lane.stream, gpu, host);
    const chunks all = cut(gpu);
    for (int64_t i = 0; i < all.count; i++) {
        lk_bounce *bounce = &lane.bounces[i & 1];
        const lk_stack to = chunk_of(gpu, &all, i), from = chunk_of(host, &all, i);
        lk_stack pinned;
        LK_TRY(await_bounce(context, bounce, &to, &pinned));
        LK_TRY(lk_move_stack(context, &pinned, &from));
        LK_TRY(queue_copy(context, lane.stream, &to, &pinned));
        LK_CUDA_TRY(context, cudaEventRecord(bounce->done, lane.stream));
    }
    return LUMIK_OK;
}

static lumik_status request_chunk(lumik_context *context, lk_lane lane, const lk_stack *gpu,
                                  int64_t index) {
    lk_bounce *bounce = &lane.bounces[index & 1];
    const chunks all = cut(gpu);
    const lk_stack from = chunk_of(gpu, &all, index);
    lk_stack pinned;
    LK_TRY(await_bounce(context, bounce, &from, &pinned));
    LK_TRY(queue_copy(context, lane.stream, &pinned, &from));
    return lk_cuda_check(context, cudaEventRecord(bounce->done, lane.stream));
}

lumik_status lk_cuda_start_download(lumik_context *context, const lk_download *download) {
    return goes_directly(&download->host)
               ? queue_copy(context, download->lane.stream, &download->host, &download->gpu)
               : request_chunk(context, download->lane, &download->gpu, 0);
}

lumik_status lk_cuda_finish_download(lumik_context *context, const lk_download *download) {
    const lk_stack *host = &download->host, *gpu = &download->gpu;
    if (!host->data)
        return LUMIK_OK;
    if (goes_directly(host))
        return lk_cuda_check(context, cudaStreamSynchronize(download->lane.stream));
    const chunks all = cut(gpu);
    for (int64_t i = 0; i < all.count; i++) {
        const lk_stack from = chunk_of(gpu, &all, i), to = chunk_of(host, &all, i);
        lk_stack pinned;
        if (i + 1 < all.count)
            LK_TRY(request_chunk(context, download->lane, gpu, i + 1));
        LK_TRY(await_bounce(context, &download->lane.bounces[i & 1], &from, &pinned));
        LK_TRY(lk_move_stack(context, &to, &pinned));
    }
    return LUMIK_OK;
}

lumik_status lk_cuda_transfer(lumik_context *context, const lk_stack *to, const lk_stack *from) {
    const lk_lane lane = lk_cuda_main_lane(context);
    if (to->memory == LUMIK_MEMORY_CUDA) {
        LK_TRY(lk_cuda_start_upload(context, lane, to, from));
        return goes_directly(from) ? lk_cuda_check(context, cudaStreamSynchronize(lane.stream))
                                   : LUMIK_OK;
    }
    const lk_download download = {lane, *to, *from};
    LK_TRY(lk_cuda_start_download(context, &download));
    return lk_cuda_finish_download(context, &download);
}

static lk_stack bytes_at(const void *data, size_t size, lumik_memory memory) {
    const int64_t bytes = (int64_t)size;
    return (lk_stack){(char *)data, LUMIK_U8, memory, 1, 1, bytes, bytes, bytes, 1};
}

lumik_status lk_cuda_start_fetch(lumik_context *context, const void *from, size_t size) {
    const lk_stack gpu = bytes_at(from, size, LUMIK_MEMORY_CUDA);
    return request_chunk(context, lk_cuda_main_lane(context), &gpu, 0);
}

lumik_status lk_cuda_finish_fetch(lumik_context *context, void *to, size_t size) {
    const lk_bounce *bounce = &context->cuda->bounces[0];
    LK_CUDA_TRY(context, cudaEventSynchronize(bounce->done));
    memcpy(to, bounce->buffer.data, size);
    return LUMIK_OK;
}

lumik_status lk_cuda_upload(lumik_context *context, const void *from, size_t size, void **copy) {
    LK_TRY(lk_cuda_scratch(context, (int64_t)size, copy));
    const lk_stack host = bytes_at(from, size, LUMIK_MEMORY_HOST);
    const lk_stack gpu = bytes_at(*copy, size, LUMIK_MEMORY_CUDA);
    return lk_cuda_transfer(context, &gpu, &host);
}
