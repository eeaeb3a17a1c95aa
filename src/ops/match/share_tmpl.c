/* One share of the work, piece by piece: stages the template and the frame under it, slides the one
 * over the other, and adds up the pieces. */
#include "core/strided.h"
#include "ops/match/score.h"
#include "ops/match/slide_tmpl.h"
#include "ops/pixels/rows.h"

#define AREA_HEIGHT (PIECE_HEIGHT + LK_MATCH_TILE - 1)

typedef struct workspace {
    _Alignas(LK_LINE) element area[AREA_HEIGHT + 1][AREA_PITCH];
    element values[PIECE_HEIGHT][PIECE_WIDTH], weights[PIECE_HEIGHT][PIECE_WIDTH];
    tile_sums main, pixels, squares;
    /* Of all the pieces so far, column after column. */
    lk_total totals[3][LK_MATCH_TILE * LK_MATCH_TILE];
} workspace;

_Static_assert(sizeof(workspace) <= LK_MATCH_MEMORY, "a thread's memory is too small");

static const element zeros[PIECE_HEIGHT][PIECE_WIDTH];

typedef struct piece {
    const lk_share_work *work;
    workspace *room;
    int y, x; /* in the template */
    slide job;
    bool exact;
} piece;

LK_ALWAYS_INLINE void store(element *to, elements values) {
    lk_store(to, (lk_vu8)values);
}

/* `count` is a whole number of vectors. */
LK_ALWAYS_INLINE void convert(const piece *at, element *to, const char *from, lumik_type type,
                              int count) {
#if LK_BITS == 16
    (void)at, (void)type;
    for (int x = 0; x < count; x += LANES)
        store(to + x, lk_widen_u8_to_16((const uint8_t *)from + x));
#else
    if (type != LUMIK_F32 && type != LUMIK_U16 && type != LUMIK_U8) {
        at->work->converters->to_f64[type](to, from, count, 0);
        return;
    }
    for (int x = 0; x < count; x += 2 * LANES) {
        elements halves[2];
        if (type == LUMIK_F32)
            lk_split_f32(halves, (lk_vf32)lk_load((const float *)from + x));
        else
            lk_split_i32(halves, lk_widen(from, x, type));
        store(to + x, halves[0]);
        store(to + x + LANES, halves[1]);
    }
#endif
}

/* What convert() takes at a time, and a multiple of BOX_STEP. */
#define STAGED_STEP (LK_BITS == 16 && LANES > 16 ? LANES : 16)

static void stage_template(piece *at) {
    const lk_template *pattern = at->work->pattern;
    const lumik_type type = at->work->rules->type;
    workspace *room = at->room;
    const int count = (int)lk_round_up(at->job.width, STAGED_STEP);
    at->job.weights_pitch = pattern->mask ? PIECE_WIDTH : 0;
    for (int x = 0; !pattern->mask && x < count; x++)
        room->weights[0][x] = x < at->job.width;
    for (int y = 0; y < at->job.height; y++) {
        const int64_t first = (int64_t)(at->y + y) * pattern->pitch + at->x;
        const element *weights = room->weights[pattern->mask ? y : 0];
        convert(at, room->values[y], at->work->store + pattern->pixels + first * lk_size_of(type),
                type, count);
        if (pattern->mask)
            convert(at, room->weights[y], at->work->store + pattern->mask + first, LUMIK_U8, count);
        for (int x = 0; !at->exact && x < count; x += LANES)
            store(room->values[y] + x,
                  load(room->values[y] + x) - (element)pattern->level * load(weights + x));
    }
}

/* Past the pixels that are needed, it holds the frame's next ones or zeros. Only weights of 0 meet
 * those. */
static void stage_area(const piece *at) {
    const lk_share_work *work = at->work;
    const lk_stack *frame = work->frame;
    const int64_t top = (int64_t)work->pattern->top + work->tile.top + at->y;
    const int64_t left = (int64_t)work->pattern->left + work->tile.left + at->x;
    const int64_t size = lk_size_of(frame->type), needed = at->job.width + at->job.columns - 1;
    const int count = (int)lk_round_up(needed, STAGED_STEP);
    const int reached = (int)lk_round_up(at->job.width, LANES) + at->job.columns - 1;
    for (int y = 0; y < at->job.height + at->job.rows - 1; y++) {
        lk_row row = {lk_stack_pixel(frame, 0, top + y, left), frame->type, frame->pixel_stride};
        _Alignas(LK_LINE) element packed[AREA_PITCH];
        if (left + count > frame->width || !lk_is_packed(row)) {
            memset(packed, 0, (size_t)(count * size));
            lk_move_pixels((char *)packed, size, row.data, row.stride, needed, size);
            row.data = (char *)packed;
        }
        convert(at, at->room->area[y], row.data, frame->type, count);
        if (reached > count)
            store(at->room->area[y] + count, (elements){0});
    }
}

/* Takes off the level, and returns whether all is finite. */
static bool level_area(const piece *at) {
    const int count = (int)lk_round_up(at->job.width + at->job.columns - 1, STAGED_STEP);
    elements check = {0};
    for (int y = 0; y < at->job.height + at->job.rows - 1; y++) {
        for (int x = 0; x < count; x += LANES) {
            const elements pixels = load(at->room->area[y] + x) - (element)at->work->pattern->level;
            store(at->room->area[y] + x, pixels);
            check += pixels * 0;
        }
    }
    bool finite = true;
    for (int lane = 0; lane < LANES; lane++)
        finite &= check[lane] == 0;
    return finite;
}

