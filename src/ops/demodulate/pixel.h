/* The arithmetic of one pixel, shared by C and CUDA code. */
#ifndef LK_OPS_DEMODULATE_PIXEL_H
#define LK_OPS_DEMODULATE_PIXEL_H

#include <float.h>

#include <lumik/demodulate.h>

#include "core/types.h"
#include "simd/scalar.h"

#define LK_QUANTITIES LUMIK_QUANTITY_VALID
#define LK_OUTPUT_PLANE(quantity) ((quantity) - 1)

typedef enum lk_map {
    LK_DARK,
    LK_MASK,
    LK_REFERENCE_PHASE,
    LK_REFERENCE_MODULATION,
    LK_MAPS
} lk_map;

/* The types whose three or four equal steps need no weights. */
#define LK_HAS_DIFFERENCE_KERNEL(type)                                                             \
    ((type) == LUMIK_U8 || (type) == LUMIK_U16 || (type) == LUMIK_I16 || (type) == LUMIK_F32)

#define LK_EXPONENT_BITS 0x7f800000
#define LK_PI 3.14159265358979323846

/* In the first quadrant, the phase is pi/4 + asin(t / sqrt(2)), where t = (y - x) / amplitude. So
 * one odd polynomial in t gives it, within 6e-7, with no branch. The terms, from the highest power
 * down, add up to LK_EIGHTH_TURN exactly. That is just below pi/4, so that phases on the real axis
 * are 0 or the last float below pi. */
#define LK_EIGHTH_TURN 0.785398126f
#define LK_PHASE_TERMS                                                                             \
    {2.51651322e-3f, -2.12324667e-3f, 6.42235111e-3f, 1.24419099e-2f, 5.90382144e-2f, 0.707102358f}

/* A reference's modulation lies between this and its inverse, so that the square of a corrected
 * integer fits a float. */
#define LK_WEAKEST_REFERENCE 1e-6f

/* What a frame's sample adds to the phasor. */
typedef struct lk_weights {
    double real, imaginary;
} lk_weights;

typedef struct lk_pixel_rules {
    /* For three or four equal steps: from two differences of samples, which are exact for
     * integers, to the phasor. They are a - c and b - d, or 2a - b - c and b - c. */
    float matrix[2][2];
    bool turns; /* a convention, sign, offset or reference is in the matrix */
    /* For other steps: a part of the phasor below this share of the largest sample is only the
     * rounding error of its sum, and so 0. */
    double noise;
    /* The mean is the samples' average and these shares of the phasor, as uneven steps see more of
     * one side of the wave. */
    lk_weights bias;
    double share; /* of each sample in their average */
    float dark;
    bool has_saturation;
    float saturation;
    float min_amplitude;
    float metres_per_radian, seconds_per_radian;
} lk_pixel_rules;

typedef struct lk_reading {
    float mean, amplitude, phase, real, imaginary;
} lk_reading;

/* The factor on the phasor that undoes what was measured of a reference. */
LK_INLINE void lk_correction(float phase, float modulation, float *real, float *imaginary) {
    const bool usable =
        (modulation >= LK_WEAKEST_REFERENCE) & (modulation <= 1 / LK_WEAKEST_REFERENCE);
    const float gain = 1 / (usable ? modulation : NAN);
    float sine, cosine;
    lk_sincos(phase, &sine, &cosine);
    *real = gain * cosine;
    *imaginary = -gain * sine;
}

LK_INLINE float lk_over_mean(float value, float mean) {
    const float ratio = value / mean;
    return mean <= 0 ? 0 : ratio;
}

/* Any quantity but the validity. */
LK_INLINE float lk_quantity_of(int quantity, const lk_pixel_rules *rules, lk_reading pixel) {
    switch (quantity) {
    case LUMIK_QUANTITY_MEAN:
        return pixel.mean;
    case LUMIK_QUANTITY_AMPLITUDE:
        return pixel.amplitude;
    case LUMIK_QUANTITY_PHASE:
        return pixel.phase;
    case LUMIK_QUANTITY_MODULATION:
        return lk_over_mean(pixel.amplitude, pixel.mean);
    case LUMIK_QUANTITY_REAL:
        return pixel.real;
    case LUMIK_QUANTITY_IMAGINARY:
        return pixel.imaginary;
    case LUMIK_QUANTITY_G:
        return lk_over_mean(pixel.real, pixel.mean);
    case LUMIK_QUANTITY_S:
        return lk_over_mean(pixel.imaginary, pixel.mean);
    case LUMIK_QUANTITY_DISTANCE:
        return (pixel.phase + (pixel.phase < 0 ? (float)(2 * LK_PI) : 0)) *
               rules->metres_per_radian;
    case LUMIK_QUANTITY_LIFETIME: {
        const float tangent = pixel.imaginary / pixel.real;
        return (pixel.imaginary == 0 ? 0 : tangent) * rules->seconds_per_radian;
    }
    default: {
        const float depth = lk_over_mean(pixel.amplitude, pixel.mean);
        const float loss = (1 - depth) * (1 + depth);
        return sqrtf(loss < 0 ? 0 : loss) / depth * rules->seconds_per_radian;
    }
    }
}

/* Over the pixels of the mask. */
typedef struct lk_sums {
    double mean, amplitude, real, imaginary; /* of the valid ones */
    int64_t valid, saturated, weak;
} lk_sums;

LK_INLINE void lk_add_sums(lk_sums *total, const lk_sums *part) {
    total->mean += part->mean;
    total->amplitude += part->amplitude;
    total->real += part->real;
    total->imaginary += part->imaginary;
    total->valid += part->valid;
    total->saturated += part->saturated;
    total->weak += part->weak;
}

#endif
