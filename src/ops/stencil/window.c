#include "ops/stencil/window.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ops/driver/copy.h"
#include "ops/driver/job.h"

lumik_status lk_read_finite_row(lumik_context *context, const char *name, const lk_stack *stack,
                                int64_t z, int64_t y, double *values) {
    lk_convert_row(LK_PICK_TABLE(lk_converters, context->isa), lk_packed_row(values, LUMIK_F64),
                   lk_stack_row(stack, z, y), stack->width);
    for (int64_t x = 0; x < stack->width; x++) {
        if (isfinite(values[x]))
            continue;
        char plane[32] = "";
        if (stack->planes > 1)
            snprintf(plane, sizeof(plane), "plane %" PRId64 ", ", z);
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "%s is %g in %srow %" PRId64 ", column %" PRId64 ", but must be finite",
                       name, values[x], plane, y, x);
    }
    return LUMIK_OK;
}

lumik_status lk_read_window(lumik_context *context, const char *name, const lumik_view *view,
                            lk_window *window) {
    lk_stack stack = lk_last_volume(view);
    LK_TRY(lk_host_stack(context, name, &stack));
    lk_slice *slices;
    const int depth = (int)stack.planes;
    LK_TRY(lk_new_slices(context, depth, &slices));
    *window = (lk_window){lk_centred_extent(&stack), .layers = {slices, depth, depth}};
    LK_SCRATCH(context, window->values, lk_window_size(window));
    for (int64_t row = 0; row < depth * stack.height; row++)
        LK_TRY(lk_read_finite_row(context, name, &stack, row / stack.height, row % stack.height,
                                  window->values + row * stack.width));
    return LUMIK_OK;
}

lumik_status lk_flip_window(lumik_context *context, lk_window *window) {
    const double *value = window->values;
    LK_SCRATCH(context, window->values, lk_window_size(window));
    for (int64_t i = lk_window_size(window) - 1; i >= 0; i--)
        window->values[i] = *value++;
    window->extent = lk_flipped(window->extent);
    return lk_flip_layers(context, &window->layers);
}

/* Whether any layer has one in a line of values from the first. */
static bool has_tap(const lk_window *window, int64_t first, int64_t stride, int count) {
    for (; first < lk_window_size(window); first += lk_window_area(window))
        for (int i = 0; i < count; i++)
            if (window->values[first + i * stride] != 0)
                return true;
    return false;
}

void lk_trim_window(lk_window *window) {
    const lk_window whole = *window;
    lk_extent *extent = &window->extent;
    const int64_t pitch = extent->width;
    int64_t first = 0;
    while (extent->height > 1 && !has_tap(&whole, first, 1, extent->width))
        first += pitch, extent->height--, extent->top--;
    while (extent->height > 1 &&
           !has_tap(&whole, first + (extent->height - 1) * pitch, 1, extent->width))
        extent->height--;
    while (extent->width > 1 && !has_tap(&whole, first, pitch, extent->height))
        first++, extent->width--, extent->left--;
    while (extent->width > 1 && !has_tap(&whole, first + extent->width - 1, pitch, extent->height))
        extent->width--;
    double *to = window->values;
    for (; first < lk_window_size(&whole); first += lk_window_area(&whole))
        for (int64_t y = 0; y < extent->height; y++, to += extent->width)
            memmove(to, whole.values + first + y * pitch, (size_t)extent->width * sizeof(double));
}

int64_t lk_count_taps(const lk_window *window, lk_rule rule) {
    int64_t count = 0;
    for (int64_t i = 0; i < lk_window_size(window); i++)
        count += lk_is_tap(window->values[i], rule);
    return count;
}
