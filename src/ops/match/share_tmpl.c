/* One share of the work, piece by piece: stages the template and the frame under it, slides the one
 * over the other, and adds up the pieces. */
#include "ops/match/boxes_tmpl.h"
#include "ops/match/score.h"
#include "ops/match/stage_tmpl.h"

typedef struct workspace {
    staged piece;
    tile_sums main, pixels, squares;
    column_sums column_pixels, column_squares;
    /* Of all the pieces so far, column after column. */
    lk_total totals[3][LK_MATCH_TILE * LK_MATCH_TILE];
    double scores[LK_MATCH_TILE * LK_MATCH_TILE];
} workspace;

_Static_assert(sizeof(workspace) <= LK_MATCH_MEMORY, "a thread's memory is too small");

static workspace *workspace_of(const piece *at) {
    return at->work->memory;
}

/* Takes off the level, and returns whether all is finite. */
static bool level_area(const piece *at) {
    const int count = staged_width(&at->job);
    words check = {0};
    for (int y = 0; y < at->job.height + at->job.rows - 1; y++) {
        for (int x = 0; x < count; x += LANES) {
            const words pixels = load(at->room->area[y] + x) - (word)at->work->pattern->level;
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
    workspace *room = workspace_of(at);
    const int count = staged_width(&at->job);
    const int height = at->job.height + at->job.rows - 1;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < count; x++)
            at->room->area[y][x] = !isfinite((double)at->room->area[y][x]);
    slide marks = at->job;
    marks.values = zeros[0];
    slide_piece(&marks, ABSOLUTE_DIFFERENCES, room->main);
    for (int i = 0; i < at->job.columns * at->job.rows; i++)
        room->totals[0][i].real += room->main[i] ? NAN : 0;

    stage_area(at);
    level_area(at);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < count; x++)
            at->room->area[y][x] =
                isfinite((double)at->room->area[y][x]) ? at->room->area[y][x] : 0;
}

/* Through plain pointers, as GCC does not vectorise the members of a union. */
static __attribute__((noinline)) void add_to_totals(const piece *at, int part,
                                                    const word *restrict sums, int factor) {
    void *totals = workspace_of(at)->totals[part];
    const int count = at->job.rows * at->job.columns;
    if (LK_BITS < 64 || at->exact)
        for (int i = 0; i < count; i++)
            ((int64_t *)totals)[i] += factor * (int64_t)sums[i];
    else
        for (int i = 0; i < count; i++)
            ((double *)totals)[i] += (double)sums[i];
}

/* Squared differences of integers are quicker as squares less twice the products. */
static bool expands_ssd(const piece *at) {
    return at->work->rules->metric == LUMIK_METRIC_SSD && at->exact && !at->work->pattern->mask;
}

static void sum_for_zncc(const piece *at) {
    workspace *room = workspace_of(at);
    if (at->work->pattern->mask) {
        slide other = at->job;
        other.values = other.weights;
        slide_piece(&other, PRODUCTS, room->pixels);
        other.values = zeros[0];
        slide_piece(&other, SQUARED_DIFFERENCES, room->squares);
    } else {
        sum_down(&at->job, at->exact, room->column_pixels, room->column_squares);
        sum_along(&at->job, at->exact, room->column_pixels, room->pixels);
        sum_along(&at->job, at->exact, room->column_squares, room->squares);
    }
    add_to_totals(at, 1, room->pixels, 1);
    add_to_totals(at, 2, room->squares, 1);
}

static void add_piece(const piece *at) {
    const lumik_metric metric = at->work->rules->metric;
    workspace *room = workspace_of(at);
    stage_template(at, at->work->pattern->mask || metric == LUMIK_METRIC_SAD || !at->exact);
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
        sum_down(&at->job, true, room->column_pixels, room->column_squares);
        sum_along(&at->job, true, room->column_squares, room->squares);
        add_to_totals(at, 0, room->squares, 1);
    }
}

