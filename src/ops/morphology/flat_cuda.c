/* Chooses the GPU kernels for a flat footprint. */
#include <string.h>

#include "cuda/runtime.h"
#include "ops/driver/job.h"
#include "ops/morphology/flat_launch.h"
#include "ops/morphology/plan.h"

/* The chord kernel shares rows within a box of this height or more. */
#define LOWEST_BOX 3

/* Steps that at most halve the length bring the widest chord down to one pixel in this many. */
#define MOST_HALVINGS 8

/* Adds the steps that shorten the pending length, but for the last: its spread is returned, for a
 * step that may also take a chord. Lengths pass through powers of two, to spread by whole words. */
static uint8_t shorten(lk_gpu_chords *plan, int from, int to) {
    for (;;) {
        int next = 1;
        while (2 * next < from)
            next *= 2;
        if (next <= to)
            return (uint8_t)(from - to);
        plan->steps[plan->count++] = (lk_gpu_step){.spread = (uint8_t)(from - next)};
        from = next;
    }
}

static lumik_status run_chords(lumik_context *context, const lk_stack *image, const lk_stack *out,
                               const lk_gpu_flat *work, const lk_chord *chords, int count,
                               lk_gpu_chords *plan) {
    for (int first = 0, end; first < count; first = end, plan->accumulates = true) {
        const int furthest = first + LK_MOST_STEPS - MOST_HALVINGS - 1;
        end = furthest < count ? furthest : count;
        plan->count = 0;
        int length = chords[first].length;
        for (int i = first; i < end && !plan->is_box; length = chords[i++].length) {
            const uint8_t spread = shorten(plan, length, chords[i].length);
            plan->steps[plan->count++] =
                (lk_gpu_step){spread, true, (uint8_t)chords[i].y, (uint8_t)chords[i].x};
        }
        const uint8_t spread = shorten(plan, length, 1);
        plan->steps[plan->count++] = (lk_gpu_step){.spread = spread};
        LK_CUDA_TRY(context, lk_launch_chords(&context->cuda->gpu, image, out, work, plan));
    }
    return LUMIK_OK;
}

static lumik_status run_small_box(lumik_context *context, const lk_stack *image,
                                  const lk_stack *out, const lk_gpu_flat *work) {
    const int width = work->extent.width, height = work->extent.height;
    const lk_chord rows[LOWEST_BOX - 1] = {{0, 0, width, 0}, {1, 0, width, 0}};
    lk_gpu_chords plan = {.is_box = height >= LOWEST_BOX};
    return run_chords(context, image, out, work, rows, plan.is_box ? 1 : height, &plan);
}

/* A box one pixel high and of any width, as columns of the transposed image. */
static lumik_status run_long_rows(lumik_context *context, const lk_stack *image,
                                  const lk_stack *out, lk_gpu_flat work) {
    const lk_stack turned_image = lk_transposed(*image), turned_out = lk_transposed(*out);
    lk_stack columns, result;
    LK_TRY(lk_snapshot(context, &turned_image, &columns));
    LK_TRY(lk_cuda_scratch_stack(context, &columns, columns.type, &result));
    work.extent = (lk_extent){work.extent.width, 1, work.extent.left, work.extent.top};
    LK_CUDA_TRY(context, lk_launch_columns(&context->cuda->gpu, &columns, &result, &work));
    return lk_copy_on_cuda(context, NULL, &result, &turned_out);
}

static lumik_status run_box(lumik_context *context, const lk_stack *image, const lk_stack *out,
                            lk_gpu_flat work, int tallest) {
    const lk_gpu *gpu = &context->cuda->gpu;
    const lk_extent box = work.extent;
    if (box.height > tallest && box.width == 1)
        return lk_cuda_check(context, lk_launch_columns(gpu, image, out, &work));
    lk_stack source = *image;
    if (box.height > tallest || (box.height > 1 && box.width > LK_WIDEST_CHORDS)) {
        work.extent = (lk_extent){box.height, 1, box.top, 0};
        LK_TRY(lk_cuda_scratch_stack(context, image, image->type, &source));
        LK_CUDA_TRY(context, lk_launch_columns(gpu, image, &source, &work));
        work.extent = (lk_extent){1, box.width, 0, box.left};
    }
    return box.width > LK_WIDEST_CHORDS ? run_long_rows(context, &source, out, work)
                                        : run_small_box(context, &source, out, &work);
}

