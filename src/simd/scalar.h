/* Functions of one float, written so that loops over them vectorise. CUDA code shares them. */
#ifndef LK_SIMD_SCALAR_H
#define LK_SIMD_SCALAR_H

#include <math.h>
#include <string.h>

#include "core/util.h"

/* Added to a float below 2^22, leaves the nearest integer in the lowest bits. */
#define LK_ROUNDER 0x1.8p23f

LK_INLINE uint32_t lk_bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

LK_INLINE float lk_float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

/* a * b + c, fused where the processor can. */
LK_INLINE float lk_fma(float a, float b, float c) {
#if defined(__CUDA_ARCH__) || defined(__FMA__) || defined(__ARM_FEATURE_FMA)
    return fmaf(a, b, c);
#else
    return a * b + c;
#endif
}

/* 2 to the power of x, within 3e-7 of its value and exact at 0. Nonsense beyond |x| = 125. */
LK_INLINE float lk_exp2(float x) {
    float power;
#ifdef __CUDA_ARCH__
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
#else
    const float rounded = x + LK_ROUNDER, fraction = x - (rounded - LK_ROUNDER);
    power = lk_fma(1.32647424e-3f, fraction, 9.67151765e-3f);
    power = lk_fma(power, fraction, 5.55073358e-2f);
    power = lk_fma(power, fraction, 0.240222424f);
    power = lk_fma(power, fraction, 0.693147004f);
    power = lk_fma(power, fraction, 1);
    power = lk_float_of(lk_bits_of(power) + (lk_bits_of(rounded) << 23));
#endif
    return power;
}

/* Within 2e-7, for angles of up to some thousands. */
LK_INLINE void lk_sincos(float angle, float *sine, float *cosine) {
    const float rounded = lk_fma(angle, 0.318309886f, LK_ROUNDER), halves = rounded - LK_ROUNDER;
    /* Pi in parts, of which the first two multiply exactly. */
    float rest = lk_fma(halves, -3.140625f, angle);
    rest = lk_fma(halves, -9.67502594e-4f, rest);
    rest = lk_fma(halves, -1.50995799e-7f, rest);
    const float square = rest * rest;
    float odd = lk_fma(2.59986195e-6f, square, -1.98065285e-4f);
    odd = lk_fma(lk_fma(odd, square, 8.3330161e-3f), square, -0.16666657f);
    float even = lk_fma(2.31924022e-5f, square, -1.38558449e-3f);
    even = lk_fma(lk_fma(even, square, 4.16639794e-2f), square, -0.49999932f);
    const uint32_t sign = lk_bits_of(rounded) << 31;
    *sine = lk_float_of(lk_bits_of(lk_fma(odd, square * rest, rest)) ^ sign);
    *cosine = lk_float_of(lk_bits_of(lk_fma(even, square, 1)) ^ sign);
}

#endif
