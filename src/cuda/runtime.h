/* For the C side of CUDA back ends, between lk_cuda_enter() and lk_cuda_leave(). */
#ifndef LK_CUDA_RUNTIME_H
#define LK_CUDA_RUNTIME_H

#include "cuda/device.h"
#include "cuda/gpu.h"

/* Pinned memory that host pixels pass through, and the event of its latest transfer. */
typedef struct lk_bounce {
    lk_buffer buffer;
    cudaEvent_t done;
} lk_bounce;

#define LK_KEPT_KERNELS 32

typedef struct lk_compiled {
    char *text;
    cudaLibrary_t library;
    cudaKernel_t kernel;
} lk_compiled;

typedef struct lk_cuda {
    lk_gpu gpu;
    int callers_gpu;
    /* Scratch is ordered by one stream. Work on another waits for this event. */
    cudaEvent_t scratch_free;
    bool uses_scratch;

    lk_bounce bounces[2];
    lk_compiled compiled[LK_KEPT_KERNELS]; /* the latest first */
} lk_cuda;

lumik_status lk_cuda_check(lumik_context *context, cudaError_t error);

#define LK_CUDA_TRY(context, call) LK_TRY(lk_cuda_check(context, call))

/* Makes the buffer hold `size` bytes at least. Growing loses its contents. */
lumik_status lk_cuda_reserve(lumik_context *context, lumik_memory memory, lk_buffer *buffer,
                             int64_t size);

/* Waits for the bounce buffer's last use, and makes it hold `size` bytes at least. */
lumik_status lk_cuda_await_bounce(lumik_context *context, lk_bounce *bounce, int64_t size);

/* Reads a few bytes as the stream leaves them now. Work queued between the two calls is not waited
 * for, and must include no other transfer. */
lumik_status lk_cuda_start_fetch(lumik_context *context, const void *from, size_t size);
lumik_status lk_cuda_finish_fetch(lumik_context *context, void *to, size_t size);

/* A copy of host bytes in GPU scratch. */
lumik_status lk_cuda_upload(lumik_context *context, const void *from, size_t size, void **copy);

/* The kernel of that name in a text of PTX. It may be unloaded by a later call, so it must have
 * ended by then. */
lumik_status lk_cuda_compile(lumik_context *context, const char *text, const char *name,
                             const void **function);
void lk_cuda_forget(lk_compiled *compiled);

lumik_status lk_cuda_scratch(lumik_context *context, int64_t size, void **data);

/* Points `pointer` at `count` elements of GPU scratch, or returns from the caller. */
#define LK_CUDA_SCRATCH(context, pointer, count)                                                   \
    LK_TRY(lk_cuda_scratch(context, (count) * (int64_t)sizeof(*(pointer)), (void **)&(pointer)))

#endif