/* A footprint too large for one launch is taken in equal parts. */
static lumik_status run_parts(lumik_context *context, const lk_stack *image, const lk_stack *out,
                              lk_gpu_flat work, const lk_footprint *footprint, int tallest,
                              bool accumulates) {
    const lk_extent all = footprint->extent;
    const int height = lk_equal_part(all.height, tallest);
    const int width = lk_equal_part(all.width, LK_WIDEST_CHORDS);
    const int taken = context->scratch.taken;
    lk_gpu_chords plan = {.accumulates = accumulates};
    for (int y = 0; y < all.height; y += height) {
        for (int x = 0; x < all.width; x += width) {
            work.extent = lk_part_of(all, y, x, height, width);
            lk_chord *chords;
            int count;
            context->scratch.taken = taken;
            LK_TRY(lk_sort_chords(context, footprint, work.extent, &chords, &count));
            LK_TRY(run_chords(context, image, out, &work, chords, count, &plan));
        }
    }
    return LUMIK_OK;
}

static bool suits_bytes_kernel(const lk_footprint *footprint, const lk_stack *image,
                               const lk_stack *out) {
    static const lk_extent centred = {3, 3, 1, 1};
    static const lk_chord cross[] = {{0, 1, 1, 0}, {1, 0, 3, 0}, {2, 1, 1, 0}};
    return lk_size_of(image->type) == 1 && image->width % 16 == 0 &&
           lk_row_alignment(image) == 16 && lk_row_alignment(out) == 16 &&
           !memcmp(&footprint->extent, &centred, sizeof(centred)) && footprint->count == 3 &&
           (lk_is_box(footprint) || !memcmp(footprint->chords, cross, sizeof(cross)));
}

/* For a footprint in two dimensions. If it `accumulates`, `out` holds the result of another. */
static lumik_status run_plane(lumik_context *context, const lk_flat *flat,
                              const lk_footprint *footprint, const lk_stack *image,
                              const lk_stack *out, bool accumulates) {
    const lk_gpu *gpu = &context->cuda->gpu;
    const lk_gpu_flat work = {footprint->extent, flat->border, flat->constant, flat->flip};
    if (!accumulates && suits_bytes_kernel(footprint, image, out))
        return lk_cuda_check(context,
                             lk_launch_bytes(gpu, image, out, &work, lk_is_box(footprint)));
    const int tallest = (int)lk_min(lk_tallest_chords(gpu, image->type), UINT8_MAX);
    return lk_is_box(footprint) && !accumulates
               ? run_box(context, image, out, work, tallest)
               : run_parts(context, image, out, work, footprint, tallest, accumulates);
}

/* The planes under a layer's slices are a column of the stack on its side. */
static lumik_status merge_planes(lumik_context *context, const lk_flat *flat,
                                 const lk_layers *layer, const lk_stack *image,
                                 const lk_stack *merged) {
    lk_footprint column = {lk_planes_as_column(layer), .count = layer->slice_count,
                           .area = layer->slice_count, .layers = lk_one_plane};
    LK_SCRATCH(context, column.chords, column.count);
    for (int i = 0; i < column.count; i++)
        column.chords[i] = (lk_chord){layer->slices[i].z + column.extent.top, 0, 1, 0};
    const lk_stack from = lk_on_its_side(*image), to = lk_on_its_side(*merged);
    return run_plane(context, flat, &column, &from, &to, false);
}

lumik_status lk_flat_on_cuda(lumik_context *context, const lk_flat *flat, const lk_stack *image,
                             const lk_stack *out) {
    const lk_layers *layers = &flat->footprint.layers;
    if (!lk_is_deep(layers))
        return run_plane(context, flat, &flat->footprint, image, out, false);
    lk_stack merged;
    LK_TRY(lk_cuda_scratch_stack(context, image, image->type, &merged));
    const int host_taken = context->scratch.taken, gpu_taken = context->gpu_scratch.taken;
    LK_FOR_LAYERS (layer, layers) {
        lk_footprint plane;
        LK_TRY(lk_footprint_layer(context, &flat->footprint, layer.slices->layer, &plane));
        if (lk_is_deep(&layer))
            LK_TRY(merge_planes(context, flat, &layer, image, &merged));
        LK_TRY(run_plane(context, flat, &plane, lk_is_deep(&layer) ? &merged : image, out,
                         layer.slices != layers->slices));
        context->scratch.taken = host_taken;
        context->gpu_scratch.taken = gpu_taken;
    }
    return LUMIK_OK;
}
