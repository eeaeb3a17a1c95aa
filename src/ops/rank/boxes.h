/* The medians of a small box, wholly in registers. It is the method of program.c for two rows of
 * output at a time, where each sorted row of the box, and each merged pair, serves all that cover
 * it. */
#ifndef LK_OPS_RANK_BOXES_H
#define LK_OPS_RANK_BOXES_H

#include "ops/rank/networks.h"

enum { MOST_ACROSS = 9, MOST_SIDE = 7, MOST_BOX_ROWS = 8 };

/* `core` holds all but one row of a box, and `row` the rest. */
LK_GENERIC(word) word median_of_two(const word *core, const word *row, int across, int side) {
    const int rank = across * side / 2;
    word median = core[rank];
    LK_WHOLLY
    for (int i = 0; i < across; i++)
        median = lesser(median, greater(core[rank - 1 - i], row[i]));
    return median;
}

/* Emits an even number of rows, and returns the least key that it has read. */
LK_OF_SOURCE word box_medians(const source *from, int depth, int side, int rows) {
    const int across = depth * side;
    word sorted[MOST_BOX_ROWS + MOST_SIDE - 1][MOST_ACROSS];
    word pairs[(MOST_BOX_ROWS + MOST_SIDE) / 2][2 * MOST_ACROSS];
    word least = fetch(from, 0, 0, 0);
    LK_WHOLLY
    for (int y = 0; y < rows + side - 1; y++) {
        LK_WHOLLY
        for (int i = 0; i < across; i++)
            sorted[y][i] = fetch(from, i / side, y, i % side);
        sort_held(sorted[y], across);
        least = lesser(least, sorted[y][0]);
        if (y % 2 == 0 && y > 0) {
            LK_WHOLLY
            for (int i = 0; i < 2 * across; i++)
                pairs[y / 2 - 1][i] = sorted[y - 1 + i / across][i % across];
            merge_held(pairs[y / 2 - 1], across, across);
        }
        const int top = y - side;
        if (y % 2 == 0 || top < 0)
            continue;
        word core[MOST_SIDE * MOST_SIDE];
        LK_WHOLLY
        for (int i = 0; i < across * (side - 1); i++)
            core[i] = pairs[top / 2 + i / (2 * across)][i % (2 * across)];
        LK_WHOLLY
        for (int merged = 1; merged < side / 2; merged++)
            merge_held(core, merged * 2 * across, 2 * across);
        emit(from, top, median_of_two(core, sorted[top], across, side));
        emit(from, top + 1, median_of_two(core, sorted[y], across, side));
    }
    return least;
}

#endif
