/* A stencil in three dimensions is a few in two.
 *
 * Each plane of its window is a slice. Slices that are alike form a layer: the image's planes under
 * them are first merged into one, by a weighted sum or a maximum, and the layer's flat window then
 * applies to that. So a box or a Gaussian is one layer, and a ball half as many as it has planes.
 */
#ifndef LK_OPS_STENCIL_LAYERS_H
#define LK_OPS_STENCIL_LAYERS_H

#include "core/context.h"
#include "core/stack.h"
#include "ops/stencil/extent.h"

typedef struct lk_slice {
    int layer;
    int z; /* from the output's plane */
    double weight;
} lk_slice;

typedef struct lk_layers {
    const lk_slice *slices; /* layer by layer, each in the order of z */
    int slice_count, count;
} lk_layers;

/* Those of a stencil in two dimensions. */
extern const lk_layers lk_one_plane;

/* Whether a result depends on other planes than its own. */
static inline bool lk_is_deep(const lk_layers *layers) {
    return layers->slice_count > 1 || layers->slices->z;
}

/* The slices of the layer that starts at `first`. */
static inline lk_layers lk_layer_from(const lk_layers *layers, const lk_slice *first) {
    const lk_slice *end = first + 1;
    while (end < layers->slices + layers->slice_count && end->layer == first->layer)
        end++;
    return (lk_layers){first, (int)(end - first), 1};
}

#define LK_FOR_LAYERS(layer, layers)                                                               \
    for (lk_layers layer = {(layers)->slices, 0, 1};                                               \
         layer.slices < (layers)->slices + (layers)->slice_count &&                                \
         (layer = lk_layer_from(layers, layer.slices), true);                                      \
         layer.slices += layer.slice_count)

/* A slice that holds nothing. */
#define LK_NO_LAYER (-1)

/* `depth` centred slices of weight 1, each a layer of its own. Their maker may change them, and
 * then calls lk_sort_slices(). */
lumik_status lk_new_slices(lumik_context *context, int depth, lk_slice **slices);

/* Layers are numbered from 0, with no gaps. */
lk_layers lk_sort_slices(lk_slice *slices, int depth);

/* The earlier slices that the one at this index is most likely to equal: for nth 0 the one before
 * it, and for 1 its mirror image. NULL if that is none, or holds nothing. */
const lk_slice *lk_likely_twin(const lk_slice *slices, int depth, int index, int nth);

/* Turns them about the output's plane, into new scratch. The layers then count backwards. */
lumik_status lk_flip_layers(lumik_context *context, lk_layers *layers);

/* The planes from the first slice to the last, as the height of a window. */
lk_extent lk_planes_as_column(const lk_layers *layers);

/* Adds how far a stencil reads from a pixel along each axis, either way. */
void lk_add_reach(int64_t reach[LK_AXES], lk_extent extent, const lk_layers *layers);

#endif
