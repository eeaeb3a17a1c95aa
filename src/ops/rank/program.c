/* Writes the program of steps.h, after Adams, "Fast median filters using separable sorting
 * networks" (2021).
 *
 * The pixels that all its rows of output have in common are sorted once. Each half of those rows
 * merges in what it has in common besides, and so on down to single rows. Keys that have too many
 * others below or above them to be the result are dropped on the way. */
#include <string.h>

#include "ops/rank/plan.h"

#define NO_STEP (-1)

/* Pixels of the footprint that follow one another down a column. */
typedef struct run {
    lk_tap top;
    int length;
} run;

/* What a step leaves of `total` pixels, after the `dropped` lowest. */
typedef struct list {
    int step;
    int count, total, dropped;
} list;

/* Some rows of a prism, sorted. */
typedef struct block {
    int top, bottom;
    list sorted;
} block;

typedef struct writer {
    lk_rank_program *program;
    int rank;
    run *runs;
    int run_count;
    /* All its runs are alike. Sorted rows, and blocks of them, then serve several outputs. */
    bool is_prism;
    block blocks[4 * LK_MAX_RANK_ROWS];
    int block_count;
    double exchanges;
} writer;

static const list nothing = {.step = NO_STEP};

/* Until slots are given out, `a` and `b` of a merge name the steps that made its lists. */
static list add_step(writer *self, lk_rank_step step, int total, int dropped) {
    lk_rank_program *program = self->program;
    const int count = step.a_count + step.b_count, rank = self->rank - dropped;
    step.first = (int)lk_max(rank - (program->area - total), 0);
    step.end = (int)lk_min(rank + 1, count);
    program->steps[program->step_count] = step;
    const double stages = log2(count);
    self->exchanges += step.action == LK_SORT    ? count * (1 + stages * stages / 4)
                       : step.action == LK_MERGE ? count * stages / 2
                                                 : count / 2.0;
    return (list){program->step_count++, step.end - step.first, total, dropped + step.first};
}

static list join(writer *self, lk_rank_action action, int to, list a, list b) {
    if (action == LK_MERGE && (!a.count || !b.count))
        return a.count ? a : b;
    const lk_rank_step step = {action, to, a.step, a.count, b.step, b.count, .first = 0};
    return add_step(self, step, a.total + b.total, a.dropped + b.dropped);
}

static list sort_taps(writer *self, int first, int count) {
    if (count <= LK_HELD_KEYS) {
        const lk_rank_step step = {LK_SORT, .a = first, .a_count = count};
        return count ? add_step(self, step, count, 0) : nothing;
    }
    const int half = (int)lk_divide_up(count, LK_HELD_KEYS) / 2 * LK_HELD_KEYS;
    const list low = sort_taps(self, first, half);
    return join(self, LK_MERGE, 0, low, sort_taps(self, first + half, count - half));
}

static void add_taps(writer *self, const run *column, int top, int bottom) {
    for (int y = top; y < bottom; y++)
        self->program->taps[self->program->tap_count++] =
            (lk_tap){column->top.z, (uint16_t)(column->top.y + y), column->top.x};
}

/* Rows of the prism, counted from its first. Those that not all outputs share are remembered. */
static list sort_block(writer *self, int top, int bottom) {
    for (const block *known = self->blocks; known < self->blocks + self->block_count; known++)
        if (known->top == top && known->bottom == bottom)
            return known->sorted;
    list sorted;
    if (bottom - top <= 1 || (bottom - top) * self->run_count <= LK_HELD_KEYS) {
        const int first = self->program->tap_count;
        for (int i = 0; i < self->run_count; i++)
            add_taps(self, &self->runs[i], top, bottom);
        sorted = sort_taps(self, first, self->program->tap_count - first);
    } else {
        const list upper = sort_block(self, top, (top + bottom) / 2);
        sorted = join(self, LK_MERGE, 0, upper, sort_block(self, (top + bottom) / 2, bottom));
    }
    if (bottom < self->program->rows || top >= self->runs->length)
        self->blocks[self->block_count++] = (block){top, bottom, sorted};
    return sorted;
}

typedef struct rows {
    int top, bottom;
} rows;

/* The rows of a run that the outputs `own` share, but not all of `wider`. */
static rows newly_shared(int length, rows own, rows wider) {
    rows shared = {own.bottom - 1, own.top + length};
    if (own.bottom < wider.bottom)
        shared.bottom = (int)lk_min(shared.bottom, wider.bottom - 1);
    else if (own.top > wider.top)
        shared.top = (int)lk_max(shared.top, wider.top + length);
    return shared;
}

static list sort_newly_shared(writer *self, rows own, rows wider) {
    if (self->is_prism) {
        const rows part = newly_shared(self->runs->length, own, wider);
        return sort_block(self, part.top, part.bottom);
    }
    const int first = self->program->tap_count;
    for (const run *column = self->runs; column < self->runs + self->run_count; column++) {
        const rows part = newly_shared(column->length, own, wider);
        add_taps(self, column, part.top, part.bottom);
    }
    return sort_taps(self, first, self->program->tap_count - first);
}

