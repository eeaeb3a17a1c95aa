/* Settles tile after tile on the CPU.
 *
 * A tile has 64 rows, each one cache line long: all in one plane, or 8 in each of 8. A set of its
 * rows is a word, with bit 8z + y for a row. Only rows that something has woken are computed, so a
 * front as thin as a corridor costs no more than its length. */
#ifndef LK_OPS_SOLVER_SETTLE_CPU_H
#define LK_OPS_SOLVER_SETTLE_CPU_H

#include "ops/solver/problem.h"

#define LK_TILE_ROWS 64

/* Work for a neighbouring tile. Lower keys go first; their lowest bits do not count. */
typedef struct lk_wake {
    int8_t toward[LK_AXES];
    uint64_t rows, key;
} lk_wake;

typedef struct lk_visit {
    int64_t tile, corner[LK_AXES];
    uint64_t due, present; /* the rows to start with, and those within the image */
    bool *is_start;        /* whether it was due at first. The settler may clear that. */
    /* A settler may put off rows whose work lies far beyond the visit's key, as nearer work would
     * undo it. The key is LK_NONE where it may not: in sweeps, and once such rows have their turn.
     */
    uint64_t key, late_rows, late_key;
    int wake_count;
    lk_wake wakes[26];
} lk_visit;

typedef void (*lk_settle)(const void *plan, lk_visit *visit);

typedef struct lk_box {
    lk_span along[LK_AXES];
} lk_box;

typedef struct lk_settler {
    lk_settle settle;
    const void *plan;
    const lk_stack *volume; /* whose tiles are deep if it has several planes */
    bool diagonals;         /* whether a tile reads those that share only an edge or a corner */
    bool sweeps;            /* the order of tiles, which is otherwise by their keys */
    double cost;            /* rough nanoseconds a visit */
    int64_t cap;
    /* The boxes of pixels that are due at first; NULL for all. */
    lk_box (*start)(const void *plan, int64_t index);
    int64_t start_count;
} lk_settler;

/* Tiles that touch never work at once, and their order does not depend
 * on the threads. */
lumik_status lk_settle_on_cpu(const lk_problem *problem, const lk_settler *settler,
                              lk_outcome *outcome);

/* The rest is for settlers, where `deep` and `axis` are constants. */

/* The rows that are first (side -1) or last (1) along z or y. */
LK_ALWAYS_INLINE uint64_t lk_rows_at_side(bool deep, int axis, int side) {
    const uint64_t first = axis == LK_Z ? 0xff : deep ? 0x0101010101010101 : 1;
    return side < 0 ? first : first << (axis == LK_Z ? 56 : deep ? 7 : 63);
}

/* The rows one step toward that side, in the same tile. */
LK_ALWAYS_INLINE uint64_t lk_rows_beside(uint64_t rows, bool deep, int axis, int side) {
    const int shift = axis == LK_Z ? 8 : 1;
    rows &= ~lk_rows_at_side(deep, axis, side);
    return side < 0 ? rows >> shift : rows << shift;
}

/* Those that such a step reaches in the next tile. */
LK_ALWAYS_INLINE uint64_t lk_rows_beyond(uint64_t rows, bool deep, int axis, int side) {
    const int shift = axis == LK_Z ? 56 : deep ? 7 : 63;
    rows &= lk_rows_at_side(deep, axis, side);
    return side < 0 ? rows << shift : rows >> shift;
}

/* Every other row, as on a chessboard. They do not wait for each other's results. */
LK_ALWAYS_INLINE uint64_t lk_alternate_rows(bool deep) {
    return deep ? 0xaa55aa55aa55aa55 : 0x5555555555555555;
}

LK_ALWAYS_INLINE int64_t lk_row_offset(const lk_stack *volume, bool deep, int row) {
    return deep ? (row >> 3) * volume->plane_stride + (row & 7) * volume->row_stride
                : row * volume->row_stride;
}

LK_ALWAYS_INLINE void lk_wake_face(lk_visit *visit, int axis, int side, uint64_t rows,
                                   uint64_t key) {
    lk_wake *wake = &visit->wakes[visit->wake_count++];
    *wake = (lk_wake){.rows = rows, .key = key};
    wake->toward[axis] = (int8_t)side;
}

#endif
