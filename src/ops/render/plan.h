/* What is to be drawn, and which pixels a point reaches. Shared by C and CUDA code. */
#ifndef LK_OPS_RENDER_PLAN_H
#define LK_OPS_RENDER_PLAN_H

#include <float.h>
#include <math.h>

#include <lumik/render.h>

#include "core/stack.h"
#include "simd/scalar.h"

enum { LK_ALONG_X, LK_ALONG_Y, LK_ALONG_Z, LK_RENDER_AXES };

/* Each of the first two kinds has a column an axis. */
enum { LK_POSITIONS = 0, LK_SIGMAS = 3, LK_INTENSITIES = 6, LK_RENDER_COLUMNS };

typedef struct lk_column {
    const char *data; /* NULL where every row holds `constant` */
    int64_t stride;
    lumik_type type;
    lumik_memory memory;
    double constant;
} lk_column;

typedef struct lk_axis {
    lumik_model model; /* along z it is HISTOGRAM unless the points have a width there */
    int size;
    double origin, pixel_size, pixels_per_unit;
    double sigma_scale;         /* to pixels */
    float sigma_min, sigma_max; /* in pixels */
    float cutoff;
} lk_axis;

typedef struct lk_render_plan {
    int64_t rows;
    lk_column columns[LK_RENDER_COLUMNS];
    lk_axis axes[LK_RENDER_AXES];
    bool has_z;
    bool adds;
    bool in_floats; /* the columns hold f32 in pixels, so that nothing needs a double */
    lk_stack out;   /* a plane a slice */
} lk_render_plan;

/* A position in pixels, in two parts that need no doubles. */
typedef struct lk_place {
    int pixel;    /* the nearest of the image */
    float offset; /* from its centre; NaN for a position that is not finite */
} lk_place;

/* The pixels of the image that a point reaches on one axis. There are none where last < first. */
typedef struct lk_span {
    int first, last;
} lk_span;

static inline bool lk_same_column(const lk_column *a, const lk_column *b) {
    return a->data == b->data && a->stride == b->stride && a->type == b->type &&
           a->constant == b->constant;
}

/* These take NaN to `lowest`. On a CPU, fmin and fmax would not vectorise. */
LK_INLINE double lk_confine(double value, double lowest, double highest) {
    value = value > lowest ? value : lowest;
    return value < highest ? value : highest;
}

LK_INLINE float lk_confine_float(float value, float lowest, float highest) {
#ifdef __CUDA_ARCH__
    return fminf(fmaxf(value, lowest), highest);
#else
    value = value > lowest ? value : lowest;
    return value < highest ? value : highest;
#endif
}

/* Of `size` pixels. A tie may go either way. */
LK_INLINE int lk_nearest_pixel(double centre, int size) {
#ifdef __CUDA_ARCH__
    return min(max(__double2int_rn(centre), 0), size - 1);
#else
    return (int)lk_confine(centre + 0.5, 0, size - 1);
#endif
}

/* Here and below `model` is the axis's: as a constant it shapes the code. */
LK_INLINE lk_place lk_place_of(const lk_axis *axis, lumik_model model, double position) {
    /* A histogram divides, as a reciprocal would move a point on an edge to either side. */
    const double centre = model == LUMIK_MODEL_HISTOGRAM
                              ? floor((position - axis->origin) / axis->pixel_size + 0.5)
                              : (position - axis->origin) * axis->pixels_per_unit;
    const int pixel = lk_nearest_pixel(centre, axis->size);
    const lk_place place = {pixel, (float)(centre - pixel + (position - position))};
    return place;
}

/* The same for a plan `in_floats`. */
LK_INLINE lk_place lk_place_of_float(const lk_axis *axis, float position) {
    const float rounded = lk_confine_float(position, 0, (float)(axis->size - 1)) + LK_ROUNDER;
    const lk_place place = {(int)(lk_bits_of(rounded) - lk_bits_of(LK_ROUNDER)),
                            position - (rounded - LK_ROUNDER) + position * 0};
    return place;
}

/* From the given sigma times `sigma_scale`. NaN for one that cannot be drawn. */
LK_INLINE float lk_sigma_of(const lk_axis *axis, lumik_model model, float scaled) {
    if (model == LUMIK_MODEL_HISTOGRAM)
        return 0;
    const float sigma = lk_confine_float(scaled, axis->sigma_min, axis->sigma_max);
    const bool valid = (scaled >= 0) & (scaled <= FLT_MAX) &
                       (sigma <= (float)LUMIK_MAX_RENDER_SIGMA) &
                       ((sigma > 0) | (model == LUMIK_MODEL_FLUX));
    return valid ? sigma : NAN;
}

LK_INLINE bool lk_is_valid_intensity(float intensity) {
    return fabsf(intensity) <= FLT_MAX;
}

/* PEAK reaches the pixel centres within `cutoff` sigmas. FLUX goes half a pixel further, to every
 * pixel that this range meets, or half a sigma if that is more, which keeps wide points whole. */
LK_INLINE float lk_reach_of(lumik_model model, float sigma, float cutoff) {
    const bool widened = (model == LUMIK_MODEL_FLUX) & (sigma > 1);
    return widened ? (cutoff + 0.5f) * sigma - 0.5f : cutoff * sigma;
}

/* `low` and `high` count from `pixel`. */
LK_INLINE lk_span lk_span_between(lumik_model model, int pixel, float low, float high, int size) {
    int first = (int)ceilf(low), last = (int)floorf(high);
    if (model != LUMIK_MODEL_PEAK) {
        first = (int)floorf(low + 0.5f);
        last = (int)ceilf(high - 0.5f);
        last = last > first ? last : first;
    }
    first += pixel;
    last += pixel;
    const lk_span span = {first > 0 ? first : 0, last < size - 1 ? last : size - 1};
    return span;
}

LK_INLINE lk_span lk_span_of(const lk_axis *axis, lumik_model model, lk_place place, float sigma) {
    const float reach = lk_reach_of(model, sigma, axis->cutoff), far = 2 * LUMIK_MAX_RENDER_SIDE;
    return lk_span_between(model, place.pixel, lk_confine_float(place.offset - reach, -far, far),
                           lk_confine_float(place.offset + reach, -far, far), axis->size);
}

/* From a point to the centre of its span's first pixel. One with no width is moved there, so that
 * it is not shared across an edge. */
LK_INLINE float lk_distance_to_first(lk_span span, lk_place place, float sigma) {
    return sigma > 0 ? (float)(span.first - place.pixel) - place.offset : 0;
}

#endif
