#include "ops/eikonal/kernels.h"

#include "core/strided.h"
#include "ops/solver/commit_tmpl.h"

#include "ops/eikonal/arrival.h"

#define SIZE ((int64_t)sizeof(real))
#define ROW_PIXELS (LK_LINE / SIZE)

/* The plan, as kernels keep it in registers. */
typedef struct medium {
    reals unit, per_unit, limit, lengths[LK_AXES];
    reals horizon; /* later times are put off */
    int64_t strides[LK_AXES], to_speed;
    bool deep, even;
} medium;

LK_ALWAYS_INLINE medium medium_of(const lk_front *front, const char *times, bool deep, bool even) {
    medium result = {
        .unit = splat((real)front->unit),
        .per_unit = splat((real)(1 / front->unit)),
        .limit = splat((real)front->limit),
        .strides = {front->times.plane_stride, front->times.row_stride, SIZE},
        .to_speed = front->speed.data - times,
        .deep = deep,
        .even = even,
    };
    for (int axis = 0; axis < LK_AXES; axis++)
        result.lengths[axis] = splat(even ? 1 : (real)front->lengths[axis]);
    return result;
}

/* The neighbours along x are those of `in_row`. */
LK_ALWAYS_INLINE reals next_time(const medium *in, const char *at, const char *in_row,
                                 reals start) {
    reals time[LK_AXES], length[LK_AXES];
    const int first = !in->deep;
    LK_UNROLL
    for (int axis = first; axis < LK_AXES; axis++) {
        const char *centre = axis == LK_X ? in_row : at;
        time[axis] = lesser(load(centre - in->strides[axis]), load(centre + in->strides[axis]));
        length[axis] = in->lengths[axis];
    }
    const reals speed = magnitude(load(at + in->to_speed));
    const reals arrival =
        lesser(lk_arrival(time + first, length + first, in->unit / speed, speed * in->per_unit,
                          splat(1 + REAL_EPSILON), LK_AXES - first, in->even),
               magnitude(start));
    return choose(arrival > in->limit, splat(INFINITY), arrival);
}

/* Start times are read from the caller's output, which has no padding. */
static void read_starts(const lk_front *front, real *to, int64_t count, int64_t z, int64_t y,
                        int64_t x) {
    const int64_t within = lk_min(count, front->out.width - x);
    lk_move_pixels((char *)to, SIZE, lk_stack_pixel(&front->out, z, y, x), front->out.pixel_stride,
                   within, SIZE);
    for (int64_t i = within; i < count; i++)
        to[i] = INFINITY;
}

/* Returns the rows that have a source. */
static uint64_t read_tile_starts(const lk_front *front, const lk_visit *visit,
                                 real starts[][ROW_PIXELS]) {
    const bool deep = front->times.planes > 1;
    const int64_t *corner = visit->corner;
    uint64_t with_sources = 0;
    for (uint64_t rows = visit->present; rows; rows &= rows - 1) {
        const int row = __builtin_ctzll(rows);
        read_starts(front, starts[row], ROW_PIXELS, corner[LK_Z] + (deep ? row >> 3 : 0),
                    corner[LK_Y] + (deep ? row & 7 : row), corner[LK_X]);
        for (int x = 0; x < ROW_PIXELS; x += LANES)
            with_sources |= (uint64_t)(signs(load(starts[row] + x) < INFINITY) != 0) << row;
    }
    return with_sources;
}

/* For each axis and side, the rows whose change the pixels that way can feel. Along x those are in
 * the next tile, and `own` has the rows that must go again. */
typedef struct felt {
    uint64_t toward[LK_AXES][2], own;
    uint64_t late; /* the rows with a time beyond the horizon */
    reals earliest, earliest_late;
} felt;

/* Times are never negative, so they compare like integers. */
LK_ALWAYS_INLINE uint32_t lanes_before(reals a, reals b) {
    return signs((truths)a - (truths)b);
}

