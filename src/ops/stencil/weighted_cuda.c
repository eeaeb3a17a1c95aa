/* Chooses the GPU kernels for a weighted stencil, and lays out their weights. */
#include "cuda/runtime.h"
#include "ops/driver/job.h"
#include "ops/stencil/weighted.h"
#include "ops/stencil/weighted_launch.h"

static int padded(int count) {
    return (int)lk_round_up(count, LK_WEIGHT_CHUNK);
}

static void describe(lk_gpu_weighting *work, const lk_weighting *weighting, lk_extent extent) {
    const int lead = -extent.left & 3;
    *work = (lk_gpu_weighting){
        .real = weighting->real,
        .rule = weighting->rule,
        .border = weighting->border,
        .constant = weighting->constant,
        .sign = weighting->negated ? -1 : 1,
        .divisor = weighting->divisor,
        .extent = extent,
        .lead = lead,
        .pitch = padded(lead + extent.width),
    };
}

static void put_row(lk_gpu_weighting *work, lumik_type pixels, int at, int lead,
                    const double *weights, int count) {
    const bool zeros_matter = lk_is_float(pixels) || !isfinite((float)work->constant);
    for (int i = -lead; i < padded(lead + count) - lead; i++, at++) {
        const bool inside = i >= 0 && i < count,
                   is_tap = inside && lk_is_tap(weights[i], work->rule);
        const double weight = is_tap ? weights[i] : work->rule == LK_SUM ? 0 : NAN;
        work->skips_zeros |= inside && !is_tap && zeros_matter;
        if (work->real == LUMIK_F32)
            work->weights.f32[at] = (float)weight;
        else
            work->weights.f64[at] = weight;
    }
}

/* A window too large for one launch is taken in equal parts. */
static lumik_status run_dense(lumik_context *context, const lk_weighting *weighting,
                              const lk_stack *image, const lk_stack *out) {
    const lk_gpu *gpu = &context->cuda->gpu;
    const lk_window *window = &weighting->window;
    const lk_extent all = window->extent;
    const int width = lk_equal_part(all.width, LK_WIDEST_DENSE);
    const int height = lk_equal_part(all.height, lk_tallest_dense(gpu, weighting->real, width));
    lk_stack sums = *out, earlier = {0};
    if ((height < all.height || width < all.width) && out->type != weighting->real)
        LK_TRY(lk_cuda_scratch_stack(context, out, weighting->real, &sums));
    for (int y = 0; y < all.height; y += height) {
        for (int x = 0; x < all.width; x += width, earlier = sums) {
            const bool is_last = y + height >= all.height && x + width >= all.width;
            lk_gpu_weighting work;
            describe(&work, weighting, lk_part_of(all, y, x, height, width));
            work.divisor = is_last ? work.divisor : 1;
            for (int64_t row = 0; row < work.extent.height; row++)
                put_row(&work, image->type, (int)row * work.pitch, work.lead,
                        window->values + (y + row) * all.width + x, work.extent.width);
            LK_CUDA_TRY(context,
                        lk_launch_dense(gpu, image, &earlier, is_last ? out : &sums, &work));
        }
    }
    return LUMIK_OK;
}

static lumik_status run_separable(lumik_context *context, const lk_weighting *weighting,
                                  const lk_stack *image, const lk_stack *out) {
    lk_gpu_weighting work;
    describe(&work, weighting, lk_weighted_extent(weighting));
    put_row(&work, image->type, 0, work.lead, weighting->row.values, work.extent.width);
    put_row(&work, image->type, work.pitch, 0, weighting->window.values, work.extent.height);
    return lk_cuda_check(context, lk_launch_separable(&context->cuda->gpu, image, out, &work));
}

static bool needs_two_passes(lumik_context *context, const lk_weighting *weighting) {
    if (!weighting->row.values)
        return false;
    lk_gpu_weighting work;
    describe(&work, weighting, lk_weighted_extent(weighting));
    return !lk_separable_fits(&context->cuda->gpu, &work);
}

/* The first pass of a separable filter. Leaves the arguments as what is still to do. */
static lumik_status run_rows(lumik_context *context, lk_weighting *weighting, lk_stack *image) {
    lk_weighting across = *weighting;
    across.window = weighting->row;
    across.divisor = 1;
    weighting->row = (lk_window){0};
    weighting->constant = 0;
    for (int x = 0; x < across.window.extent.width; x++)
        if (across.window.values[x] != 0)
            weighting->constant += across.window.values[x] * across.constant;
    const lk_stack source = *image;
    LK_TRY(lk_cuda_scratch_stack(context, &source, weighting->real, image));
    return run_dense(context, &across, &source, image);
}

lumik_status lk_weighted_on_cuda(lumik_context *context, const void *plan, const lk_stack *image,
                                 const lk_stack *out) {
    lk_weighting weighting = *(const lk_weighting *)plan;
    const lumik_type real = weighting.real;
    lk_stack source = *image, target = *out;
    if (image->type != real && !(weighting.rule == LK_SUM && lk_sums_directly(real, image->type))) {
        LK_TRY(lk_cuda_scratch_stack(context, image, real, &source));
        LK_TRY(lk_copy_on_cuda(context, NULL, image, &source));
    }
    if (needs_two_passes(context, &weighting))
        LK_TRY(run_rows(context, &weighting, &source));
    if (out->type != real && out->type != source.type)
        LK_TRY(lk_cuda_scratch_stack(context, out, real, &target));
    LK_TRY(
        (weighting.row.values ? run_separable : run_dense)(context, &weighting, &source, &target));
    return target.type == out->type ? LUMIK_OK : lk_copy_on_cuda(context, NULL, &target, out);
}
