#include "io/depth.h"

static lk_depth depth_of(const lk_layout *layout) {
    const lk_metadata *axes = &layout->metadata;
    if (lk_has_axes(layout))
        return (lk_depth){axes->slices, lk_axis_pitch(axes, 'Z')};
    if (axes->depth.planes)
        return axes->depth;
    return (lk_depth){axes->rank > 2 ? axes->shape[axes->rank - 3] : layout->planes, 1};
}

bool lk_find_volumes(const lk_layout *layout, lk_file *file, lk_depth *depth) {
    *depth = depth_of(layout);
    if (depth->planes == 1 && layout->planes > 1)
        return LK_FILE_FAIL(file, "its planes are channels or time points, so it holds no volume");
    if (layout->planes % depth->planes || layout->planes / depth->planes % depth->pitch)
        return LK_FILE_FAIL(file, "its %lld planes are not the whole volumes that it describes",
                            (long long)layout->planes);
    return true;
}
