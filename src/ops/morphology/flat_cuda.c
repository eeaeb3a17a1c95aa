/* Chooses the GPU kernels for a flat footprint. */
#include "cuda/runtime.h"
#include "ops/driver/job.h"
#include "ops/morphology/flat_launch.h"
#include "ops/morphology/plan.h"

/* The chord kernel shares rows within a box of this height or more. */
#define LOWEST_BOX 3

/* Steps that at most halve the length bring the widest chord down to one pixel in this many. */
#define MOST_HALVINGS 8

/* Adds the steps that shorten the pending length, and returns the last spread, which is left for
 * the caller's step. Lengths pass through powers of two, whose spreads are whole words. */
static int shorten(lk_gpu_step **step, int from, int to) {
    for (;;) {
        int next = 1;
        while (2 * next < from)
            next *= 2;
        if (next <= to)
            return from - to;
        *(*step)++ = (lk_gpu_step){.spread = (int16_t)(from - next), .y = -1};
        from = next;
    }
}

static lumik_status run_chords(lumik_context *context, const lk_gpu_flat *work, lk_gpu_chords plan,
                               const lk_chord *chords, int count) {
    lk_gpu_step *steps;
    LK_SCRATCH(context, steps, count + MOST_HALVINGS + 1);
    lk_gpu_step *step = steps;
    int length = chords[0].length;
    for (int i = 0; i < count && !plan.is_box; length = chords[i++].length) {
        const int spread = shorten(&step, length, chords[i].length);
        *step++ = (lk_gpu_step){(int16_t)spread, (int16_t)chords[i].y, (int16_t)chords[i].x, 0};
    }
    const int spread = shorten(&step, length, 1);
    *step++ = (lk_gpu_step){.spread = (int16_t)spread, .y = -1};
    plan.count = (int)(step - steps);
    const void *table;
    LK_TRY(lk_cuda_table(context, steps, plan.count * (int64_t)sizeof(*steps), &table));
    plan.steps = table;
    return lk_cuda_check(context, lk_launch_chords(&context->cuda->gpu, work, &plan));
}

static lumik_status run_small_box(lumik_context *context, const lk_gpu_flat *work) {
    const int width = work->extent.width, height = work->extent.height;
    const lk_chord rows[LOWEST_BOX - 1] = {{0, 0, width}, {1, 0, width}};
    const lk_gpu_chords plan = {.is_box = height >= LOWEST_BOX};
    return run_chords(context, work, plan, rows, plan.is_box ? 1 : height);
}

static lk_stack transposed(lk_stack stack) {
    return (lk_stack){stack.data,         stack.type,         stack.memory,
                      stack.planes,       stack.width,        stack.height,
                      stack.plane_stride, stack.pixel_stride, stack.row_stride};
}

/* A box one pixel high and of any width, as columns of the transposed image. */
static lumik_status run_long_rows(lumik_context *context, lk_gpu_flat work) {
    const lk_stack image = transposed(work.image), out = transposed(work.out);
    LK_TRY(lk_snapshot(context, &image, &work.image));
    LK_TRY(lk_cuda_scratch_stack(context, &out, out.type, &work.out));
    work.extent = (lk_extent){work.extent.width, 1, work.extent.left, work.extent.top};
    LK_CUDA_TRY(context, lk_launch_columns(&context->cuda->gpu, &work));
    return lk_copy_on_cuda(context, NULL, &work.out, &out);
}

static lumik_status run_box(lumik_context *context, lk_gpu_flat work, int tallest) {
    const lk_extent extent = work.extent;
    if (extent.height > tallest || (extent.height > 1 && extent.width > LK_WIDEST_CHORDS)) {
        lk_gpu_flat down = work;
        if (extent.width > 1) {
            down.extent = (lk_extent){extent.height, 1, extent.top, 0};
            LK_TRY(lk_cuda_scratch_stack(context, &work.out, work.out.type, &down.out));
        }
        LK_CUDA_TRY(context, lk_launch_columns(&context->cuda->gpu, &down));
        if (extent.width == 1)
            return LUMIK_OK;
        work.image = down.out;
        work.extent = (lk_extent){1, extent.width, 0, extent.left};
    }
    return extent.width > LK_WIDEST_CHORDS ? run_long_rows(context, work)
                                           : run_small_box(context, &work);
}

/* A footprint too large for one launch is cut into equal parts. */
static lumik_status run_parts(lumik_context *context, const lk_flat *flat, lk_gpu_flat work,
                              int tallest) {
    const lk_extent all = flat->footprint.extent;
    const int height = (int)lk_divide_up(all.height, lk_divide_up(all.height, tallest));
    const int width = (int)lk_divide_up(all.width, lk_divide_up(all.width, LK_WIDEST_CHORDS));
    const int taken = context->scratch.taken;
    lk_gpu_chords plan = {0};
    for (int y = 0; y < all.height; y += height) {
        for (int x = 0; x < all.width; x += width) {
            work.extent = (lk_extent){(int)lk_min(height, all.height - y),
                                      (int)lk_min(width, all.width - x), all.top - y, all.left - x};
            lk_chord *chords;
            int count;
            context->scratch.taken = taken;
            LK_TRY(lk_find_chords(context, &flat->footprint, work.extent, &chords, &count));
            if (count)
                LK_TRY(run_chords(context, &work, plan, chords, count));
            plan.accumulates |= count > 0;
        }
    }
    return LUMIK_OK;
}

static bool suits_bytes_kernel(const lk_flat *flat, const lk_stack *image, const lk_stack *out) {
    static const double cross[] = {0, 1, 0, 1, 1, 1, 0, 1, 0};
    const lk_extent extent = flat->footprint.extent;
    bool suits = lk_size_of(image->type) == 1 && image->width % 16 == 0 &&
                 lk_has_aligned_rows(image, 16) && lk_has_aligned_rows(out, 16) &&
                 extent.height == 3 && extent.width == 3 && extent.top == 1 && extent.left == 1;
    for (int i = 0; i < LK_COUNT(cross) && suits && !flat->is_box; i++)
        suits = flat->footprint.values[i] == cross[i];
    return suits;
}

lumik_status lk_flat_on_cuda(lumik_context *context, const lk_flat *flat, const lk_stack *image,
                             const lk_stack *out) {
    const lk_gpu *gpu = &context->cuda->gpu;
    const lk_gpu_flat work = {*image,       *out,           flat->footprint.extent,
                              flat->border, flat->constant, flat->flip};
    if (suits_bytes_kernel(flat, image, out))
        return lk_cuda_check(context, lk_launch_bytes(gpu, &work, flat->is_box));
    const int tallest = lk_tallest_chords(gpu, image->type);
    return flat->is_box ? run_box(context, work, tallest) : run_parts(context, flat, work, tallest);
}
