/* Slides a staged piece of a template over a tile of positions. */
#ifndef LK_OPS_MATCH_SLIDE_TMPL_H
#define LK_OPS_MATCH_SLIDE_TMPL_H

#include "ops/match/lanes_tmpl.h"

/* Positions below one another at a time. Each takes a register for its sum, and one for a row. */
#define FEW_ABREAST 6
#define MOST_ABREAST (LK_REGISTERS == 32 ? 12 : FEW_ABREAST)

/* Column after column, with room for whole vectors past the last. */
typedef word tile_sums[(LK_MATCH_TILE + 1) * LK_MATCH_TILE];

typedef struct slide {
    const word *area;             /* rows of AREA_PITCH */
    const word *values, *weights; /* rows of PIECE_WIDTH, with zeros up to a whole vector */
    int height, width;            /* of the piece, in pixels */
    int folded_height;            /* in words */
    int rows, columns;            /* of the tile */
} slide;

/* Leaves the total of each vector in `to`, and overwrites up to a vector beyond. */
LK_ALWAYS_INLINE void store_totals(word *to, words *sums, int count) {
    LK_UNROLL for (int level = 0; level < __builtin_ctz(LANES); level++) {
        const int left = (count + (1 << level) - 1) >> level;
        LK_UNROLL for (int i = 0; i < MOST_ABREAST; i += 2) {
            if (i < left)
                sums[i / 2] = add_pairs(sums[i], sums[i + 1 < left ? i + 1 : i]);
        }
    }
    LK_UNROLL for (int i = 0; i * LANES < count; i++) store(to + i * LANES, sums[i]);
}

/* Goes down strips one vector wide. A row of the frame is loaded once, and meets a row of the
 * template for each of the `count` positions. */
LK_ALWAYS_INLINE void slide_down(const slide *job, const word *area, word *to, int count,
                                 term kind) {
    words sums[MOST_ABREAST];
    LK_UNROLL for (int i = 0; i < count; i++) sums[i] = (words){0};
    for (int x = 0; x < job->width; x += LANES) {
        words pixels[MOST_ABREAST];
        LK_UNROLL for (int i = 0; i < count - 1; i++) pixels[i] = load(area + i * AREA_PITCH + x);
        const word *next = area + (count - 1) * AREA_PITCH + x;
        const word *values = job->values + x, *weights = job->weights + x;
        /* The rows take the registers in turn, so that none is moved. */
        for (int left = job->folded_height; left > 0; left -= count) {
            LK_UNROLL for (int turn = 0; turn < count; turn++) {
                if (turn == left)
                    goto next_strip;
                words row = load(values + turn * PIECE_WIDTH);
                const words row_weights =
                    kind == PRODUCTS ? row : load(weights + turn * PIECE_WIDTH);
                pixels[(turn + count - 1) % count] = load(next + turn * AREA_PITCH);
                LK_IN_REGISTER(row);
                LK_IN_REGISTER(pixels[(turn + count - 1) % count]);
                LK_UNROLL for (int i = 0; i < count; i++) {
                    sums[i] = add_term(sums[i], pixels[(turn + i) % count], row, row_weights, kind);
                    LK_IN_REGISTER(sums[i]);
                }
            }
            next += count * AREA_PITCH;
            values += count * PIECE_WIDTH;
            weights += count * PIECE_WIDTH;
        }
    next_strip:;
    }
    store_totals(to, sums, count);
}

typedef void (*slider)(const slide *job, const word *area, word *to);

#define SLIDER(kind, count)                                                                        \
    static void slide_##kind##_##count(const slide *job, const word *area, word *to) {             \
        slide_down(job, area, to, count, kind);                                                    \
    }
#define ENTRY(kind, count) slide_##kind##_##count,

/* Terms of several instructions need fewer positions to keep a core busy. */
#define FOR_FEW(X, kind) X(kind, 1) X(kind, 2) X(kind, 3) X(kind, 4) X(kind, 5) X(kind, 6)
#if MOST_ABREAST == FEW_ABREAST
#define FOR_MOST FOR_FEW
#else
#define FOR_MOST(X, kind)                                                                          \
    FOR_FEW(X, kind) X(kind, 7) X(kind, 8) X(kind, 9) X(kind, 10) X(kind, 11) X(kind, 12)
#endif

FOR_MOST(SLIDER, PRODUCTS)
#if LK_BITS > 8
FOR_FEW(SLIDER, SQUARED_DIFFERENCES)
FOR_FEW(SLIDER, ABSOLUTE_DIFFERENCES)
#endif

static const slider sliders[ABSOLUTE_DIFFERENCES + 1][MOST_ABREAST] = {
    [PRODUCTS] = {FOR_MOST(ENTRY, PRODUCTS)},
#if LK_BITS > 8
    [SQUARED_DIFFERENCES] = {FOR_FEW(ENTRY, SQUARED_DIFFERENCES)},
    [ABSOLUTE_DIFFERENCES] = {FOR_FEW(ENTRY, ABSOLUTE_DIFFERENCES)},
#endif
};

static void slide_piece(const slide *job, term kind, tile_sums sums) {
    const int parts = (int)lk_divide_up(job->rows, kind == PRODUCTS ? MOST_ABREAST : FEW_ABREAST);
    const int fewest = job->rows / parts, longer_parts = job->rows % parts;
    for (int x = 0; x < job->columns; x++) {
        for (int part = 0, y = 0; part < parts; part++) {
            const int count = fewest + (part < longer_parts);
            sliders[kind][count - 1](job, job->area + y * AREA_PITCH + x, sums + x * job->rows + y);
            y += count;
        }
    }
}

#endif
