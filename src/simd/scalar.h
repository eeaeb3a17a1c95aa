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

#endif
