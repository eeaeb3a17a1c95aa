/* A flat footprint as its chords, the runs of pixels in its rows. Once it is read, nothing costs
 * time in proportion to its area. */
#ifndef LK_OPS_STENCIL_FOOTPRINT_H
#define LK_OPS_STENCIL_FOOTPRINT_H

#include "ops/stencil/window.h"

typedef struct lk_chord {
    int32_t y, x; /* of its first pixel in the extent */
    int32_t length;
} lk_chord;

typedef struct lk_footprint {
    lk_extent extent; /* with no empty margins */
    lk_chord *chords; /* in row order */
    int count;
    int64_t area;
} lk_footprint;

/* Reads a checked view. Refuses one that is all zero, or has values that are not finite. */
lumik_status lk_read_footprint(lumik_context *context, const lumik_view *view,
                               lk_footprint *footprint);

/* Turns the footprint by half a turn about its centre, into new scratch. */
lumik_status lk_flip_footprint(lumik_context *context, lk_footprint *footprint);

/* The footprint as a window. It holds `values`, a larger window with the same centre, or else ones;
 * and `absent` between the chords. */
lumik_status lk_fill_footprint(lumik_context *context, const lk_footprint *footprint,
                               const lk_window *values, double absent, lk_window *window);

bool lk_has_centre(const lk_footprint *footprint);

static inline bool lk_is_box(const lk_footprint *footprint) {
    return footprint->area == (int64_t)footprint->extent.height * footprint->extent.width;
}

#endif
