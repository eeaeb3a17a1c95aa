#include "core/strided.h"
#include "cuda/runtime.h"
#include "ops/driver/job.h"
#include "ops/stencil/weighted.h"
#include "ops/stencil/weighted_launch.h"

static lk_gpu_weighting describe(const lk_weighting *weighting, const lk_stack *image,
                                 const lk_stack *out) {
    const lk_extent extent = lk_weighted_extent(weighting);
    const int lead = -extent.left & 3;
    return (lk_gpu_weighting){
        .image = *image,
        .out = *out,
        .real = weighting->real,
        .rule = weighting->rule,
        .border = weighting->border,
        .constant = weighting->constant,
        .sign = weighting->negated ? -1 : 1,
        .divisor = weighting->divisor,
        .extent = extent,
        .lead = lead,
        .pitch = (int)lk_round_up(lead + extent.width, LK_WEIGHT_CHUNK),
    };
}

/* Writes a padded row of weights, and notes gaps in it. */
static char *pack_row(lk_gpu_weighting *work, char *to, const double *weights, int count,
                      int lead) {
    const lk_export export = lk_exporter(&lk_converters_baseline, LUMIK_F64, work->real);
    const int64_t size = lk_size_of(work->real);
    const lk_pixel no_tap = lk_pixel_of(work->rule == LK_SUM ? 0 : NAN, work->real);
    const int64_t padded = lk_round_up(lead + count, LK_WEIGHT_CHUNK);
    lk_move_pixels(to, size, (const char *)&no_tap, 0, padded, size);
    export(to + lead * size, weights, count);
    for (int i = 0; i < count; i++)
        work->has_gaps |= !lk_is_tap(weights[i], work->rule);
    return to + padded * size;
}

static lumik_status send_weights(lumik_context *context, const lk_weighting *weighting,
                                 lk_gpu_weighting *work) {
    const lk_extent *extent = &work->extent;
    const double *values = weighting->window.values;
    const int64_t count = weighting->row.values ? work->pitch + extent->height + LK_WEIGHT_CHUNK
                                                : (int64_t)work->pitch * extent->height;
    char *table;
    LK_SCRATCH(context, table, count * lk_size_of(work->real));
    char *end = table;
    if (weighting->row.values) {
        end = pack_row(work, end, weighting->row.values, extent->width, work->lead);
        end = pack_row(work, end, values, extent->height, 0);
    } else {
        for (int64_t y = 0; y < extent->height; y++)
            end = pack_row(work, end, values + y * extent->width, extent->width, work->lead);
    }
    return lk_cuda_table(context, table, end - table, &work->weights);
}

static lumik_status run_kernel(lumik_context *context, const lk_weighting *weighting,
                               const lk_stack *image, const lk_stack *out) {
    lk_gpu_weighting work = describe(weighting, image, out);
    LK_TRY(send_weights(context, weighting, &work));
    const lk_gpu *gpu = &context->cuda->gpu;
    return lk_cuda_check(context, weighting->row.values ? lk_launch_separable(gpu, &work)
                                                        : lk_launch_dense(gpu, &work));
}

/* Of a separable filter, into reals. Leaves the arguments as what is still to do. */
static lumik_status run_rows(lumik_context *context, lk_weighting *weighting, lk_stack *image) {
    lk_weighting across = *weighting;
    across.window = weighting->row;
    across.row = weighting->row = (lk_window){0};
    across.divisor = 1;
    weighting->constant = 0;
    for (int x = 0; x < across.window.extent.width; x++)
        if (across.window.values[x] != 0)
            weighting->constant += across.window.values[x] * across.constant;
    const lk_stack source = *image;
    LK_TRY(lk_cuda_scratch_stack(context, &source, weighting->real, image));
    return run_kernel(context, &across, &source, image);
}

static bool needs_two_launches(lumik_context *context, const lk_weighting *weighting,
                               const lk_stack *image) {
    const lk_gpu_weighting work = describe(weighting, image, image);
    return weighting->row.values && !lk_separable_fits(&context->cuda->gpu, &work);
}

lumik_status lk_weighted_on_cuda(lumik_context *context, const void *plan, const lk_stack *image,
                                 const lk_stack *out) {
    lk_weighting weighting = *(const lk_weighting *)plan;
    const lumik_type real = weighting.real;
    lk_stack source = *image;
    if (image->type != real && !(weighting.rule == LK_SUM && lk_sums_directly(real, image->type))) {
        LK_TRY(lk_cuda_scratch_stack(context, image, real, &source));
        LK_TRY(lk_copy_on_cuda(context, NULL, image, &source));
    }
    if (needs_two_launches(context, &weighting, &source))
        LK_TRY(run_rows(context, &weighting, &source));
    if (out->type == real || out->type == source.type)
        return run_kernel(context, &weighting, &source, out);
    lk_stack reals;
    LK_TRY(lk_cuda_scratch_stack(context, out, real, &reals));
    LK_TRY(run_kernel(context, &weighting, &source, &reals));
    return lk_copy_on_cuda(context, NULL, &reals, out);
}
