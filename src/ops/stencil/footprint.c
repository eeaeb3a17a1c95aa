#include "ops/stencil/footprint.h"

#include <string.h>

#include "ops/driver/copy.h"
#include "ops/driver/job.h"

static void add_chords(lk_footprint *footprint, int layer, int y, const uint8_t *row, int width) {
    for (int x = 0; x < width; x++) {
        if (!row[x])
            continue;
        const uint8_t *gap = memchr(row + x, 0, (size_t)(width - x));
        const int length = gap ? (int)(gap - row) - x : width - x;
        footprint->chords[footprint->count++] = (lk_chord){y, x, length, layer};
        footprint->area += length;
        x += length;
    }
}

static void trim(lk_footprint *footprint) {
    lk_chord *chords = footprint->chords;
    int top = INT32_MAX, bottom = 0, left = INT32_MAX, right = 0;
    for (int i = 0; i < footprint->count; i++) {
        top = (int)lk_min(top, chords[i].y);
        bottom = (int)lk_max(bottom, chords[i].y + 1);
        left = (int)lk_min(left, chords[i].x);
        right = (int)lk_max(right, chords[i].x + chords[i].length);
    }
    for (int i = 0; i < footprint->count; i++) {
        chords[i].y -= top;
        chords[i].x -= left;
    }
    footprint->extent = lk_part_of(footprint->extent, top, left, bottom - top, right - left);
}

/* `values` has room for a row. */
static lumik_status add_slice(lumik_context *context, const lk_stack *stack, int z, int layer,
                              double *values, lk_footprint *footprint) {
    for (int y = 0; y < stack->height; y++) {
        const lk_row row = lk_stack_row(stack, z, y);
        uint8_t *bytes = (uint8_t *)row.data;
        if (lk_size_of(row.type) > 1 || !lk_is_packed(row)) {
            LK_TRY(lk_read_finite_row(context, "footprint", stack, z, y, values));
            bytes = (uint8_t *)values;
            for (int64_t x = 0; x < stack->width; x++)
                bytes[x] = values[x] != 0;
        }
        add_chords(footprint, layer, y, bytes, (int)stack->width);
    }
    return LUMIK_OK;
}

static int first_of_layer(const lk_footprint *footprint, int layer) {
    int low = 0, high = footprint->count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (footprint->chords[middle].layer < layer)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether the chords from `first` to the last are those of an earlier layer. */
static bool repeats_layer(const lk_footprint *footprint, int first, int layer) {
    const int start = first_of_layer(footprint, layer), count = footprint->count - first;
    if (first_of_layer(footprint, layer + 1) - start != count)
        return false;
    for (int i = 0; i < count; i++)
        if (memcmp(&footprint->chords[first + i], &footprint->chords[start + i],
                   offsetof(lk_chord, layer)) != 0)
            return false;
    return true;
}

lumik_status lk_read_footprint(lumik_context *context, const lumik_view *view, bool merges,
                               lk_footprint *footprint) {
    lk_stack stack = lk_last_volume(view);
    LK_TRY(lk_host_stack(context, "footprint", &stack));
    const int depth = (int)stack.planes;
    *footprint = (lk_footprint){.extent = lk_centred_extent(&stack)};
    double *values;
    lk_slice *slices;
    LK_SCRATCH(context, values, stack.width);
    LK_SCRATCH(context, footprint->chords, depth * stack.height * lk_divide_up(stack.width, 2));
    LK_TRY(lk_new_slices(context, depth, &slices));
    for (int z = 0, layer = 0; z < depth; z++) {
        const int first = footprint->count;
        LK_TRY(add_slice(context, &stack, z, layer, values, footprint));
        slices[z].layer = footprint->count > first ? layer : LK_NO_LAYER;
        for (int nth = 0; merges && nth < 2 && slices[z].layer == layer; nth++) {
            const lk_slice *twin = lk_likely_twin(slices, depth, z, nth);
            if (twin && repeats_layer(footprint, first, twin->layer))
                slices[z].layer = twin->layer, footprint->count = first;
        }
        layer += slices[z].layer == layer;
    }
    if (!footprint->count)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "footprint is empty, but must have a pixel that is not zero");
    footprint->layers = lk_sort_slices(slices, depth);
    trim(footprint);
    return LUMIK_OK;
}

lumik_status lk_footprint_layer(lumik_context *context, const lk_footprint *footprint, int layer,
                                lk_footprint *flat) {
    const int first = first_of_layer(footprint, layer);
    *flat = (lk_footprint){footprint->extent, .count = first_of_layer(footprint, layer + 1) - first,
                           .layers = lk_one_plane};
    LK_SCRATCH(context, flat->chords, flat->count);
    for (int i = 0; i < flat->count; i++) {
        flat->chords[i] = footprint->chords[first + i];
        flat->chords[i].layer = 0;
        flat->area += flat->chords[i].length;
    }
    trim(flat);
    return LUMIK_OK;
}

lumik_status lk_flip_footprint(lumik_context *context, lk_footprint *footprint) {
    const lk_extent extent = footprint->extent;
    const lk_chord *chord = footprint->chords;
    LK_SCRATCH(context, footprint->chords, footprint->count);
    for (int i = footprint->count - 1; i >= 0; i--, chord++)
        footprint->chords[i] =
            (lk_chord){extent.height - 1 - chord->y, extent.width - chord->x - chord->length,
                       chord->length, footprint->layers.count - 1 - chord->layer};
    footprint->extent = lk_flipped(extent);
    return lk_flip_layers(context, &footprint->layers);
}

lumik_status lk_fill_footprint(lumik_context *context, const lk_footprint *footprint,
                               const lk_window *values, double absent, lk_window *window) {
    const lk_extent extent = footprint->extent;
    *window = (lk_window){extent, .layers = footprint->layers};
    LK_SCRATCH(context, window->values, lk_window_size(window));
    for (int64_t i = 0; i < lk_window_size(window); i++)
        window->values[i] = absent;
    for (int i = 0; i < footprint->count; i++) {
        const lk_chord chord = footprint->chords[i];
        double *to = lk_window_layer(window, chord.layer).values + (int64_t)chord.y * extent.width;
        for (int x = chord.x; !values && x < chord.x + chord.length; x++)
            to[x] = 1;
        if (!values)
            continue;
        const lk_window slice = lk_window_layer(values, footprint->layers.slices[chord.layer].z -
                                                            values->layers.slices->z);
        for (int x = chord.x; x < chord.x + chord.length; x++)
            to[x] = lk_window_at(&slice, slice.extent.top - extent.top + chord.y,
                                 slice.extent.left - extent.left + x);
    }
    return LUMIK_OK;
}

bool lk_has_centre(const lk_footprint *footprint) {
    const int y = footprint->extent.top, x = footprint->extent.left;
    int layer = LK_NO_LAYER;
    for (int i = 0; i < footprint->layers.slice_count; i++)
        if (!footprint->layers.slices[i].z)
            layer = footprint->layers.slices[i].layer;
    for (int i = 0; i < footprint->count; i++) {
        const lk_chord chord = footprint->chords[i];
        if (chord.layer == layer && chord.y == y && chord.x <= x && x < chord.x + chord.length)
            return true;
    }
    return false;
}
