/* Chooses the GPU kernels for a median or percentile, and gives programs their memory. */
#include <string.h>

#include "cuda/runtime.h"
#include "ops/driver/job.h"
#include "ops/morphology/key.h"
#include "ops/rank/launch.h"
#include "ops/rank/plan.h"

/* On each multiprocessor. With fewer in shared memory, many in global memory are faster. */
#define FEWEST_WARPS 2
#define MOST_WARPS 16

/* What CUDA keeps of shared memory for each block. */
#define RESERVED_BYTES 1024

#define MOST_SLOT_BYTES ((int64_t)512 << 20)

static lumik_status upload_program(lumik_context *context, const lk_ranking *ranking,
                                   lk_gpu_ranking *work) {
    const lk_rank_program *program = &ranking->program;
    const size_t step_bytes = (size_t)program->step_count * sizeof(lk_rank_step);
    const size_t bytes = step_bytes + (size_t)program->tap_count * sizeof(lk_tap);
    char *both;
    LK_SCRATCH(context, both, (int64_t)bytes);
    memcpy(both, program->steps, step_bytes);
    lk_tap *taps = (lk_tap *)(both + step_bytes);
    for (int i = 0; i < program->tap_count; i++) {
        taps[i] = program->taps[i];
        taps[i].z = (uint16_t)(ranking->footprint.layers.slices[taps[i].z].z + work->front);
    }
    work->program = *program;
    LK_TRY(lk_cuda_upload(context, both, bytes, (void **)&work->program.steps));
    work->program.taps = (lk_tap *)(work->program.steps + program->step_count);
    return LUMIK_OK;
}

static lumik_status run_program(lumik_context *context, const lk_ranking *ranking,
                                const lk_gpu_flat *window, const lk_stack *image,
                                const lk_stack *out) {
    const lk_gpu *gpu = &context->cuda->gpu;
    const lk_extent planes = lk_planes_as_column(&ranking->footprint.layers);
    const int64_t size = lk_size_of(image->type), rows = ranking->program.rows;
    lk_gpu_ranking work = {*window, planes.top, ranking->percent,
                           .columns = (int)lk_divide_up(image->width, size <= 2 ? 2 : 1)};
    LK_TRY(upload_program(context, ranking, &work));

    const lk_stack padded = {
        .planes = image->planes + planes.height - 1,
        .height = lk_round_up(image->height, rows) + window->extent.height - 1,
        .width = work.columns + window->extent.width - 1,
    };
    LK_TRY(lk_cuda_scratch_stack(context, &padded, size == 8 ? LUMIK_F64 : LUMIK_U32, &work.words));

    const int64_t warp_bytes = work.words.pixel_stride * LK_WARP * ranking->program.slots;
    const int64_t fitting = (gpu->shared_bytes + RESERVED_BYTES) / (warp_bytes + RESERVED_BYTES);
    const int64_t needed =
        lk_divide_up(image->planes * lk_divide_up(image->height, rows) * work.columns, LK_WARP);
    const bool shares = fitting >= FEWEST_WARPS;
    work.warps = (int)lk_min(needed, gpu->multiprocessors *
                                         (shares ? lk_min(fitting, MOST_WARPS) : MOST_WARPS));
    if (!shares) {
        work.warps = (int)lk_clamp(MOST_SLOT_BYTES / warp_bytes, 1, work.warps);
        LK_TRY(lk_cuda_scratch(context, work.warps * warp_bytes, &work.slots));
    }
    return lk_cuda_check(context, lk_launch_rank_program(gpu, image, out, &work));
}

lumik_status lk_rank_on_cuda(lumik_context *context, const void *plan, const lk_stack *image,
                             const lk_stack *out) {
    const lk_ranking *ranking = plan;
    const lk_gpu_flat window = {ranking->footprint.extent, ranking->border, ranking->constant,
                                lk_key_flip(image->type, false)};
    lk_stack target = *out;
    if (out->type != image->type)
        LK_TRY(lk_cuda_scratch_stack(context, out, image->type, &target));
    if (ranking->box)
        LK_CUDA_TRY(context, lk_launch_box_median(&context->cuda->gpu, image, &target, &window,
                                                  ranking->box, ranking->percent));
    else
        LK_TRY(run_program(context, ranking, &window, image, &target));
    return out->type == image->type ? LUMIK_OK : lk_copy_on_cuda(context, NULL, &target, out);
}