static void write_rows(writer *self, rows own, rows wider, list shared) {
    const list more = sort_newly_shared(self, own, wider);
    const int middle = (own.top + own.bottom) / 2;
    shared = join(self, middle == own.top ? LK_PICK : LK_MERGE, own.top, shared, more);
    if (middle == own.top)
        return;
    write_rows(self, (rows){own.top, middle}, own, shared);
    write_rows(self, (rows){middle, own.bottom}, own, shared);
}

/* The steps whose lists are still needed, in the order of their slots. */
typedef struct tenants {
    int *steps;
    int count;
} tenants;

/* In the first gap that is long enough. */
static void move_in(lk_rank_program *program, tenants *live, int index) {
    lk_rank_step *step = &program->steps[index];
    const int length = step->a_count + step->b_count;
    int at = 0;
    for (step->to = 0; at < live->count; at++) {
        const lk_rank_step *other = &program->steps[live->steps[at]];
        if (other->to + other->first - step->to >= length)
            break;
        step->to = other->to + other->end;
    }
    memmove(live->steps + at + 1, live->steps + at, (size_t)(live->count++ - at) * sizeof(int));
    live->steps[at] = index;
    program->slots = (int)lk_max(program->slots, step->to + length);
}

static int first_slot(const lk_rank_program *program, int maker) {
    return maker == NO_STEP ? 0 : program->steps[maker].to + program->steps[maker].first;
}

static lumik_status give_out_slots(lumik_context *context, lk_rank_program *program) {
    int *last_uses;
    tenants live = {0};
    LK_SCRATCH(context, last_uses, 2 * (int64_t)program->step_count);
    live.steps = last_uses + program->step_count;
    for (int i = 0; i < program->step_count; i++) {
        const lk_rank_step *step = &program->steps[i];
        last_uses[i] = i;
        if (step->action != LK_SORT && step->a != NO_STEP)
            last_uses[step->a] = i;
        if (step->action != LK_SORT && step->b != NO_STEP)
            last_uses[step->b] = i;
    }
    for (int i = 0; i < program->step_count; i++) {
        lk_rank_step *step = &program->steps[i];
        if (step->action != LK_PICK)
            move_in(program, &live, i);
        if (step->action != LK_SORT)
            step->a = first_slot(program, step->a), step->b = first_slot(program, step->b);
        int kept = 0;
        for (int at = 0; at < live.count; at++)
            if (last_uses[live.steps[at]] > i)
                live.steps[kept++] = live.steps[at];
        live.count = kept;
    }
    return LUMIK_OK;
}

static lumik_status find_runs(lumik_context *context, const lk_footprint *footprint, writer *self) {
    lk_window mask;
    LK_TRY(lk_fill_footprint(context, footprint, NULL, 0, &mask));
    LK_SCRATCH(context, self->runs, footprint->area);
    self->is_prism = true;
    for (const lk_chord *chord = footprint->chords; chord < footprint->chords + footprint->count;
         chord++) {
        const lk_window layer = lk_window_layer(&mask, chord->layer);
        for (int x = chord->x, y = chord->y; x < chord->x + chord->length; x++) {
            if (y && lk_window_at(&layer, y - 1, x) != 0)
                continue;
            run *column = &self->runs[self->run_count++];
            *column = (run){{(uint16_t)chord->layer, (uint16_t)y, (uint16_t)x}, 1};
            while (y + column->length < mask.extent.height &&
                   lk_window_at(&layer, y + column->length, x) != 0)
                column->length++;
            self->is_prism &= y == self->runs->top.y && column->length == self->runs->length;
        }
    }
    return LUMIK_OK;
}

/* More rows share more, until they have little in common. */
static int count_rows(const writer *self, int64_t height) {
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no footprint is empty
    const int64_t mean_length = self->program->area / self->run_count;
    int count = 1;
    while (count < LK_MAX_RANK_ROWS && count < height &&
           (self->is_prism ? 1 : 2) * count <= mean_length)
        count *= 2;
    return count;
}

lumik_status lk_write_rank_program(lumik_context *context, lk_ranking *ranking, int64_t height) {
    lk_rank_program *program = &ranking->program;
    *program = (lk_rank_program){.area = (int)ranking->footprint.area};
    writer self = {program, .rank = lk_rank_among(program->area, ranking->percent)};
    LK_TRY(find_runs(context, &ranking->footprint, &self));
    const rows all = {0, program->rows = count_rows(&self, height)};

    /* Each halving of the rows takes at most one new pixel of a run for each of them. */
    const int64_t taps =
        program->area + (int64_t)self.run_count * program->rows * (int64_t)log2(program->rows);
    LK_SCRATCH(context, program->taps, program->area + taps);
    LK_SCRATCH(context, program->steps, taps / 2 + 8 * (int64_t)program->rows);
    for (int i = 0; i < self.run_count; i++)
        add_taps(&self, &self.runs[i], 0, self.runs[i].length);
    write_rows(&self, all, all, nothing);
    ranking->exchanges = self.exchanges / program->rows;
    return give_out_slots(context, program);
}