LK_ALWAYS_INLINE lk_position_sums sums_at(const workspace *room, int i, bool is_zncc) {
    const lk_total none = {0};
    return (lk_position_sums){room->totals[0][i], is_zncc ? room->totals[1][i] : none,
                              is_zncc ? room->totals[2][i] : none};
}

LK_ALWAYS_INLINE void score_as(workspace *room, int count, lk_template pattern, bool is_zncc,
                               bool exact) {
    for (int i = 0; i < count; i++)
        room->scores[i] = lk_score_of(sums_at(room, i, is_zncc), &pattern, is_zncc, exact);
}

/* Each case has a loop without branches, which the compiler vectorises. */
static void score_tile(const piece *at, bool is_zncc) {
    const lk_template pattern = *at->work->pattern;
    const int count = at->job.rows * at->job.columns;
    const bool exact = LK_BITS < 64 || at->exact;
    if (is_zncc && exact && pattern.count <= LK_SMALL_COUNT)
        score_as(workspace_of(at), count, pattern, true, true);
    else if (is_zncc && !exact)
        score_as(workspace_of(at), count, pattern, true, false);
    else
        score_as(workspace_of(at), count, pattern, is_zncc, exact);
}

static void hand_over(const piece *at, bool is_zncc) {
    const lk_share_work work = *at->work;
    const workspace *room = workspace_of(at);
    const int rows = at->job.rows, columns = at->job.columns;
    if (work.scores)
        score_tile(at, is_zncc);
    for (int y = 0; y < rows; y++) {
        const int64_t first = (int64_t)(work.tile.top + y) * work.pattern->columns + work.tile.left;
        for (int x = 0; work.scores && x < columns; x++)
            work.scores[first + x] = room->scores[x * rows + y];
        for (int x = 0; !work.scores && x < columns; x++)
            work.partials[first + x] = sums_at(room, x * rows + y, is_zncc);
    }
}

/* What the main sum needs of the whole template, beside its pieces. */
static int64_t template_terms(const piece *at) {
    const lk_template *pattern = at->work->pattern;
    const int64_t lost_to_bias = FRAME_BIAS * pattern->sum.exact;
    return expands_ssd(at) ? pattern->squares.exact - 2 * lost_to_bias : lost_to_bias;
}

static void run_share(const lk_share_work *work) {
    const lk_template *pattern = work->pattern;
    const bool is_zncc = work->rules->metric == LUMIK_METRIC_ZNCC;
    workspace *room = work->memory;
    piece at = {work, &room->piece, .exact = LK_BITS < 64 || lk_sums_exactly(work->rules->type)};
    at.job = (slide){room->piece.area[0], room->piece.values[0], room->piece.weights[0],
                     .rows = work->tile.bottom - work->tile.top,
                     .columns = work->tile.right - work->tile.left};
    for (int part = 0; part < (is_zncc ? 3 : 1); part++) {
        const int64_t start = part == 0 && work->first_row == 0 ? template_terms(&at) : 0;
        int64_t *totals = &room->totals[part]->exact;
        for (int i = 0, count = at.job.rows * at.job.columns; i < count; i++)
            totals[i] = start;
    }

    at.y = work->first_row;
    for (int64_t left = lk_divide_up(work->end_row - at.y, LAYERS * PIECE_ROWS); left; left--) {
        at.job.height = (int)((work->end_row - at.y) / left);
        at.job.folded_height = (int)lk_divide_up(at.job.height, LAYERS);
        for (at.x = 0; at.x < pattern->width; at.x += PIECE_WIDTH) {
            at.job.width = (int)lk_min(PIECE_WIDTH, pattern->width - at.x);
            add_piece(&at);
        }
        at.y += at.job.height;
    }
    hand_over(&at, is_zncc);
}

const lk_match_kernels LK_TABLE(LK_PASTE(lk_match_, LK_BITS)) = {run_share};
