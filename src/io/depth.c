#include "io/depth.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What follows `key`, if that comes before `end`; or else nothing. */
static const char *after(const char *text, const char *key, const char *end) {
    const char *found = strstr(text, key);
    return found && found < end ? found + strlen(key) : "";
}

static int64_t as_count(double number) {
    return number >= 1 ? (int64_t)fmin(number, 1e18) : 1;
}

/* Without its opening quote. */
static const char *attribute(const char *element, const char *key) {
    const char *value = after(element, key, element + strcspn(element, ">"));
    return value + (*value != 0);
}

static lk_depth from_ome(const char *pixels, int64_t samples) {
    double between = 1;
    for (const char *axis = attribute(pixels, "DimensionOrder="); *axis && *axis != 'Z'; axis++) {
        if (*axis == 'T')
            between *= strtod(attribute(pixels, "SizeT="), NULL);
        if (*axis == 'C')
            between *= fmax(strtod(attribute(pixels, "SizeC="), NULL) / (double)samples, 1);
    }
    return (lk_depth){as_count(strtod(attribute(pixels, "SizeZ="), NULL)), as_count(between)};
}

/* Such as {"shape": [4, 5, 9, 11], "axes": "TZYX"}. Unnamed axes are taken as those of an array. */
static lk_depth from_tifffile(const char *shape, const char *axes, int64_t samples) {
    double lengths[LK_MAX_FILE_RANK];
    int rank = 0;
    for (char *end; rank < LK_MAX_FILE_RANK && (*shape == '[' || *shape == ','); shape = end)
        lengths[rank++] = strtod(shape + 1, &end);
    const int leading = rank - 2 - (samples > 1);
    if (leading < 1)
        return (lk_depth){0};
    if ((int)strcspn(axes, "\"") != rank || (!memchr(axes, 'Z', (size_t)leading) &&
                                             axes[leading - 1] != 'C' && axes[leading - 1] != 'T'))
        return (lk_depth){as_count(lengths[leading - 1]), 1};
    double between = 1;
    for (int axis = leading - 1; axis >= 0; between *= lengths[axis--])
        if (axes[axis] == 'Z')
            return (lk_depth){as_count(lengths[axis]), as_count(between)};
    return (lk_depth){1, 1};
}

void lk_read_depth(const char *description, int64_t samples, lk_metadata *metadata) {
    const char *end = description + strlen(description);
    const char *pixels = after(after(description, "OME", end), "Pixels ", end);
    if (*pixels)
        metadata->depth = from_ome(pixels, samples);
    else if (*description == '{')
        metadata->depth = from_tifffile(after(description, "\"shape\": ", end),
                                        after(description, "\"axes\": \"", end), samples);
}

static lk_depth depth_of(const lk_layout *layout) {
    const lk_metadata *axes = &layout->metadata;
    if ((double)axes->channels * (double)axes->slices * (double)axes->frames ==
        (double)layout->planes)
        return (lk_depth){axes->slices, axes->channels};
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
