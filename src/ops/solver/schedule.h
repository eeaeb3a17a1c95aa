/* When an iteration stops, and which tiles come next. Shared by C and CUDA code.
 *
 * There are two ways to iterate. To *step* is to compute every tile that can change once, from one
 * volume into another, so all pixels move together. To *settle* is to work on a tile in place until
 * it is stable, which serves where any order leads to the same end. Either way, a tile that changes
 * near an edge wakes the tile beyond, and tiles that nothing wakes cost nothing. */
#ifndef LK_OPS_SOLVER_SCHEDULE_H
#define LK_OPS_SOLVER_SCHEDULE_H

#include <math.h>

#include <lumik/iterate.h>

#include "core/stack.h"

/* The index of no pixel, and the key of no tile. */
#define LK_NONE UINT64_MAX

typedef struct lk_stop {
    int64_t cap;
    double tolerance;
    double rms_pixels; /* how many the mean square is over; 0 for the largest change */
} lk_stop;

/* What a step did. */
typedef struct lk_change {
    double largest, squares;
} lk_change;

typedef struct lk_outcome {
    int64_t iterations;
    double residual;
    bool converged;
    uint64_t first_nan; /* an index in row order */
    bool is_odd;        /* which volume has the result of steps */
} lk_outcome;

/* Whether the residual of the step after `done` steps matters. */
LK_INLINE bool lk_measures(const lk_stop *stop, int64_t done) {
    return stop->tolerance > 0 || done + 1 == stop->cap;
}

LK_INLINE lk_outcome lk_outcome_of_steps(const lk_stop *stop, int64_t done, bool changed,
                                         lk_change change, uint64_t first_nan) {
    const double residual =
        stop->rms_pixels ? sqrt(change.squares / stop->rms_pixels) : change.largest;
    const lk_outcome outcome = {done, residual,
                                !changed || (stop->tolerance > 0 && residual <= stop->tolerance),
                                first_nan, done % 2 == 1};
    return outcome;
}

LK_INLINE bool lk_has_ended(const lk_stop *stop, const lk_outcome *outcome) {
    return outcome->converged || outcome->iterations >= stop->cap || outcome->first_nan != LK_NONE;
}

LK_INLINE lk_outcome lk_outcome_of_settling(int64_t done, bool tiles_left) {
    const lk_outcome outcome = {done, tiles_left ? (double)INFINITY : 0, !tiles_left, LK_NONE,
                                false};
    return outcome;
}

typedef struct lk_span {
    int64_t first, last;
} lk_span;

/* Along one axis, the tiles that read some pixel from `first` to `last`. On an axis that wraps they
 * may lie beyond either end, and are then meant modulo the number of tiles. */
LK_INLINE lk_span lk_tiles_within_reach(int64_t first, int64_t last, int64_t reach, int64_t length,
                                        int tile_shift, bool wraps) {
    const int64_t low = first - reach, high = last + reach, end = length - 1;
    lk_span span = {lk_max(low, 0) >> tile_shift, lk_min(high, end) >> tile_shift};
    if (wraps && low < 0)
        span.first = -2 - (-low >> tile_shift); /* the last tile may be short */
    if (wraps && high > end)
        span.last += 1 + ((high - length) >> tile_shift);
    return span;
}

/* Sweeps take the diagonals of tiles in turn, each from another corner. */
typedef struct lk_sweeps {
    int64_t tiles[LK_AXES];
    int64_t turns;   /* of one sweep */
    int64_t corners; /* a power of two */
} lk_sweeps;

LK_INLINE lk_sweeps lk_sweeps_over(const int64_t tiles[LK_AXES]) {
    const lk_sweeps sweeps = {{tiles[LK_Z], tiles[LK_Y], tiles[LK_X]},
                              tiles[LK_Z] + tiles[LK_Y] + tiles[LK_X],
                              tiles[LK_Z] > 1 ? 8 : 4};
    return sweeps;
}

/* The tile's first turn from `earliest` on, counted through all sweeps. */
LK_INLINE int64_t lk_next_turn(const lk_sweeps *sweeps, const int64_t tile[LK_AXES],
                               int64_t earliest) {
    for (int64_t sweep = earliest / sweeps->turns;; sweep++) {
        const int64_t corner = sweep & (sweeps->corners - 1);
        int64_t turn = sweep * sweeps->turns;
        for (int axis = 0; axis < LK_AXES; axis++)
            turn += corner >> (LK_X - axis) & 1 ? sweeps->tiles[axis] - 1 - tile[axis] : tile[axis];
        if (turn >= earliest)
            return turn;
    }
}

/* The volumes of an iteration that steps. They have one layout, and margins as wide as `reach`. */
typedef struct lk_stepping {
    lk_stack even, odd; /* the state at first, and after a step */
    const char *fields; /* the first pixel of the first of those that are only read */
    int64_t field_spacing;
    int field_count;
    int64_t reach[LK_AXES];
    lumik_border border;
    bool wraps, has_echoes;
    /* For each pixel near the start and the end of an axis, counted from there, a bit for each
     * place in the margins that repeats it.  */
    uint32_t echoes[LK_AXES][2][LUMIK_MAX_RULE_REACH + 1];
    lk_stop stop;
} lk_stepping;

/* Of the arithmetic. The volumes may hold integers. */
LK_INLINE lumik_type lk_real_of(const lk_stepping *stepping) {
    return lk_real_type(stepping->even.type, stepping->even.type);
}

/* Bit 0 stands for a pixel's own place. */
LK_INLINE int64_t lk_place_of_echo(const lk_stepping *stepping, int axis, int bit) {
    const int64_t reach = stepping->reach[axis];
    return bit <= reach ? -bit : lk_side(&stepping->even, axis) + bit - reach - 1;
}

LK_INLINE uint32_t lk_echoes_of(const lk_stepping *stepping, int axis, int64_t at) {
    const int64_t from_end = lk_side(&stepping->even, axis) - 1 - at;
    return at <= LUMIK_MAX_RULE_REACH         ? stepping->echoes[axis][0][at]
           : from_end <= LUMIK_MAX_RULE_REACH ? stepping->echoes[axis][1][from_end]
                                              : 0;
}

/* Whether some of these pixels along an axis may have echoes. */
LK_INLINE bool lk_may_echo(const lk_stepping *stepping, int axis, int64_t first, int64_t count) {
    const int64_t reach = stepping->reach[axis];
    return stepping->has_echoes && reach &&
           (first <= reach || first + count + reach >= lk_side(&stepping->even, axis));
}

#endif
