/* lk_f32_to_U8() and its kin: the one rule by which a real becomes a pixel, on CPU and GPU.
 * Integers round half up and saturate, and NaN becomes 0. */
#ifndef LK_OPS_PIXELS_ROUND_H
#define LK_OPS_PIXELS_ROUND_H

#include "core/types.h"

/* Adding 0.5 would carry the last value below a half over to 1; adding that value itself still
 * carries a half, by rounding. */
#define LK_ROUND_UNSIGNED(function, type, real, whole, highest, nearly_half)                       \
    LK_INLINE type function(real value) {                                                          \
        value = value > 0 ? value : 0;                                                             \
        value = value < (real)(highest) ? value : (real)(highest);                                 \
        return (type)(whole)(value + (nearly_half));                                               \
    }

#define LK_ROUND_SIGNED(function, type, real, lowest, highest)                                     \
    LK_INLINE type function(real value) {                                                          \
        value = value == value ? value : 0;                                                        \
        value = value > (real)(lowest) ? value : (real)(lowest);                                   \
        value = value < (real)(highest) ? value : (real)(highest);                                 \
        const int32_t whole = (int32_t)value;                                                      \
        const real rest = value - (real)whole;                                                     \
        return (type)(whole + (rest >= (real)0.5) - (rest < (real) - 0.5));                        \
    }

LK_ROUND_UNSIGNED(lk_f64_to_U8, uint8_t, double, int32_t, UINT8_MAX, 0.49999999999999994)
LK_ROUND_UNSIGNED(lk_f64_to_U16, uint16_t, double, int32_t, UINT16_MAX, 0.49999999999999994)
LK_ROUND_UNSIGNED(lk_f64_to_U32, uint32_t, double, uint32_t, UINT32_MAX, 0.49999999999999994)
LK_ROUND_SIGNED(lk_f64_to_I8, int8_t, double, INT8_MIN, INT8_MAX)
LK_ROUND_SIGNED(lk_f64_to_I16, int16_t, double, INT16_MIN, INT16_MAX)
LK_ROUND_SIGNED(lk_f64_to_I32, int32_t, double, INT32_MIN, INT32_MAX)

LK_ROUND_UNSIGNED(lk_f32_to_U8, uint8_t, float, int32_t, UINT8_MAX, 0.49999997f)
LK_ROUND_UNSIGNED(lk_f32_to_U16, uint16_t, float, int32_t, UINT16_MAX, 0.49999997f)
LK_ROUND_SIGNED(lk_f32_to_I8, int8_t, float, INT8_MIN, INT8_MAX)
LK_ROUND_SIGNED(lk_f32_to_I16, int16_t, float, INT16_MIN, INT16_MAX)

/* f32 cannot hold the limits of the 32-bit types. */
#define lk_f32_to_U32 lk_f64_to_U32
#define lk_f32_to_I32 lk_f64_to_I32

#define lk_f32_to_F32(value) (value)
#define lk_f32_to_F64(value) ((double)(value))
#define lk_f64_to_F32(value) ((float)(value))
#define lk_f64_to_F64(value) (value)

#endif
