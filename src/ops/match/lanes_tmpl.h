/* How share_tmpl.c holds pixels, and its arithmetic on them.
 *
 * With LK_BITS 64 a word is any pixel, as a double. With 16 or 8 it is two or four u8 pixels, which
 * multiply and add up in one instruction. Those lie in one column: a piece of the template is
 * folded into that many layers, so a vector is only as wide as it has words, and wastes little at
 * the rim. In each form, the sums of integers over one piece are exact. */
#ifndef LK_OPS_MATCH_LANES_TMPL_H
#define LK_OPS_MATCH_LANES_TMPL_H

#include "ops/match/kernels.h"
#include "simd/simd.h"

/* What is summed over a template. The last two also take its weights, which are 0 or 1. */
typedef enum term { PRODUCTS, SQUARED_DIFFERENCES, ABSOLUTE_DIFFERENCES } term;

/* A piece and the frame under it should stay in the first-level cache. The area's pitch is an odd
 * number of cache lines, which spreads a column over that cache. */
#if LK_BITS == 64
typedef double word;
typedef lk_vf64 words;
#define LAYERS 1
#define PIECE_WIDTH 32
#define PIECE_ROWS 32
#define AREA_PITCH 72
#else
typedef int32_t word;
typedef lk_vi32 words;
#define LAYERS (32 / LK_BITS)
#define PIECE_WIDTH 128
#define PIECE_ROWS (LAYERS == 4 ? 32 : 24)
#define AREA_PITCH 176
#endif

#define LANES ((int)(LK_VECTOR_BYTES / sizeof(word)))

LK_ALWAYS_INLINE words load(const word *from) {
    return (words)lk_load(from);
}

LK_ALWAYS_INLINE void store(word *to, words values) {
    lk_store(to, (lk_vu8)values);
}

/* Sums of the frame's pixels, and of their squares. */
typedef struct box {
    words pixels, squares;
} box;

#if LK_BITS == 64

#define FRAME_BIAS 0

LK_ALWAYS_INLINE words add_term(words sums, words pixels, words values, words weights, term kind) {
    if (kind == PRODUCTS)
        return lk_fma_f64(pixels, values, sums);
    const words differences = lk_fma_f64(pixels, weights, -values);
    return kind == SQUARED_DIFFERENCES ? lk_fma_f64(differences, differences, sums)
                                       : sums + (words)((lk_vi64)differences & INT64_MAX);
}

LK_ALWAYS_INLINE box add_to_box(box sums, words pixels, uint32_t layers) {
    (void)layers;
    return (box){sums.pixels + pixels, lk_fma_f64(pixels, pixels, sums.squares)};
}

#define add_pairs lk_add_pairs_f64

#elif LK_BITS == 16

#define FRAME_BIAS 0

LK_ALWAYS_INLINE words fold_rows(const char *const *rows, int x) {
    return lk_widen(rows[0], x, LUMIK_U8) | lk_widen(rows[1], x, LUMIK_U8) << 16;
}

/* Unsigned, because lanes that do not count may hold anything, and must wrap. */
LK_ALWAYS_INLINE words add_term(words sums, words pixels, words values, words weights, term kind) {
    const lk_vi16 differences = (lk_vi16)((lk_vu16)pixels - (lk_vu16)values);
    const lk_vi16 masked = differences & (lk_vi16)(-(lk_vu16)weights);
    const words terms = kind == PRODUCTS ? lk_dot_pairs((lk_vi16)pixels, (lk_vi16)values)
                        : kind == SQUARED_DIFFERENCES
                            ? lk_dot_pairs(masked, masked)
                            : lk_dot_pairs(lk_magnitude_i16(differences), (lk_vi16)weights);
    return (words)((lk_vu32)sums + (lk_vu32)terms);
}

/* `layers` has the bits of those that count. */
LK_ALWAYS_INLINE box add_to_box(box sums, words pixels, uint32_t layers) {
    const lk_vi16 kept = (lk_vi16)(pixels & (word)layers);
    return (box){sums.pixels + lk_dot_pairs(kept, (lk_vi16){0} + 1),
                 sums.squares + lk_dot_pairs(kept, kept)};
}

#define add_pairs lk_add_pairs_i32

#else

/* One factor must be signed, so the frame is staged less this. */
#define FRAME_BIAS 128
#define SIGN_BITS ((word)0x80808080)

LK_ALWAYS_INLINE words fold_rows(const char *const *rows, int x) {
    return lk_interleave_bytes(rows[0] + x, rows[1] + x, rows[2] + x, rows[3] + x);
}

/* Only products. */
LK_ALWAYS_INLINE words add_term(words sums, words pixels, words values, words weights, term kind) {
    (void)weights, (void)kind;
    return lk_add_dot_quads(sums, values, pixels);
}

/* The squares still lack FRAME_BIAS times the pixels. */
LK_ALWAYS_INLINE box add_to_box(box sums, words pixels, uint32_t layers) {
    const words kept = (pixels ^ SIGN_BITS) & (word)layers;
    return (box){lk_add_dot_quads(sums.pixels, kept, (words){0} + 0x01010101),
                 lk_add_dot_quads(sums.squares, kept, pixels)};
}

#define add_pairs lk_add_pairs_i32

#endif

#endif
