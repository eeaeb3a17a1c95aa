/* Where a border rule finds the pixels beyond an edge. Shared by C and CUDA code. */
#ifndef LK_OPS_STENCIL_BORDER_H
#define LK_OPS_STENCIL_BORDER_H

#include <lumik/view.h>

#include "core/util.h"

#define LK_OUTSIDE (-1)

LK_INLINE int64_t lk_modulo(int64_t index, int64_t period) {
    /* Windows seldom reach further than one period, and division is slow. */
    if (index < -period || index >= 2 * period)
        index %= period;
    return index < 0 ? index + period : index >= period ? index - period : index;
}

/* The index below `length` that stands in for `index`, or LK_OUTSIDE for the constant. */
LK_INLINE int64_t lk_border_index(lumik_border border, int64_t index, int64_t length) {
    if (index >= 0 && index < length)
        return index;
    if (border == LUMIK_BORDER_CONSTANT)
        return LK_OUTSIDE;
    if (border == LUMIK_BORDER_NEAREST || length == 1)
        return index < 0 ? 0 : length - 1;
    if (border == LUMIK_BORDER_WRAP)
        return lk_modulo(index, length);
    const int64_t repeats_edge = border == LUMIK_BORDER_REFLECT;
    const int64_t period = 2 * (length - 1 + repeats_edge);
    index = lk_modulo(index, period);
    return index < length ? index : period - repeats_edge - index;
}

#endif
