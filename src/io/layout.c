#include "io/layout.h"

bool lk_layout_check(const lk_layout *layout, lk_file *file) {
    if ((layout->planes < 1 && layout->planes != LK_ENDLESS) || layout->height < 1 ||
        layout->width < 1 || layout->channels < 1)
        return LK_FILE_FAIL(file, "the image has no pixels");
    const double bytes = (double)layout->height * (double)layout->width * (double)layout->channels *
                         (double)lumik_type_size(layout->type);
    if (bytes > (double)LK_MAX_PLANE_BYTES || layout->height > INT32_MAX ||
        layout->width > INT32_MAX)
        return LK_FILE_FAIL(file,
                            "a plane of %lldx%lld pixels is too large: the limits are %d GiB, and "
                            "%d pixels a side",
                            (long long)layout->width, (long long)layout->height,
                            (int)(LK_MAX_PLANE_BYTES >> 30), INT32_MAX);
    return true;
}

int64_t lk_plane_samples(const lk_layout *layout) {
    return layout->height * layout->width * layout->channels;
}

int64_t lk_plane_bytes(const lk_layout *layout) {
    return lk_plane_samples(layout) * lumik_type_size(layout->type);
}

bool lk_has_axes(const lk_layout *layout) {
    const lk_metadata *axes = &layout->metadata;
    return (double)axes->channels * (double)axes->slices * (double)axes->frames ==
           (double)layout->planes;
}

const char *lk_axis_letters(const lk_metadata *metadata) {
    return metadata->order[0] ? metadata->order : "CZT";
}

int64_t lk_axis_length(const lk_metadata *metadata, char letter) {
    return letter == 'C' ? metadata->channels : letter == 'Z' ? metadata->slices : metadata->frames;
}

int64_t lk_axis_pitch(const lk_metadata *metadata, char letter) {
    int64_t pitch = 1;
    for (const char *axis = lk_axis_letters(metadata); *axis != letter; axis++)
        pitch *= lk_axis_length(metadata, *axis);
    return pitch;
}

int lk_layout_shape_text(const lk_layout *layout, char text[LK_SHAPE_TEXT_SIZE]) {
    const int64_t all_axes[] = {layout->planes, layout->height, layout->width, layout->channels};
    const int64_t *shape = layout->metadata.shape;
    int rank = layout->metadata.rank;
    if (!rank) {
        shape = all_axes + (layout->planes == 1);
        rank = 2 + (layout->planes > 1) + (layout->channels > 1);
    }
    for (int axis = 0, length = 0; axis < rank; axis++)
        length += snprintf(text + length, LK_SHAPE_TEXT_SIZE - length, "%s%lld", axis ? ", " : "",
                           (long long)shape[axis]);
    return rank;
}
