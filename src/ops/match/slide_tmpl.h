/* Slides a staged piece of a template over a tile of positions. */
#ifndef LK_OPS_MATCH_SLIDE_TMPL_H
#define LK_OPS_MATCH_SLIDE_TMPL_H

#include "ops/match/lanes_tmpl.h"

/* Positions below one another at a time. Each takes a register for its sum, and one for a row. */
#define MOST_ABREAST (LK_REGISTERS == 32 ? 12 : 6)

/* Column after column, with room for a whole vector past the last. */
typedef word tile_sums[LK_MATCH_TILE][LK_MATCH_TILE + 16];

typedef struct slide {
    const word *area;             /* rows of AREA_PITCH */
    const word *values, *weights; /* rows of PIECE_WIDTH, with zeros up to a whole vector */
    int height, width;            /* of the piece, in pixels */
    int folded_height;            /* in words */
    int rows, columns;            /* of the tile */
} slide;

/* Leaves the total of each vector in `to`, and overwrites up to a vector beyond. */
LK_ALWAYS_INLINE void store_totals(word *to, words *sums, int count) {
    LK_UNROLL for (int lanes = 1; lanes < LANES; lanes *= 2) {
        const int left = (count + lanes - 1) / lanes;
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
        words pixels[MOST_ABREAST + 1];
        LK_UNROLL for (int i = 1; i < count; i++) pixels[i] = load(area + (i - 1) * AREA_PITCH + x);
        const word *next = area + (count - 1) * AREA_PITCH + x, *weights = job->weights + x;
        const word *values = job->values + x, *end = values + job->folded_height * PIECE_WIDTH;
        _Pragma("GCC unroll 4") for (; values < end; values += PIECE_WIDTH) {
            const words row = load(values), row_weights = kind == PRODUCTS ? row : load(weights);
            pixels[count] = load(next);
            LK_UNROLL for (int i = 0; i < count; i++) {
                pixels[i] = pixels[i + 1];
                sums[i] = add_term(sums[i], pixels[i], row, row_weights, kind);
                LK_IN_REGISTER(sums[i]);
            }
            next += AREA_PITCH;
            weights += PIECE_WIDTH;
        }
    }
    store_totals(to, sums, count);
}

LK_ALWAYS_INLINE void slide_as(const slide *given, tile_sums sums, term kind) {
    const slide job = *given;
    const int parts = (int)lk_divide_up(job.rows, MOST_ABREAST);
    for (int part = 0, y = 0; part < parts; part++) {
        const int count = (job.rows - y) / (parts - part);
        LK_UNROLL for (int fixed = 1; fixed <= MOST_ABREAST; fixed++) {
            if (count != fixed)
                continue;
            for (int x = 0; x < job.columns; x++)
                slide_down(&job, job.area + y * AREA_PITCH + x, &sums[x][y], fixed, kind);
        }
        y += count;
    }
}

static __attribute__((noinline)) void slide_piece(const slide *job, term kind, tile_sums sums) {
    if (LK_BITS == 8 || kind == PRODUCTS)
        slide_as(job, sums, PRODUCTS);
    else if (kind == SQUARED_DIFFERENCES)
        slide_as(job, sums, SQUARED_DIFFERENCES);
    else
        slide_as(job, sums, ABSOLUTE_DIFFERENCES);
}

#endif
