/* Slides a staged piece of a template over a tile of positions. */
#ifndef LK_OPS_MATCH_SLIDE_TMPL_H
#define LK_OPS_MATCH_SLIDE_TMPL_H

#include "ops/match/lanes_tmpl.h"

/* Positions below one another at a time. Each takes a register for its sum, and one for a row. */
#define MOST_ABREAST (LK_REGISTERS == 32 ? 12 : 6)

/* Subtotals lie column after column, with room for a whole vector past the last. */
#define TILE_PITCH (LK_MATCH_TILE + 16)
typedef subtotal tile_sums[LK_MATCH_TILE][TILE_PITCH];

typedef struct slide {
    const element *area;             /* rows of AREA_PITCH */
    const element *values, *weights; /* rows of PIECE_WIDTH, with zeros up to a whole vector */
    int weights_pitch;               /* 0 where all rows have the same */
    int height, width;               /* of the piece */
    int rows, columns;               /* of the tile */
} slide;

LK_ALWAYS_INLINE elements load(const element *from) {
    return (elements)lk_load(from);
}

/* Leaves the total of each vector in `to`, and overwrites up to a vector beyond. */
LK_ALWAYS_INLINE void store_totals(subtotal *to, subtotals *sums, int count) {
    LK_UNROLL for (int lanes = 1; lanes < SUM_LANES; lanes *= 2) {
        const int left = (count + lanes - 1) / lanes;
        LK_UNROLL for (int i = 0; i < MOST_ABREAST; i += 2) {
            if (i < left)
                sums[i / 2] = add_pairs(sums[i], sums[i + 1 < left ? i + 1 : i]);
        }
    }
    LK_UNROLL for (int i = 0; i * SUM_LANES < count; i++)
        lk_store(to + i * SUM_LANES, (lk_vu8)sums[i]);
}

/* Goes down a strip one vector wide. A row of the frame is loaded once, and meets a row of the
 * template for each of the `count` positions. */
LK_ALWAYS_INLINE void slide_down(const slide *job, const element *area, subtotal *to, int count,
                                 term kind) {
    subtotals sums[MOST_ABREAST];
    LK_UNROLL for (int i = 0; i < count; i++) sums[i] = (subtotals){0};
    for (int x = 0; x < job->width; x += LANES) {
        elements pixels[MOST_ABREAST + 1];
        LK_UNROLL for (int i = 1; i < count; i++) pixels[i] = load(area + (i - 1) * AREA_PITCH + x);
        const element *next = area + (count - 1) * AREA_PITCH + x, *weights = job->weights + x;
        const element *values = job->values + x, *end = values + job->height * PIECE_WIDTH;
        _Pragma("GCC unroll 4") for (; values < end; values += PIECE_WIDTH) {
            const elements row = load(values), row_weights = kind == PRODUCTS ? row : load(weights);
            pixels[count] = load(next);
            LK_UNROLL for (int i = 0; i < count; i++) {
                pixels[i] = pixels[i + 1];
                sums[i] = add_term(sums[i], pixels[i], row, row_weights, kind);
                LK_IN_REGISTER(sums[i]);
            }
            next += AREA_PITCH;
            weights += job->weights_pitch;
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
    if (kind == PRODUCTS)
        slide_as(job, sums, PRODUCTS);
    else if (kind == SQUARED_DIFFERENCES)
        slide_as(job, sums, SQUARED_DIFFERENCES);
    else
        slide_as(job, sums, ABSOLUTE_DIFFERENCES);
}

/* Sums of each column of the area, and of its squares, over the piece's rows. */
typedef struct column_sums {
    subtotal pixels[AREA_PITCH], squares[AREA_PITCH];
} column_sums;

#define BOX_STEP 16

static void sum_columns(const element *restrict area, int height, int width,
                        column_sums *restrict sums) {
    for (int first = 0; first < width; first += BOX_STEP) {
        subtotals pixels[BOX_STEP / SUM_LANES] = {0}, squares[BOX_STEP / SUM_LANES] = {0};
        for (int y = 0; y < height; y++) {
            LK_UNROLL for (int i = 0; i < BOX_STEP / SUM_LANES; i++) {
                const subtotals row = load_as_sums(area + y * AREA_PITCH + first + i * SUM_LANES);
                pixels[i] += row;
                squares[i] += square(row);
            }
        }
        memcpy(sums->pixels + first, pixels, sizeof(pixels));
        memcpy(sums->squares + first, squares, sizeof(squares));
    }
}

static void lower_columns(const element *restrict top, int height, int width,
                          column_sums *restrict sums) {
    for (int x = 0; x < width; x += SUM_LANES) {
        const subtotals leaves = load_as_sums(top + x);
        const subtotals enters = load_as_sums(top + height * AREA_PITCH + x);
        lk_store(sums->pixels + x,
                 (lk_vu8)((subtotals)lk_load(sums->pixels + x) + enters - leaves));
        lk_store(sums->squares + x,
                 (lk_vu8)((subtotals)lk_load(sums->squares + x) + square(enters) - square(leaves)));
    }
}

static void sum_along(const subtotal *columns, const slide *job, bool exact, tile_sums sums,
                      int y) {
    subtotal sum = 0;
    for (int x = 0; exact && x < job->width - 1; x++)
        sum += columns[x];
    for (int x = 0; exact && x < job->columns; x++) {
        sums[x][y] = sum += columns[x + job->width - 1];
        sum -= columns[x];
    }
    for (int first = 0; !exact && first < job->columns; first += SUM_LANES) {
        subtotals along = {0};
        for (int x = 0; x < job->width; x++)
            along += (subtotals)lk_load(columns + first + x);
        for (int lane = 0; lane < SUM_LANES; lane++)
            sums[first + lane][y] = along[lane];
    }
}

/* The frame's pixels and squares under a piece without a mask. Only exact sums are carried from one
 * position to the next, as a huge float would leave its rounding behind. */
static void sum_boxes(const slide *job, bool exact, tile_sums pixels, tile_sums squares) {
    const int width = job->width + job->columns - 1;
    column_sums sums;
    for (int y = 0; y < job->rows; y++) {
        if (exact && y)
            lower_columns(job->area + (y - 1) * AREA_PITCH, job->height, width, &sums);
        else
            sum_columns(job->area + y * AREA_PITCH, job->height, width, &sums);
        if (pixels)
            sum_along(sums.pixels, job, exact, pixels, y);
        sum_along(sums.squares, job, exact, squares, y);
    }
}

#endif
