/* Facts about the pixel types, for C and CUDA code. */
#ifndef LK_CORE_TYPES_H
#define LK_CORE_TYPES_H

#include <lumik/view.h>

#include "core/util.h"

#define LK_TYPE_END (LUMIK_F64 + 1)

/* X(name, C type, lowest, highest) */
#define LK_FOR_INTEGER_TYPES(X)                                                                    \
    X(U8, uint8_t, 0, UINT8_MAX)                                                                   \
    X(I8, int8_t, INT8_MIN, INT8_MAX)                                                              \
    X(U16, uint16_t, 0, UINT16_MAX)                                                                \
    X(I16, int16_t, INT16_MIN, INT16_MAX)                                                          \
    X(U32, uint32_t, 0, UINT32_MAX)                                                                \
    X(I32, int32_t, INT32_MIN, INT32_MAX)

#define LK_FOR_TYPES(X)                                                                            \
    LK_FOR_INTEGER_TYPES(X)                                                                        \
    X(F32, float, -INFINITY, INFINITY)                                                             \
    X(F64, double, -INFINITY, INFINITY)

LK_INLINE int64_t lk_size_of(lumik_type type) {
    return type <= LUMIK_I8 ? 1 : type <= LUMIK_I16 ? 2 : type <= LUMIK_F32 ? 4 : 8;
}

LK_INLINE bool lk_is_float(lumik_type type) {
    return type >= LUMIK_F32;
}

LK_INLINE bool lk_is_unsigned(lumik_type type) {
    return type == LUMIK_U8 || type == LUMIK_U16 || type == LUMIK_U32;
}

/* Whether f32 holds every value of the type. */
LK_INLINE bool lk_fits_f32(lumik_type type) {
    return type <= LUMIK_I16 || type == LUMIK_F32;
}

/* The narrower float type that holds every value of both types. */
LK_INLINE lumik_type lk_real_type(lumik_type a, lumik_type b) {
    return lk_fits_f32(a) && lk_fits_f32(b) ? LUMIK_F32 : LUMIK_F64;
}

/* One pixel of any type, from its first byte on. */
typedef union lk_pixel {
    uint64_t bits;
    float f32;
    double f64;
} lk_pixel;

#endif
