/* Reads rows of the columns as points. */
#ifndef LK_OPS_RENDER_POINTS_CUH
#define LK_OPS_RENDER_POINTS_CUH

#include "cuda/launch.cuh"
#include "ops/render/profile.h"
#include "ops/render/render_launch.h"

namespace {

/* A point on one axis. */
struct Extent {
    lk_span span;
    lk_place place;
    float sigma;

    __device__ int first_bin() const {
        return span.first >> LK_BIN_BITS;
    }
    __device__ int last_bin() const {
        return span.last >> LK_BIN_BITS;
    }

    __device__ float from_centre_of(int bin) const {
        return float(place.pixel - LK_BIN_SIDE / 2 - bin * LK_BIN_SIDE) + place.offset;
    }

    /* An entry holds a position to a millionth of a pixel, which is too coarse for a tiny Gaussian.
     * Magnifying that about the pixel's centre or edge that it touches leaves its weights alone. */
    __device__ void magnify(lumik_model model) {
        const float min_sigma = 1.0f / 32;
        if (!(sigma < min_sigma))
            return;
        const float factor = min_sigma * lk_sharpness(sigma);
        if (sigma == 0)
            place = {span.first, 0};
        else if (model == LUMIK_MODEL_PEAK)
            place.offset *= factor;
        else
            place.offset = (0.5f - fminf((0.5f - fabsf(place.offset)) * factor, 0.5f)) *
                           copysignf(1, place.offset);
        sigma = min_sigma;
    }
};

struct Point {
    Extent along[LK_RENDER_AXES];
    float intensity;

    __device__ bool is_valid() const {
        bool valid = lk_is_valid_intensity(intensity);
        for (const Extent &extent : along)
            valid &= !isnan(extent.place.offset + extent.sigma);
        return valid;
    }

    __device__ bool reaches_image() const {
        bool reaches = true;
        for (const Extent &extent : along)
            reaches &= extent.span.first <= extent.span.last;
        return reaches;
    }

    __device__ Point of_lane(int lane) const {
        int words[sizeof(Point) / sizeof(int)];
        memcpy(words, this, sizeof(words));
        for (int &word : words)
            word = __shfl_sync(ALL_LANES, word, lane);
        Point theirs;
        memcpy(&theirs, words, sizeof(words));
        return theirs;
    }
};

/* N cells of a column. Real is float for a plan `in_floats`. */
template <class Real, int N>
struct Cells {
    Real values[N];

    template <class Stored>
    __device__ void load_as(const lk_column &column, const unsigned (&rows)[N]) {
#pragma unroll
        for (int i = 0; i < N; i++)
            values[i] =
                __ldg(reinterpret_cast<const Stored *>(column.data + rows[i] * column.stride));
    }

    __device__ void load(const lk_column &column, const unsigned (&rows)[N]) {
        /* First, as a write to a register must wait for a load that was sent there, or skipped. */
        for (Real &value : values)
            value = Real(column.constant);
        if (column.type == LUMIK_F32)
            load_as<float>(column, rows);
        else if (sizeof(Real) == sizeof(double) && column.type == LUMIK_F64)
            load_as<Real>(column, rows);
    }
};

template <lumik_model MODEL, class Real, int N>
__device__ void locate_as(const lk_axis &axis, int along, const Cells<Real, N> &positions,
                          const Cells<Real, N> &sigmas, Point (&points)[N]) {
#pragma unroll
    for (int i = 0; i < N; i++) {
        Extent &extent = points[i].along[along];
        extent.place = sizeof(Real) == sizeof(float)
                           ? lk_place_of_float(&axis, positions.values[i])
                           : lk_place_of(&axis, MODEL, positions.values[i]);
        extent.sigma = lk_sigma_of(&axis, MODEL, float(sigmas.values[i] * Real(axis.sigma_scale)));
        extent.span = lk_span_of(&axis, MODEL, extent.place, extent.sigma);
    }
}

/* Every choice is made once for all N, and every load starts before the first is needed. */
template <class Real, int AXES, int N>
__device__ void read_points(const lk_render_plan &plan, const unsigned (&rows)[N],
                            Point (&points)[N]) {
    Cells<Real, N> intensities, positions[AXES], sigmas[AXES];
    intensities.load(plan.columns[LK_INTENSITIES], rows);
#pragma unroll
    for (int along = 0; along < AXES; along++) {
        positions[along].load(plan.columns[LK_POSITIONS + along], rows);
        sigmas[along].load(plan.columns[LK_SIGMAS + along], rows);
    }
#pragma unroll
    for (int i = 0; i < N; i++)
        points[i] = {{}, float(intensities.values[i])};
#pragma unroll
    for (int along = 0; along < AXES; along++) {
        const lk_axis &axis = plan.axes[along];
        if (axis.model == LUMIK_MODEL_PEAK)
            locate_as<LUMIK_MODEL_PEAK>(axis, along, positions[along], sigmas[along], points);
        else if (sizeof(Real) == sizeof(float) || axis.model == LUMIK_MODEL_FLUX)
            locate_as<LUMIK_MODEL_FLUX>(axis, along, positions[along], sigmas[along], points);
        else
            locate_as<LUMIK_MODEL_HISTOGRAM>(axis, along, positions[along], sigmas[along], points);
    }
}

} // namespace

#endif
