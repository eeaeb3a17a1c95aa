#include "ops/stencil/window.h"

#include <inttypes.h>
#include <string.h>

#include "ops/driver/copy.h"

lumik_status lk_read_finite_row(lumik_context *context, const char *name, const lk_plane *plane,
                                int64_t y, double *values) {
    lk_convert_row(LK_PICK_TABLE(lk_converters, context->isa), lk_packed_row(values, LUMIK_F64),
                   lk_plane_row(plane, y, 0), plane->width);
    for (int64_t x = 0; x < plane->width; x++)
        if (!isfinite(values[x]))
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                           "%s is %g in row %" PRId64 ", column %" PRId64 ", but must be finite",
                           name, values[x], y, x);
    return LUMIK_OK;
}

lumik_status lk_read_window(lumik_context *context, const char *name, const lumik_view *view,
                            lk_window *window) {
    lk_plane plane;
    LK_TRY(lk_host_plane(context, name, view, &plane));
    window->extent = lk_centred_extent(&plane);
    LK_SCRATCH(context, window->values, lk_window_area(window));
    for (int64_t y = 0; y < plane.height; y++)
        LK_TRY(lk_read_finite_row(context, name, &plane, y, window->values + y * plane.width));
    return LUMIK_OK;
}

lumik_status lk_flip_window(lumik_context *context, lk_window *window) {
    const double *value = window->values;
    LK_SCRATCH(context, window->values, lk_window_area(window));
    for (int64_t i = lk_window_area(window) - 1; i >= 0; i--)
        window->values[i] = *value++;
    window->extent = lk_flipped(window->extent);
    return LUMIK_OK;
}

static bool has_tap(const double *values, int64_t stride, int count) {
    for (int i = 0; i < count; i++)
        if (values[i * stride] != 0)
            return true;
    return false;
}

void lk_trim_window(lk_window *window) {
    lk_extent *extent = &window->extent;
    const int64_t pitch = extent->width;
    const double *first = window->values;
    while (extent->height > 1 && !has_tap(first, 1, extent->width))
        first += pitch, extent->height--, extent->top--;
    while (extent->height > 1 && !has_tap(first + (extent->height - 1) * pitch, 1, extent->width))
        extent->height--;
    while (extent->width > 1 && !has_tap(first, pitch, extent->height))
        first++, extent->width--, extent->left--;
    while (extent->width > 1 && !has_tap(first + extent->width - 1, pitch, extent->height))
        extent->width--;
    for (int64_t y = 0; y < extent->height; y++)
        memmove(window->values + y * extent->width, first + y * pitch,
                (size_t)extent->width * sizeof(double));
}

int64_t lk_count_taps(const lk_window *window, lk_rule rule) {
    int64_t count = 0;
    for (int64_t i = 0; i < lk_window_area(window); i++)
        count += lk_is_tap(window->values[i], rule);
    return count;
}
