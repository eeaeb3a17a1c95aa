/* A kernel or structure, read into scratch memory. */
#ifndef LK_OPS_STENCIL_WINDOW_H
#define LK_OPS_STENCIL_WINDOW_H

#include <math.h>

#include "core/view.h"
#include "ops/driver/tiles.h"
#include "ops/stencil/layers.h"

typedef struct lk_window {
    lk_extent extent;
    double *values; /* layer after layer, row after row */
    lk_layers layers;
} lk_window;

/* Reads a checked view, with a layer for each plane, and refuses values that are not finite. */
lumik_status lk_read_window(lumik_context *context, const char *name, const lumik_view *view,
                            lk_window *window);

/* One row of such a view, as doubles. */
lumik_status lk_read_finite_row(lumik_context *context, const char *name, const lk_stack *stack,
                                int64_t z, int64_t y, double *values);

/* Turns the window by half a turn about its centre, into new scratch. */
lumik_status lk_flip_window(lumik_context *context, lk_window *window);

/* Drops the outer rows and columns that are all zero, but leaves one value at least. */
void lk_trim_window(lk_window *window);

int64_t lk_count_taps(const lk_window *window, lk_rule rule);

static inline lk_extent lk_centred_extent(const lk_stack *stack) {
    const int height = (int)stack->height, width = (int)stack->width;
    return (lk_extent){height, width, height / 2, width / 2};
}

static inline bool lk_is_tap(double weight, lk_rule rule) {
    return rule == LK_SUM ? weight != 0 : !isnan(weight);
}

/* Of one layer. */
static inline int64_t lk_window_area(const lk_window *window) {
    return (int64_t)window->extent.height * window->extent.width;
}

static inline int64_t lk_window_size(const lk_window *window) {
    return window->layers.count * lk_window_area(window);
}

static inline lk_window lk_window_layer(const lk_window *window, int layer) {
    return (lk_window){window->extent, window->values + layer * lk_window_area(window),
                       lk_one_plane};
}

static inline double lk_window_at(const lk_window *window, int64_t y, int64_t x) {
    return window->values[y * window->extent.width + x];
}

#endif
