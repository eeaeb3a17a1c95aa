/* Sums the frame's pixels and their squares under a piece without a mask, at each position of a
 * tile. Only exact sums are carried from one position to the next, as a huge float would leave its
 * rounding behind. */
#ifndef LK_OPS_MATCH_BOXES_TMPL_H
#define LK_OPS_MATCH_BOXES_TMPL_H

#include "ops/match/slide_tmpl.h"

#define ROWS_AT_ONCE 4

/* For each row of positions, over the piece's height. */
typedef word column_sums[LK_MATCH_TILE][AREA_PITCH];

LK_ALWAYS_INLINE uint32_t bits_of_layers(int count) {
    return (uint32_t)((UINT64_C(1) << (32 / LAYERS * count)) - 1);
}

LK_ALWAYS_INLINE box add_boxes(box a, box b) {
    return (box){a.pixels + b.pixels, a.squares + b.squares};
}

/* Without subtracting: the rows from a cut upwards, and those from the cut downwards. */
static void sum_floats_down(const slide *given, column_sums pixels, column_sums squares) {
    const slide job = *given;
    const box none = {{0}, {0}};
    for (int x = 0; x < job.width + job.columns - 1; x += LANES) {
        const word *column = job.area + x;
        for (int first = 0; first < job.rows; first += job.height) {
            const int cut = first + job.height, end = (int)lk_min(cut, job.rows);
            box above = none, below = none;
            for (int y = cut - 1; y >= first; y--) {
                above = add_to_box(above, load(column + y * AREA_PITCH), 0);
                if (y < end) {
                    store(&pixels[y][x], above.pixels);
                    store(&squares[y][x], above.squares);
                }
            }
            for (int y = first + 1; y < end; y++) {
                below = add_to_box(below, load(column + (y + job.height - 1) * AREA_PITCH), 0);
                store(&pixels[y][x], load(&pixels[y][x]) + below.pixels);
                store(&squares[y][x], load(&squares[y][x]) + below.squares);
            }
        }
    }
}

static void sum_integers_down(const slide *given, column_sums pixels, column_sums squares) {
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
            if (y) {
                left = add_to_box(left, load(top - AREA_PITCH), all);
                box entering = add_to_box(none, load(top + (rows - 1) * AREA_PITCH), whole);
                if (early_rows)
                    entering = add_to_box(entering, load(top + (early_rows - 1) * AREA_PITCH),
                                          all & ~whole);
                sums = add_boxes(sums, entering);
            } else {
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

static void sum_down(const slide *job, bool exact, column_sums pixels, column_sums squares) {
    (exact ? sum_integers_down : sum_floats_down)(job, pixels, squares);
}

/* Of each row's first `width` columns. */
static void sum_first(const slide *job, column_sums columns, word *sums) {
    word ones[2 * LANES];
    for (int i = 0; i < 2 * LANES; i++)
        ones[i] = i < LANES;
    const int last = (job->width - 1) / LANES * LANES;
    const words within = load(ones + LANES - (job->width - last));
    for (int first = 0; first < job->rows; first += ROWS_AT_ONCE) {
        words totals[MOST_ABREAST];
        LK_UNROLL for (int i = 0; i < ROWS_AT_ONCE; i++) {
            const word *row = columns[lk_min(first + i, job->rows - 1)];
            totals[i] = load(row + last) * within;
            for (int x = 0; x < last; x += LANES)
                totals[i] += load(row + x);
        }
        store_totals(sums + first, totals, ROWS_AT_ONCE);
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
    /* Several rows at a time, as each sum waits for the one before. */
    for (int top = 0; !exact && top < job.rows; top += ROWS_AT_ONCE) {
        for (int first = 0; first < job.columns; first += LANES) {
            words along[ROWS_AT_ONCE] = {0};
            for (int x = 0; x < job.width; x++) {
                LK_UNROLL for (int i = 0; i < ROWS_AT_ONCE; i++) along[i] +=
                    load(&columns[lk_min(top + i, job.rows - 1)][first + x]);
            }
            for (int lane = 0; lane < lk_min(LANES, job.columns - first); lane++)
                for (int i = 0; i < lk_min(ROWS_AT_ONCE, job.rows - top); i++)
                    sums[(first + lane) * job.rows + top + i] = along[i][lane];
        }
    }
}

#endif
