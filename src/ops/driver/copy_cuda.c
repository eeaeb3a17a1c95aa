#include "cuda/runtime.h"
#include "ops/driver/job.h"
#include "ops/pixels/pixels_launch.h"

lumik_status lk_copy_on_cuda(lumik_context *context, const void *plan, const lk_stack *image,
                             const lk_stack *out) {
    (void)plan;
    const lk_gpu *gpu = &context->cuda->gpu;
    if (image->type == out->type && (lk_is_column_major(image) || lk_is_column_major(out)))
        return lk_cuda_check(context, lk_launch_turning_copy(gpu, image, out));
    return lk_cuda_check(
        context, lk_launch_difference(gpu, lk_real_type(image->type, out->type), image, NULL, out));
}
