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
    for (int x = 0; x < at->job.columns; x++)
        for (int y = 0; y < at->job.rows; y++)
            room->totals[0][x * at->job.rows + y].real += room->main[x][y] ? NAN : 0;

    stage_area(at);
    level_area(at);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < count; x++)
            at->room->area[y][x] =
                isfinite((double)at->room->area[y][x]) ? at->room->area[y][x] : 0;
}

static void add_to_totals(const piece *at, int part, tile_sums sums, int factor) {
    const int rows = at->job.rows;
    for (int x = 0; x < at->job.columns; x++) {
        lk_total *restrict totals = workspace_of(at)->totals[part] + x * rows;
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

LK_ALWAYS_INLINE void hand_over_as(const piece *at, bool is_zncc, bool exact) {
    const lk_share_work work = *at->work;
    const lk_template pattern = *work.pattern;
    const int rows = at->job.rows;
    lk_total(*totals)[LK_MATCH_TILE * LK_MATCH_TILE] = workspace_of(at)->totals;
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
        for (int i = 0; i < at.job.rows * at.job.columns; i++)
            room->totals[part][i].exact = start;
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
    if (is_zncc)
        hand_over_as(&at, true, LK_BITS < 64 || at.exact);
    else
        hand_over_as(&at, false, LK_BITS < 64 || at.exact);
}

const lk_match_kernels LK_TABLE(LK_PASTE(lk_match_, LK_BITS)) = {run_share};
