/* Sums the frame's pixels and their squares under a piece without a mask, at each position of a
 * tile. Only exact sums are carried from one position to the next, as a huge float would leave its
 * rounding behind. */
#ifndef LK_OPS_MATCH_BOXES_TMPL_H
#define LK_OPS_MATCH_BOXES_TMPL_H

#include "ops/match/slide_tmpl.h"

/* For each row of positions, over the piece's height. */
typedef word column_sums[LK_MATCH_TILE][AREA_PITCH];

LK_ALWAYS_INLINE uint32_t bits_of_layers(int count) {
    return (uint32_t)((UINT64_C(1) << (32 / LAYERS * count)) - 1);
}

static void sum_down(const slide *given, bool exact, column_sums pixels, column_sums squares) {
    const slide job = *given;
    /* Some layers are whole, and the next may end early. */
    const int rows = job.folded_height, early_rows = LAYERS > 1 ? job.height % rows : 0;
    const uint32_t whole = bits_of_layers(job.height / rows);
    const uint32_t all = bits_of_layers(job.height / rows + (early_rows > 0));
    const box none = {{0}, {0}};
    for (int x = 0; x < job.width + job.columns - 1; x += LANES) {
        box sums = none, left = none;
        for (int y = 0; y < job.rows; y++) {
            const word *top = job.area + y * AREA_PITCH + x;
            if (exact && y) {
                left = add_to_box(left, load(top - AREA_PITCH), all);
                box entering = add_to_box(none, load(top + (rows - 1) * AREA_PITCH), whole);
                if (early_rows)
                    entering = add_to_box(entering, load(top + (early_rows - 1) * AREA_PITCH),
                                          all & ~whole);
                sums = (box){sums.pixels + entering.pixels, sums.squares + entering.squares};
            } else {
                sums = none;
                for (int row = 0; row < rows; row++)
                    sums = add_to_box(sums, load(top + row * AREA_PITCH),
                                      row < early_rows ? all : whole);
            }
            const words sum = sums.pixels - left.pixels;
            store(&pixels[y][x], sum);
            store(&squares[y][x],
                  sums.squares - left.squares + (FRAME_BIAS ? sum * FRAME_BIAS : (words){0}));
        }
    }
}

/* Of each row's first `width` columns. */
static void sum_first(const slide *job, column_sums columns, word *sums) {
    word ones[2 * LANES];
    for (int i = 0; i < 2 * LANES; i++)
        ones[i] = i < LANES;
    const int last = (job->width - 1) / LANES * LANES;
    const words within = load(ones + LANES - (job->width - last));
    for (int first = 0; first < job->rows; first += 4) {
        words totals[MOST_ABREAST];
        LK_UNROLL for (int i = 0; i < 4; i++) {
            const word *row = columns[lk_min(first + i, job->rows - 1)];
            totals[i] = load(row + last) * within;
            for (int x = 0; x < last; x += LANES)
                totals[i] += load(row + x);
        }
        store_totals(sums + first, totals, 4);
    }
}

static void sum_along(const slide *given, bool exact, column_sums columns, tile_sums sums) {
    const slide job = *given;
    if (exact)
        sum_first(&job, columns, sums);
    for (int y = 0; exact && y < job.rows; y++) {
        word sum = sums[y];
        for (int x = 1; x < job.columns; x++)
            sums[x * job.rows + y] = sum += columns[y][x + job.width - 1] - columns[y][x - 1];
    }
    for (int y = 0; !exact && y < job.rows; y++) {
        for (int first = 0; first < job.columns; first += LANES) {
            words along = {0};
            for (int x = 0; x < job.width; x++)
                along += load(&columns[y][first + x]);
            for (int lane = 0; lane < lk_min(LANES, job.columns - first); lane++)
                sums[(first + lane) * job.rows + y] = along[lane];
        }
    }
}

#endif
