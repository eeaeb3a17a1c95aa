/* Flat morphology works on keys: unsigned integers of the pixel's size, ordered so that the pixel
 * wanted is the greatest. One kernel a size then erodes and dilates every type, and puts -0 below
 * +0 on every back end. NaN becomes key 0, which loses to all others and turns back into a NaN.
 *
 * key = pixel ^ (the other bits, if it is a negative float) ^ flip */
#ifndef LK_OPS_MORPHOLOGY_KEY_H
#define LK_OPS_MORPHOLOGY_KEY_H

#include "core/types.h"

LK_INLINE uint64_t lk_key_flip(lumik_type type, bool erodes) {
    const uint64_t sign = (uint64_t)1 << (8 * lk_size_of(type) - 1);
    return (lk_is_unsigned(type) ? 0 : sign) ^ (erodes ? sign | (sign - 1) : 0);
}

/* The first step above, which undoes itself. */
LK_INLINE uint32_t lk_order_32(uint32_t bits) {
    return bits ^ ((uint32_t)((int32_t)bits >> 31) >> 1);
}

LK_INLINE uint64_t lk_order_64(uint64_t bits) {
    return bits ^ ((uint64_t)((int64_t)bits >> 63) >> 1);
}

LK_INLINE uint32_t lk_float_key_32(uint32_t bits, uint32_t flip) {
    return (int32_t)(bits & INT32_MAX) > 0x7f800000 ? 0 : lk_order_32(bits) ^ flip;
}

LK_INLINE uint64_t lk_float_key_64(uint64_t bits, uint64_t flip) {
    return (int64_t)(bits & INT64_MAX) > 0x7ff0000000000000 ? 0 : lk_order_64(bits) ^ flip;
}

#endif