/* Obstacles feel nothing, but finding them pays only where it `saves_waits`. */
LK_ALWAYS_INLINE void update_row(const medium *in, char *times, const char *in_row,
                                 const real *start, int row, bool saves_waits, felt *change) {
    reals after[LK_LINE / LK_VECTOR_BYTES];
    uint32_t lanes[LK_AXES][2] = {0};
    uint32_t risen = 0; /* a lane that rises may come to depend on one that changes with it */
    LK_UNROLL
    for (int i = 0; i < LK_COUNT(after); i++) {
        const char *at = times + i * LK_VECTOR_BYTES;
        const reals before = load(at);
        const reals time = next_time(in, at, in_row + i * LK_VECTOR_BYTES, load(start + i * LANES));
        const truths is_late = (time > in->horizon) & (time != before);
        after[i] = time;
        if (__builtin_expect(signs(is_late), 0)) {
            after[i] = choose(is_late, before, time);
            change->earliest_late =
                lesser(change->earliest_late, choose(is_late, time, splat(INFINITY)));
            change->late |= (uint64_t)1 << row;
        }
        /* A neighbour depends only on earlier times. */
        const reals moved = choose(after[i] != before, lesser(after[i], before), splat(INFINITY));
        change->earliest = lesser(change->earliest, moved);
        risen |= lanes_before(before, after[i]);
        LK_UNROLL
        for (int way = in->deep ? 0 : 2; way < 2 * LK_AXES; way++) {
            const char *beside = at + (way % 2 ? 1 : -1) * in->strides[way / 2];
            const uint32_t open = saves_waits ? signs(load(beside + in->to_speed) > 0) : ~0u;
            lanes[way / 2][way % 2] |= (lanes_before(moved, load(beside)) & open) << i * LANES;
        }
    }
    LK_UNROLL
    for (int i = 0; i < LK_COUNT(after); i++)
        store(times + i * LK_VECTOR_BYTES, after[i]);

    const uint32_t left = lanes[LK_X][0], right = lanes[LK_X][1], last = 1u << (ROW_PIXELS - 1);
    lanes[LK_X][0] &= 1;
    lanes[LK_X][1] &= last;
    change->own |= (uint64_t)(((left & ~1u) | (right & ~last) | risen) != 0) << row;
    LK_UNROLL
    for (int way = in->deep ? 0 : 2; way < 2 * LK_AXES; way++)
        change->toward[way / 2][way % 2] |= (uint64_t)(lanes[way / 2][way % 2] != 0) << row;
}

/* The times of a front that runs along the row alone, with the pixel before it and the one after.
 */
LK_ALWAYS_INLINE void run_along_row(const medium *in, const char *times, real *guess) {
    real crossing[ROW_PIXELS];
    for (int x = 0; x < ROW_PIXELS; x += LANES)
        store(crossing + x,
              in->lengths[LK_X] * (in->unit / magnitude(load(times + in->to_speed + x * SIZE))));
    const real *row = (const real *)times;
    real time = guess[-1] = row[-1];
    for (int x = 0; x < ROW_PIXELS; x++)
        guess[x] = time = time + crossing[x] < row[x] ? time + crossing[x] : row[x];
    time = guess[ROW_PIXELS] = row[ROW_PIXELS];
    for (int x = ROW_PIXELS - 1; x >= 0; x--)
        guess[x] = time = time + crossing[x] < guess[x] ? time + crossing[x] : guess[x];
}

/* A lone row has no others to hide its latency, so it goes to its end at once. If that takes more
 * than two updates it may be a corridor, and the third takes its neighbours from a guess. */
LK_ALWAYS_INLINE void finish_row(const medium *in, char *times, const real *start, int row,
                                 felt *change) {
    real guess[ROW_PIXELS + 2];
    for (int done = 0; !done || done == 3 || change->own; done++) {
        if (done == 2)
            run_along_row(in, times, guess + 1);
        change->own = 0;
        update_row(in, times, done == 2 ? (char *)(guess + 1) : times, start, row, true, change);
    }
}

/* Of the earliest time in one lane, or in any for -1. */
LK_ALWAYS_INLINE uint64_t key_of(reals times, int only_lane) {
    const truths bits = (truths)times;
    int64_t key = bits[lk_max(only_lane, 0)];
    for (int lane = 1; only_lane < 0 && lane < LANES; lane++)
        key = lk_min(key, bits[lane]);
    return (uint64_t)key << (64 - LK_BITS);
}

/* The key is the earliest time in the rows that wake it, or at their ends, but none before
 * `soonest`. */
LK_ALWAYS_INLINE void wake_beyond(const lk_front *front, lk_visit *visit, const char *times,
                                  uint64_t rows, uint64_t soonest, bool deep, int axis, int side) {
    const uint64_t woken = axis == LK_X ? rows : lk_rows_beyond(rows, deep, axis, side);
    if (!woken)
        return;
    reals earliest = splat(INFINITY);
    for (rows &= axis == LK_X ? rows : lk_rows_at_side(deep, axis, side); rows; rows &= rows - 1) {
        const char *row = times + lk_row_offset(&front->times, deep, __builtin_ctzll(rows));
        for (int64_t at = 0; at < LK_LINE; at += LK_VECTOR_BYTES)
            if (axis != LK_X || at == (side < 0 ? 0 : LK_LINE - LK_VECTOR_BYTES))
                earliest = lesser(earliest, load(row + at));
    }
    const uint64_t key = key_of(earliest, axis != LK_X ? -1 : side < 0 ? 0 : LANES - 1);
    lk_wake_face(visit, axis, side, woken, key > soonest ? key : soonest);
}

