#include "ops/stencil/window.h"

#include <inttypes.h>
#include <string.h>

#include "ops/driver/copy.h"

lumik_status lk_read_window(lumik_context *context, const char *name, const lumik_view *view,
                            lk_window *window) {
    const int height = view->rank > 1 ? (int)view->shape[0] : 1;
    const int width = (int)view->shape[view->rank - 1];
    window->extent = (lk_extent){height, width, height / 2, width / 2};
    LK_TRY(lk_read_doubles(context, name, view, &window->values));
    for (int64_t i = 0; i < lk_window_area(window); i++)
        if (!isfinite(window->values[i]))
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                           "%s is %g in row %" PRId64 ", column %" PRId64 ", but must be finite",
                           name, window->values[i], i / width, i % width);
    return LUMIK_OK;
}

lumik_status lk_read_footprint(lumik_context *context, const lumik_view *view, lk_window *window) {
    LK_TRY(lk_read_window(context, "footprint", view, window));
    for (int64_t i = 0; i < lk_window_area(window); i++)
        window->values[i] = window->values[i] != 0;
    if (!lk_count_taps(window, LK_SUM))
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "footprint is empty, but must have a pixel that is not zero");
    return LUMIK_OK;
}

void lk_flip_window(lk_window *window) {
    double *values = window->values;
    for (int64_t i = 0, j = lk_window_area(window) - 1; i < j; i++, j--) {
        const double value = values[i];
        values[i] = values[j];
        values[j] = value;
    }
    lk_extent *extent = &window->extent;
    extent->top = extent->height - 1 - extent->top;
    extent->left = extent->width - 1 - extent->left;
}

static bool has_tap(const double *values, int64_t stride, int count, lk_rule rule) {
    for (int i = 0; i < count; i++)
        if (lk_is_tap(values[i * stride], rule))
            return true;
    return false;
}

void lk_trim_window(lk_window *window, lk_rule rule) {
    lk_extent *extent = &window->extent;
    const int64_t pitch = extent->width;
    const double *first = window->values;
    while (extent->height > 1 && !has_tap(first, 1, extent->width, rule))
        first += pitch, extent->height--, extent->top--;
    while (extent->height > 1 &&
           !has_tap(first + (extent->height - 1) * pitch, 1, extent->width, rule))
        extent->height--;
    while (extent->width > 1 && !has_tap(first, pitch, extent->height, rule))
        first++, extent->width--, extent->left--;
    while (extent->width > 1 && !has_tap(first + extent->width - 1, pitch, extent->height, rule))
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
