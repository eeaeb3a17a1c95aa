/* A flat footprint as its chords, the runs of pixels in its rows. Once it is read, nothing costs
 * time in proportion to its area. */
#ifndef LK_OPS_STENCIL_FOOTPRINT_H
#define LK_OPS_STENCIL_FOOTPRINT_H

#include "ops/stencil/window.h"

typedef struct lk_chord {
    int32_t y, x; /* of its first pixel in the extent */
    int32_t length, layer;
} lk_chord;

typedef struct lk_footprint {
    lk_extent extent; /* with no empty margins */
    lk_chord *chords; /* layer by layer, in row order */
    int count;
    int64_t area; /* of all slices */
    lk_layers layers;
} lk_footprint;

/* Reads a checked view. Refuses one that is all zero, or has values that are not finite. Unless
 * it `merges` them, each slice is a layer. */
lumik_status lk_read_footprint(lumik_context *context, const lumik_view *view, bool merges,
                               lk_footprint *footprint);

/* One layer as a footprint in two dimensions, in new scratch. */
lumik_status lk_footprint_layer(lumik_context *context, const lk_footprint *footprint, int layer,
                                lk_footprint *flat);

/* Turns the footprint by half a turn about its centre, into new scratch. */
lumik_status lk_flip_footprint(lumik_context *context, lk_footprint *footprint);

/* The footprint as a window. It holds `values`, as it was read, where no slices are merged, or else
 * ones; and `absent` between the chords. */
lumik_status lk_fill_footprint(lumik_context *context, const lk_footprint *footprint,
                               const lk_window *values, double absent, lk_window *window);

bool lk_has_centre(const lk_footprint *footprint);

/* Whether it is one layer that fills its extent. */
static inline bool lk_is_box(const lk_footprint *footprint) {
    return footprint->area == (int64_t)footprint->extent.height * footprint->extent.width *
                                  footprint->layers.slice_count &&
           footprint->layers.count == 1;
}

#endif
