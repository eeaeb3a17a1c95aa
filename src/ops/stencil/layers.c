#include "ops/stencil/layers.h"

const lk_layers lk_one_plane = {&(const lk_slice){.weight = 1}, 1, 1};

lumik_status lk_new_slices(lumik_context *context, int depth, lk_slice **slices) {
    LK_SCRATCH(context, *slices, depth);
    for (int i = 0; i < depth; i++)
        (*slices)[i] = (lk_slice){i, i - depth / 2, 1};
    return LUMIK_OK;
}

static int by_layer(const void *a, const void *b) {
    const lk_slice *first = a, *second = b;
    return first->layer != second->layer ? first->layer - second->layer : first->z - second->z;
}

lk_layers lk_sort_slices(lk_slice *slices, int depth) {
    qsort(slices, (size_t)depth, sizeof(*slices), by_layer);
    while (slices->layer == LK_NO_LAYER)
        slices++, depth--;
    return (lk_layers){slices, depth, slices[depth - 1].layer + 1};
}

const lk_slice *lk_likely_twin(const lk_slice *slices, int depth, int index, int nth) {
    const int other = nth ? depth - 1 - index : index - 1;
    return other >= 0 && other < index && slices[other].layer != LK_NO_LAYER ? &slices[other]
                                                                             : NULL;
}

lumik_status lk_flip_layers(lumik_context *context, lk_layers *layers) {
    if (!lk_is_deep(layers))
        return LUMIK_OK;
    lk_slice *flipped;
    LK_SCRATCH(context, flipped, layers->slice_count);
    for (int i = 0; i < layers->slice_count; i++) {
        const lk_slice slice = layers->slices[layers->slice_count - 1 - i];
        flipped[i] = (lk_slice){layers->count - 1 - slice.layer, -slice.z, slice.weight};
    }
    layers->slices = flipped;
    return LUMIK_OK;
}

lk_extent lk_planes_as_column(const lk_layers *layers) {
    int first = layers->slices->z, last = first;
    for (int i = 1; i < layers->slice_count; i++) {
        first = (int)lk_min(first, layers->slices[i].z);
        last = (int)lk_max(last, layers->slices[i].z);
    }
    return (lk_extent){last - first + 1, 1, -first, 0};
}

void lk_add_reach(int64_t reach[LK_AXES], lk_extent extent, const lk_layers *layers) {
    const lk_extent planes = lk_planes_as_column(layers);
    reach[LK_Z] += lk_reach(planes.height, planes.top);
    reach[LK_Y] += lk_reach(extent.height, extent.top);
    reach[LK_X] += lk_reach(extent.width, extent.left);
}
