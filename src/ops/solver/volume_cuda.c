/* Copies, fills and searches volumes on the GPU. */
#include "cuda/runtime.h"
#include "ops/driver/job.h"
#include "ops/solver/volume.h"
#include "ops/solver/volume_launch.h"

static lumik_status allocate(lumik_context *context, int64_t size, char **data) {
    LK_CUDA_SCRATCH(context, *data, size);
    return LUMIK_OK;
}

static lumik_status copy(lumik_context *context, const lk_stack *to, const lk_stack *from) {
    return lk_copy_on_cuda(context, NULL, from, to);
}

static lumik_status fill(lumik_context *context, const lk_stack *stack, lk_pixel pixel,
                         const lk_stack *mask, bool where_set) {
    return lk_cuda_check(context,
                         lk_launch_fill(&context->cuda->gpu, stack, pixel, mask, where_set));
}

/* It is in use only until it is read, so it goes back to the pool at once. */
lumik_status lk_cuda_new_index(lumik_context *context, unsigned long long **index) {
    LK_CUDA_SCRATCH(context, *index, 1);
    context->gpu_scratch.taken--;
    return lk_cuda_check(context,
                         cudaMemsetAsync(*index, 0xff, sizeof(**index), context->cuda->gpu.stream));
}

lumik_status lk_cuda_read_index(lumik_context *context, const unsigned long long *index,
                                uint64_t *value) {
    LK_TRY(lk_cuda_start_fetch(context, index, sizeof(*index)));
    return lk_cuda_finish_fetch(context, value, sizeof(*value));
}

static lumik_status find_outside(lumik_context *context, const lk_stack *stack, double lowest,
                                 double highest, uint64_t *index) {
    unsigned long long *found;
    LK_TRY(lk_cuda_new_index(context, &found));
    LK_CUDA_TRY(context, lk_launch_finding(&context->cuda->gpu, stack, lowest, highest, found));
    return lk_cuda_read_index(context, found, index);
}

const lk_volume_kernels lk_volumes_on_cuda = {allocate, copy, fill, find_outside};
