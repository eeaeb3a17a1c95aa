/* Between pixels and keys, for an unsigned type `key` of their size. Shared by C and CUDA code. */
#ifndef LK_OPS_RECONSTRUCT_KEYS_H
#define LK_OPS_RECONSTRUCT_KEYS_H

#include "core/types.h"

#define LK_TOP_BIT(key) ((key)((key)1 << (8 * sizeof(key) - 1)))

LK_GENERIC(key) key lk_in_order(key bits, bool is_float) {
    return is_float && sizeof(key) >= 4 && (bits & LK_TOP_BIT(key)) ? bits ^ (LK_TOP_BIT(key) - 1)
                                                                    : bits;
}

/* -0 counts as 0. */
LK_GENERIC(key) key lk_key_of(key pixel, key flip, bool is_float) {
    return lk_in_order((key)(is_float && pixel == LK_TOP_BIT(key) ? 0 : pixel), is_float) ^ flip;
}

LK_GENERIC(key) key lk_pixel_of_key(key value, key flip, bool is_float) {
    return lk_in_order((key)(value ^ flip), is_float);
}

/* For the bits of an f32 or f64. An infinity stays as it is. */
LK_GENERIC(key) key lk_add_to_float(key bits, double amount) {
    lk_pixel pixel = {bits};
    if (sizeof(key) == 4)
        pixel.f32 = (float)(pixel.f32 + amount);
    else
        pixel.f64 += amount;
    return (key)pixel.bits;
}

/* The marker's key for h-maxima or h-minima. `whole_h` is no more than a key holds. */
LK_GENERIC(key)
key lk_key_below(key pixel, key flip, bool is_float, double signed_h, key whole_h) {
    if (is_float && sizeof(key) >= 4)
        return lk_key_of(lk_add_to_float(pixel, signed_h), flip, true);
    const key top = pixel ^ flip;
    return (top > whole_h ? top : whole_h) - whole_h;
}

#endif
