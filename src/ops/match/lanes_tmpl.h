/* How share_tmpl.c holds pixels, and its arithmetic on them. With LK_BITS 16 they are u8 in 16-bit
 * lanes, which multiply in pairs into 32-bit sums. With 64 they are any pixels as doubles. Either
 * way, the sums of integers over one piece of a template are exact. */
#ifndef LK_OPS_MATCH_LANES_TMPL_H
#define LK_OPS_MATCH_LANES_TMPL_H

#include "ops/match/kernels.h"
#include "simd/simd.h"

/* What is summed over a template. The last two also take its weights, which are 0 or 1. */
typedef enum term { PRODUCTS, SQUARED_DIFFERENCES, ABSOLUTE_DIFFERENCES } term;

#if LK_BITS == 16

typedef int16_t element;
typedef int32_t subtotal;
typedef lk_vi16 elements;
typedef lk_vi32 subtotals;

/* A piece and the frame under it stay in the first-level cache. */
#define PIECE_WIDTH 128
#define PIECE_HEIGHT 48
/* Room for a piece and a tile, in an odd number of cache lines, which spreads a column over the
 * cache. */
#define AREA_PITCH 160

LK_ALWAYS_INLINE subtotals add_term(subtotals sums, elements pixels, elements values,
                                    elements weights, term kind) {
    if (kind == PRODUCTS)
        return sums + lk_dot_pairs(pixels, values);
    const elements differences = (pixels - values) & -weights;
    return sums + (kind == SQUARED_DIFFERENCES
                       ? lk_dot_pairs(differences, differences)
                       : lk_dot_pairs(lk_magnitude_i16(pixels - values), weights));
}

LK_ALWAYS_INLINE subtotals add_pairs(subtotals a, subtotals b) {
    return lk_add_pairs_i32(a, b);
}

LK_ALWAYS_INLINE subtotals load_as_sums(const element *from) {
    return lk_widen_i16(from);
}

/* The upper half of each lane is 0. */
LK_ALWAYS_INLINE subtotals square(subtotals pixels) {
    return lk_dot_pairs((elements)pixels, (elements)pixels);
}

#else

typedef double element;
typedef double subtotal;
typedef lk_vf64 elements;
typedef lk_vf64 subtotals;

#define PIECE_WIDTH 32
#define PIECE_HEIGHT 32
#define AREA_PITCH 72

LK_ALWAYS_INLINE subtotals add_term(subtotals sums, elements pixels, elements values,
                                    elements weights, term kind) {
    if (kind == PRODUCTS)
        return lk_fma_f64(pixels, values, sums);
    const elements differences = lk_fma_f64(pixels, weights, -values);
    return kind == SQUARED_DIFFERENCES ? lk_fma_f64(differences, differences, sums)
                                       : sums + (elements)((lk_vi64)differences & INT64_MAX);
}

LK_ALWAYS_INLINE subtotals add_pairs(subtotals a, subtotals b) {
    return lk_add_pairs_f64(a, b);
}

LK_ALWAYS_INLINE subtotals load_as_sums(const element *from) {
    return (subtotals)lk_load(from);
}

LK_ALWAYS_INLINE subtotals square(subtotals pixels) {
    return pixels * pixels;
}

#endif

#define LANES ((int)(LK_VECTOR_BYTES / sizeof(element)))
#define SUM_LANES ((int)(LK_VECTOR_BYTES / sizeof(subtotal)))

#endif