/* A pixel that is not finite would spoil a sum even at a weight of 0. So it becomes 0, and the
 * positions that truly cover one are found by sliding the weights over their marks. */
static void spoil_positions(const piece *at) {
    workspace *room = at->room;
    const int count = (int)lk_round_up(at->job.width + at->job.columns - 1, STAGED_STEP);
    const int height = at->job.height + at->job.rows - 1;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < count; x++)
            room->area[y][x] = !isfinite((double)room->area[y][x]);
    slide marks = at->job;
    marks.values = zeros[0];
    slide_piece(&marks, ABSOLUTE_DIFFERENCES, room->main);
    for (int x = 0; x < at->job.columns; x++)
        for (int y = 0; y < at->job.rows; y++)
            room->totals[0][x * at->job.rows + y].real += room->main[x][y] ? NAN : 0;

    stage_area(at);
    level_area(at);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < count; x++)
            room->area[y][x] = isfinite((double)room->area[y][x]) ? room->area[y][x] : 0;
}

static void add_to_totals(const piece *at, int part, tile_sums sums, int factor) {
    const int rows = at->job.rows;
    for (int x = 0; x < at->job.columns; x++) {
        lk_total *restrict totals = at->room->totals[part] + x * rows;
        if (at->exact)
            for (int y = 0; y < rows; y++)
                totals[y].exact += factor * (int64_t)sums[x][y];
        else
            for (int y = 0; y < rows; y++)
                totals[y].real += (double)sums[x][y];
    }
}

/* Squared differences of integers are quicker as squares less twice the products. */
static bool expands_ssd(const piece *at) {
    return at->work->rules->metric == LUMIK_METRIC_SSD && at->exact && !at->work->pattern->mask;
}

static void sum_for_zncc(const piece *at) {
    workspace *room = at->room;
    if (at->work->pattern->mask) {
        slide other = at->job;
        other.values = other.weights;
        slide_piece(&other, PRODUCTS, room->pixels);
        other.values = zeros[0];
        slide_piece(&other, SQUARED_DIFFERENCES, room->squares);
    } else {
        sum_boxes(&at->job, at->exact, room->pixels, room->squares);
    }
    add_to_totals(at, 1, room->pixels, 1);
    add_to_totals(at, 2, room->squares, 1);
}

static void add_piece(piece *at) {
    const lumik_metric metric = at->work->rules->metric;
    workspace *room = at->room;
    stage_template(at);
    stage_area(at);
    if (!at->exact && !level_area(at))
        spoil_positions(at);
    const term kind = metric == LUMIK_METRIC_SAD                       ? ABSOLUTE_DIFFERENCES
                      : metric == LUMIK_METRIC_SSD && !expands_ssd(at) ? SQUARED_DIFFERENCES
                                                                       : PRODUCTS;
    slide_piece(&at->job, kind, room->main);
    add_to_totals(at, 0, room->main, expands_ssd(at) ? -2 : 1);
    if (metric == LUMIK_METRIC_ZNCC)
        sum_for_zncc(at);
    if (expands_ssd(at)) {
        sum_boxes(&at->job, true, NULL, room->squares);
        add_to_totals(at, 0, room->squares, 1);
    }
}

LK_ALWAYS_INLINE void hand_over_as(const piece *at, bool is_zncc, bool exact) {
    const lk_share_work work = *at->work;
    const lk_template pattern = *work.pattern;
    const int rows = at->job.rows;
    lk_total(*totals)[LK_MATCH_TILE * LK_MATCH_TILE] = at->room->totals;
    for (int x = 0; x < at->job.columns; x++) {
        for (int y = 0, i = x * rows; y < rows; y++, i++) {
            const int64_t place =
                (int64_t)(work.tile.top + y) * pattern.columns + work.tile.left + x;
            const lk_total none = {0};
            const lk_position_sums sums = {totals[0][i], is_zncc ? totals[1][i] : none,
                                           is_zncc ? totals[2][i] : none};
            if (work.scores)
                work.scores[place] = lk_score_of(sums, &pattern, is_zncc, exact);
            else
                work.partials[place] = sums;
        }
    }
}

static void run_share(const lk_share_work *work) {
    const lk_template *pattern = work->pattern;
    const bool is_zncc = work->rules->metric == LUMIK_METRIC_ZNCC;
    workspace *room = work->memory;
    piece at = {work, room, .exact = LK_BITS == 16 || lk_sums_exactly(work->rules->type)};
    at.job = (slide){room->area[0], room->values[0], room->weights[0],
                     .rows = work->tile.bottom - work->tile.top,
                     .columns = work->tile.right - work->tile.left};
    const int64_t start = expands_ssd(&at) && work->first_row == 0 ? pattern->squares.exact : 0;
    for (int part = 0; part < (is_zncc ? 3 : 1); part++)
        for (int i = 0; i < at.job.rows * at.job.columns; i++)
            room->totals[part][i].exact = start;

    at.y = work->first_row;
    for (int64_t left = lk_divide_up(work->end_row - at.y, PIECE_HEIGHT); left; left--) {
        at.job.height = (int)((work->end_row - at.y) / left);
        for (at.x = 0; at.x < pattern->width; at.x += PIECE_WIDTH) {
            at.job.width = (int)lk_min(PIECE_WIDTH, pattern->width - at.x);
            add_piece(&at);
        }
        at.y += at.job.height;
    }
    if (is_zncc)
        hand_over_as(&at, true, LK_BITS == 16 || at.exact);
    else
        hand_over_as(&at, false, LK_BITS == 16 || at.exact);
}

const lk_match_kernels LK_TABLE(LK_PASTE(lk_match_, LK_BITS)) = {run_share};