/* From the speeds of the rows that start the visit. */
LK_ALWAYS_INLINE reals find_horizon(const medium *in, const lk_front *front, const lk_visit *visit,
                                    const char *times) {
    if (visit->key == LK_NONE)
        return splat(INFINITY);
    reals fastest = splat(0);
    for (uint64_t rows = visit->due; rows; rows &= rows - 1) {
        const char *row = times + lk_row_offset(&front->times, in->deep, __builtin_ctzll(rows));
        for (int64_t at = 0; at < LK_LINE; at += LK_VECTOR_BYTES)
            fastest = greater(load(row + in->to_speed + at), fastest);
    }
    const uint64_t shortest = key_of(in->unit / fastest, -1);
    const lk_pixel now = {visit->key >> (64 - LK_BITS)}, crossing = {shortest >> (64 - LK_BITS)};
    return splat(now.LK_PASTE(f, LK_BITS) + LK_PIXELS_TO_HORIZON * crossing.LK_PASTE(f, LK_BITS));
}

LK_ALWAYS_INLINE void settle_rows(const lk_front *front, lk_visit *visit, const real *starts,
                                  int64_t start_stride, bool deep, bool even) {
    medium in = medium_of(front, front->times.data, deep, even);
    const lk_stack layout = front->times;
    char *times =
        lk_stack_pixel(&layout, visit->corner[LK_Z], visit->corner[LK_Y], visit->corner[LK_X]);
    in.horizon = find_horizon(&in, front, visit, times);
    uint64_t due = visit->due, toward[LK_AXES][2] = {0};
    felt change = {.earliest = splat(INFINITY), .earliest_late = splat(INFINITY)};
    for (uint64_t half = lk_alternate_rows(deep); due; half = ~half) {
        change = (felt){.late = change.late, change.earliest, change.earliest_late};
        const bool is_lone = !(due & half & ((due & half) - 1));
        for (uint64_t rows = due & half; rows; rows &= rows - 1) {
            const int row = __builtin_ctzll(rows);
            char *at = times + lk_row_offset(&layout, deep, row);
            if (is_lone)
                finish_row(&in, at, starts + row * start_stride, row, &change);
            else
                update_row(&in, at, at, starts + row * start_stride, row, false, &change);
        }
        due = (due & ~half) | change.own;
        LK_UNROLL
        for (int way = deep ? 0 : 2; way < 2 * LK_AXES; way++) {
            const uint64_t rows = change.toward[way / 2][way % 2];
            toward[way / 2][way % 2] |= rows;
            if (way / 2 != LK_X)
                due |= lk_rows_beside(rows, deep, way / 2, way % 2 ? 1 : -1);
        }
        due &= visit->present;
    }
    const uint64_t soonest = key_of(change.earliest, -1);
    visit->late_rows = change.late;
    if (change.late)
        visit->late_key = key_of(change.earliest_late, -1);
    LK_UNROLL
    for (int way = deep ? 0 : 2; way < 2 * LK_AXES; way++)
        wake_beyond(front, visit, times, toward[way / 2][way % 2], soonest, deep, way / 2,
                    way % 2 ? 1 : -1);
}

static void settle(const void *plan, lk_visit *visit) {
    const lk_front *front = plan;
    _Alignas(LK_LINE) real starts[LK_TILE_ROWS][ROW_PIXELS];
    const uint64_t sources = *visit->is_start ? read_tile_starts(front, visit, starts) : 0;
    for (int x = 0; !sources && x < ROW_PIXELS; x += LANES)
        store(starts[0] + x, splat(INFINITY));
    *visit->is_start = sources;

    const int64_t stride = sources ? ROW_PIXELS : 0;
    if (front->times.planes > 1)
        front->even ? settle_rows(front, visit, *starts, stride, true, true)
                    : settle_rows(front, visit, *starts, stride, true, false);
    else
        front->even ? settle_rows(front, visit, *starts, stride, false, true)
                    : settle_rows(front, visit, *starts, stride, false, false);
}

LK_ALWAYS_INLINE void step_rows(const lk_front *front, const lk_step_tile *tile, bool deep) {
    const medium in = medium_of(front, tile->state - tile->offset, deep, false);
    const int64_t *corner = tile->corner;
    real *next = (real *)tile->memory;
    for (int y = 0; y < tile->rows; y++)
        read_starts(front, next + y * LK_STEP_COLUMNS, LK_STEP_COLUMNS, corner[LK_Z],
                    corner[LK_Y] + y, corner[LK_X]);
    for (int y = 0; y < tile->rows; y++) {
        const char *at = tile->state + y * tile->row_stride;
        for (int x = 0; x < LK_STEP_COLUMNS; x += LANES, next += LANES, at += LK_VECTOR_BYTES)
            store(next, next_time(&in, at, at, load(next)));
    }
}

static lk_changed_lines step(const void *plan, const lk_step_tile *tile) {
    const lk_front *front = plan;
    front->times.planes > 1 ? step_rows(front, tile, true) : step_rows(front, tile, false);
    if (tile->columns < LK_STEP_COLUMNS)
        return commit_pixels(tile);
    return commit_block(tile, (const reals *)tile->memory, 0, 0, LK_STEP_ROWS, ROW_VECTORS);
}

const lk_front_kernels LK_TABLE(LK_PASTE(lk_front_kernels_, LK_BITS)) = {settle, step};
