/* Vectors of the float type that has LK_BITS. */
#ifndef LK_OPS_SOLVER_REALS_TMPL_H
#define LK_OPS_SOLVER_REALS_TMPL_H

#include <float.h>

#include "simd/simd.h"

#if LK_BITS == 32
typedef float real;
#define REAL_EPSILON FLT_EPSILON
#else
typedef double real;
#define REAL_EPSILON DBL_EPSILON
#endif

typedef LK_PASTE(lk_vf, LK_BITS) reals;
typedef LK_PASTE(lk_vi, LK_BITS) truths; /* what comparing them gives */

#define LANES (LK_VECTOR_BYTES / (int)sizeof(real))

#define lesser LK_PASTE(lk_min_f, LK_BITS)
#define greater LK_PASTE(lk_max_f, LK_BITS)
#define root LK_PASTE(lk_sqrt_f, LK_BITS)
#define signs LK_PASTE(lk_signs_, LK_BITS)

LK_ALWAYS_INLINE reals load(const void *from) {
    return (reals)lk_load(from);
}

LK_ALWAYS_INLINE void store(void *to, reals values) {
    lk_store(to, (lk_vu8)values);
}

LK_ALWAYS_INLINE reals splat(real value) {
    return value - (reals){0};
}

LK_ALWAYS_INLINE reals choose(truths condition, reals a, reals b) {
    return (reals)((condition & (truths)a) | (~condition & (truths)b));
}

LK_ALWAYS_INLINE reals magnitude(reals values) {
    return (reals)((truths)values & ~(truths)splat((real)-0.0));
}

#endif
