#include "ops/stencil/footprint.h"

#include <string.h>

#include "ops/driver/copy.h"

static void add_chords(lk_footprint *footprint, int y, const uint8_t *row, int width) {
    for (int x = 0; x < width; x++) {
        if (!row[x])
            continue;
        const uint8_t *gap = memchr(row + x, 0, (size_t)(width - x));
        const int length = gap ? (int)(gap - row) - x : width - x;
        footprint->chords[footprint->count++] = (lk_chord){y, x, length};
        footprint->area += length;
        x += length;
    }
}

static void trim(lk_footprint *footprint) {
    lk_chord *chords = footprint->chords;
    const int top = chords[0].y, bottom = chords[footprint->count - 1].y + 1;
    int left = INT32_MAX, right = 0;
    for (int i = 0; i < footprint->count; i++) {
        left = (int)lk_min(left, chords[i].x);
        right = (int)lk_max(right, chords[i].x + chords[i].length);
    }
    for (int i = 0; i < footprint->count; i++) {
        chords[i].y -= top;
        chords[i].x -= left;
    }
    footprint->extent = lk_part_of(footprint->extent, top, left, bottom - top, right - left);
}

lumik_status lk_read_footprint(lumik_context *context, const lumik_view *view,
                               lk_footprint *footprint) {
    lk_plane plane;
    LK_TRY(lk_host_plane(context, "footprint", view, &plane));
    *footprint = (lk_footprint){.extent = lk_centred_extent(&plane)};
    double *values;
    LK_SCRATCH(context, values, plane.width);
    LK_SCRATCH(context, footprint->chords, plane.height * lk_divide_up(plane.width, 2));
    for (int y = 0; y < plane.height; y++) {
        const lk_row row = lk_plane_row(&plane, y, 0);
        uint8_t *bytes = (uint8_t *)row.data;
        if (lk_size_of(row.type) > 1 || !lk_is_packed(row)) {
            LK_TRY(lk_read_finite_row(context, "footprint", &plane, y, values));
            bytes = (uint8_t *)values;
            for (int64_t x = 0; x < plane.width; x++)
                bytes[x] = values[x] != 0;
        }
        add_chords(footprint, y, bytes, (int)plane.width);
    }
    if (!footprint->count)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "footprint is empty, but must have a pixel that is not zero");
    trim(footprint);
    return LUMIK_OK;
}

lumik_status lk_flip_footprint(lumik_context *context, lk_footprint *footprint) {
    const lk_extent extent = footprint->extent;
    const lk_chord *chord = footprint->chords;
    LK_SCRATCH(context, footprint->chords, footprint->count);
    for (int i = footprint->count - 1; i >= 0; i--, chord++)
        footprint->chords[i] = (lk_chord){extent.height - 1 - chord->y,
                                          extent.width - chord->x - chord->length, chord->length};
    footprint->extent = lk_flipped(extent);
    return LUMIK_OK;
}

lumik_status lk_fill_footprint(lumik_context *context, const lk_footprint *footprint,
                               const lk_window *values, double absent, lk_window *window) {
    const lk_extent extent = window->extent = footprint->extent;
    LK_SCRATCH(context, window->values, lk_window_area(window));
    for (int64_t i = 0; i < lk_window_area(window); i++)
        window->values[i] = absent;
    const int top = values ? values->extent.top - extent.top : 0;
    const int left = values ? values->extent.left - extent.left : 0;
    for (int i = 0; i < footprint->count; i++) {
        const lk_chord chord = footprint->chords[i];
        for (int x = chord.x; x < chord.x + chord.length; x++)
            window->values[(int64_t)chord.y * extent.width + x] =
                values ? lk_window_at(values, top + chord.y, left + x) : 1;
    }
    return LUMIK_OK;
}

bool lk_has_centre(const lk_footprint *footprint) {
    const int y = footprint->extent.top, x = footprint->extent.left;
    for (int i = 0; i < footprint->count; i++) {
        const lk_chord chord = footprint->chords[i];
        if (chord.y == y && chord.x <= x && x < chord.x + chord.length)
            return true;
    }
    return false;
}
