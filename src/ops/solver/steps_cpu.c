/* A band is a row of tiles. A step lists the bands that hold an awake tile, and each thread takes a
 * run of that list, so it mostly finds its tiles in its own cache. */
#include "ops/solver/steps_cpu.h"

#include <string.h>

#include "core/parallel.h"
#include "ops/solver/rows_cpu.h"
#include "ops/stencil/border.h"

#define TILES_PER_REPORT 4096
#define NANOSECONDS_PER_COMMIT 30

/* Several threads may set one in a step. Nobody reads it before the next. */
typedef _Atomic uint8_t flag;

typedef struct awake {
    flag *tiles, *bands;
} awake;

typedef struct band {
    int64_t index;
    int64_t stepped; /* tiles */
    bool changed;
    lk_change change;
} band;

typedef struct run {
    const lk_stepping *stepping;
    const lk_stepper *stepper;
    const lk_step_kernels *kernels;
    int64_t tiles[LK_AXES], flags_per_band;
    char *memory;
    int64_t memory_per_thread;

    const lk_stack *from, *to;
    awake now, next;
    bool measures;
    band *bands;
    int64_t band_count, shares;
    _Atomic uint64_t *first_nan;
} run;

static void set(flag *to) {
    atomic_store_explicit(to, 1, memory_order_relaxed);
}

static void wake_readers(const run *job, const lk_step_tile *tile, lk_changed_lines changed) {
    const int64_t *reach = job->stepping->reach, *at = tile->corner;
    const bool wraps = job->stepping->border == LUMIK_BORDER_WRAP;
    const lk_span planes =
        lk_tiles_within_reach(at[LK_Z], at[LK_Z], reach[LK_Z], job->to->planes, 0, wraps);
    const lk_span rows = lk_tiles_within_reach(
        at[LK_Y] + __builtin_ctz(changed.rows), at[LK_Y] + 31 - __builtin_clz(changed.rows),
        reach[LK_Y], job->to->height, LK_STEP_ROW_SHIFT, wraps);
    const lk_span columns = lk_tiles_within_reach(
        at[LK_X] + __builtin_ctz(changed.columns), at[LK_X] + 31 - __builtin_clz(changed.columns),
        reach[LK_X], job->to->width, LK_STEP_COLUMN_SHIFT, wraps);
    const int64_t depth = job->tiles[LK_Z], down = job->tiles[LK_Y], across = job->tiles[LK_X];
    const int64_t left = lk_modulo(columns.first, across), right = lk_modulo(columns.last, across);
    for (int64_t z = planes.first; z <= planes.last; z++) {
        for (int64_t y = rows.first; y <= rows.last; y++) {
            const int64_t index = wraps ? lk_modulo(z, depth) * down + lk_modulo(y, down) : z * down + y;
            flag *tiles = job->next.tiles + index * job->flags_per_band;
            set(job->next.bands + index);
            set(tiles + left);
            set(tiles + (at[LK_X] >> LK_STEP_COLUMN_SHIFT));
            set(tiles + right);
            for (int64_t x = columns.first + 1; wraps && x < columns.last; x++)
                set(tiles + lk_modulo(x, across));
        }
    }
}

/* Along one axis, a run of a tile's pixels and where they are seen. */
typedef struct echo {
    int64_t from, to, length;
} echo;

#define MAX_ECHOES (1 + 2 * LUMIK_MAX_RULE_REACH)

/* The first is the tile itself. */
static int list_echoes(const run *job, int axis, int64_t first, int64_t count, echo *echoes) {
    const int64_t reach = job->stepping->reach[axis], length = lk_side(job->to, axis);
    int found = 0;
    echoes[found++] = (echo){first, first, count};
    for (int64_t beyond = -reach; beyond < reach; beyond++) {
        const int64_t at = beyond < 0 ? beyond : length + beyond;
        const int64_t source = lk_border_index(job->stepping->border, at, length);
        if (source >= first && source < first + count)
            echoes[found++] = (echo){source, at, 1};
    }
    return found;
}

static void copy_echo(const lk_stack *volume, const echo *z, const echo *y, const echo *x) {
    char *to = lk_stack_pixel(volume, z->to, y->to, x->to);
    const char *from = lk_stack_pixel(volume, z->from, y->from, x->from);
    const int64_t bytes = x->length * volume->pixel_stride, stride = volume->row_stride;
    for (int64_t row = 0; row < y->length; row++, to += stride, from += stride) {
        if (bytes == sizeof(float))
            memcpy(to, from, sizeof(float));
        else
            memcpy(to, from, (size_t)bytes);
    }
}

/* Writes the parts of the margins that repeat pixels of this tile. */
static void extend(const run *job, const lk_step_tile *tile) {
    const int64_t sides[LK_AXES] = {1, tile->rows, tile->columns};
    echo echoes[LK_AXES][MAX_ECHOES];
    int counts[LK_AXES];
    for (int axis = 0; axis < LK_AXES; axis++)
        counts[axis] = list_echoes(job, axis, tile->corner[axis], sides[axis], echoes[axis]);
    for (int z = 0; z < counts[LK_Z]; z++)
        for (int y = 0; y < counts[LK_Y]; y++)
            for (int x = !z && !y; x < counts[LK_X]; x++)
                copy_echo(job->to, &echoes[LK_Z][z], &echoes[LK_Y][y], &echoes[LK_X][x]);
}

static bool is_near_edge(const run *job, int axis, int64_t first, int64_t count) {
    const int64_t reach = job->stepping->reach[axis];
    return reach && job->stepping->border != LUMIK_BORDER_CONSTANT &&
           (first <= reach || first + count + reach >= lk_side(job->to, axis));
}

static void find_nan(const run *job, const lk_step_tile *tile) {
    const lk_stack *volume = job->to;
    for (int i = 0; i < tile->rows * LK_STEP_COLUMNS; i++) {
        const double value = volume->type == LUMIK_F32 ? ((const float *)tile->memory)[i]
                                                       : ((const double *)tile->memory)[i];
        const int64_t y = tile->corner[LK_Y] + i / LK_STEP_COLUMNS,
                      x = tile->corner[LK_X] + i % LK_STEP_COLUMNS;
        if (x < volume->width && isnan(value))
            lk_keep_least(job->first_nan,
                          (uint64_t)((tile->corner[LK_Z] * volume->height + y) * volume->width + x));
    }
}

static void step_band(const run *job, band *row, char *memory) {
    const lk_stack *from = job->from;
    const int64_t z = row->index / job->tiles[LK_Y];
    const int64_t y = row->index % job->tiles[LK_Y] * LK_STEP_ROWS;
    lk_step_tile tile = {.corner = {z, y},
                         .rows = (int)lk_min(LK_STEP_ROWS, from->height - y),
                         .row_stride = from->row_stride,
                         .memory = memory};
    const bool band_is_near_edge =
        is_near_edge(job, LK_Z, z, 1) || is_near_edge(job, LK_Y, y, tile.rows);
    uint64_t *flags = (uint64_t *)(job->now.tiles + row->index * job->flags_per_band);
    for (int64_t first = 0; first < job->tiles[LK_X]; first += 8, flags++) {
        for (; *flags; *flags &= *flags - 1) {
            const int64_t x = (first + __builtin_ctzll(*flags) / 8) * LK_STEP_COLUMNS;
            tile.corner[LK_X] = x;
            tile.columns = (int)lk_min(LK_STEP_COLUMNS, from->width - x);
            tile.state = lk_stack_pixel(from, z, y, x);
            tile.offset = tile.state - from->data;
            job->stepper->step(job->stepper->plan, &tile);
            const lk_changed_lines changed = job->kernels->commit(&tile, job->to->data + tile.offset);
            row->stepped++;
            if (band_is_near_edge || is_near_edge(job, LK_X, x, tile.columns))
                extend(job, &tile);
            if (!changed.rows)
                continue;
            row->changed = true;
            wake_readers(job, &tile, changed);
            if (job->measures)
                job->kernels->measure(&tile, &row->change);
            if (changed.has_nan)
                find_nan(job, &tile);
        }
    }
}

static void step_share(const void *shared, int64_t share, lk_worker *worker) {
    const run *job = shared;
    const int64_t end = job->band_count * (share + 1) / job->shares;
    for (int64_t i = job->band_count * share / job->shares; i < end; i++)
        step_band(job, &job->bands[i], job->memory + worker->index * job->memory_per_thread);
}

static void list_bands(run *job) {
    uint64_t *flags = (uint64_t *)job->now.bands;
    job->band_count = 0;
    for (int64_t first = 0; first < job->tiles[LK_Z] * job->tiles[LK_Y]; first += 8, flags++)
        for (; *flags; *flags &= *flags - 1)
            job->bands[job->band_count++] = (band){.index = first + __builtin_ctzll(*flags) / 8};
}

static lumik_status prepare(run *job, lumik_context *context, int team) {
    const lk_stack *volume = &job->stepping->even;
    job->kernels = volume->type == LUMIK_F32 ? LK_PICK_TABLE(lk_step_kernels_32, context->isa)
                                             : LK_PICK_TABLE(lk_step_kernels_64, context->isa);
    job->memory_per_thread = job->stepper->tiles_of_memory * LK_STEP_PIXELS * volume->pixel_stride;
    LK_SCRATCH(context, job->memory, team * job->memory_per_thread);
    memset(job->memory, 0, (size_t)(team * job->memory_per_thread));

    /* Flags are read eight at a time. */
    job->flags_per_band = lk_round_up(job->tiles[LK_X], 8);
    const int64_t bands = job->tiles[LK_Z] * job->tiles[LK_Y], tiles = bands * job->flags_per_band;
    const int64_t size = lk_round_up(tiles + bands, LK_LINE);
    flag *flags;
    LK_SCRATCH(context, job->bands, bands);
    LK_SCRATCH(context, flags, 2 * size);
    memset(flags, 0, (size_t)(2 * size));
    job->now = (awake){flags, flags + tiles};
    job->next = (awake){flags + size, flags + size + tiles};
    memset(job->now.bands, 1, (size_t)bands);
    for (int64_t i = 0; i < bands; i++)
        memset(job->now.tiles + i * job->flags_per_band, 1, (size_t)job->tiles[LK_X]);
    return LUMIK_OK;
}

/* Adds up in the order of the bands, whichever threads took them. */
static int64_t sum_up(const run *job, int64_t done, lk_outcome *outcome) {
    band all = {0};
    for (const band *row = job->bands; row < job->bands + job->band_count; row++) {
        all.stepped += row->stepped;
        all.changed |= row->changed;
        if (job->measures) {
            all.change.largest = fmax(all.change.largest, row->change.largest);
            all.change.squares += row->change.squares;
        }
    }
    *outcome =
        lk_outcome_of_steps(&job->stepping->stop, done, all.changed, all.change, *job->first_nan);
    return all.stepped;
}

lumik_status lk_step_on_cpu(const lk_problem *problem, const lk_stepping *stepping,
                            const lk_stepper *stepper, lk_outcome *outcome) {
    lumik_context *context = problem->context;
    const lk_stack *shape = &stepping->even;
    _Atomic uint64_t first_nan = LK_NONE;
    run job = {
        .stepping = stepping,
        .stepper = stepper,
        .tiles = {shape->planes, lk_divide_up(shape->height, LK_STEP_ROWS),
                  lk_divide_up(shape->width, LK_STEP_COLUMNS)},
        .first_nan = &first_nan,
    };
    const double cost = stepper->cost + NANOSECONDS_PER_COMMIT;
    const int64_t usual = lk_min(stepping->stop.cap, shape->planes + shape->height + shape->width);
    int64_t stepped = job.tiles[LK_Z] * job.tiles[LK_Y] * job.tiles[LK_X], unreported = 0;
    const int team = lk_threads_for(context, cost * (double)stepped * (double)lk_min(usual, 10));
    LK_TRY(prepare(&job, context, team));

    for (int64_t done = 0; !done || !lk_has_ended(&stepping->stop, outcome);) {
        job.from = done % 2 ? &stepping->odd : &stepping->even;
        job.to = done % 2 ? &stepping->even : &stepping->odd;
        job.measures = lk_measures(&stepping->stop, done);
        list_bands(&job);
        /* The last step tells how long this one takes. Long ones are cut finer, for balance. */
        const double nanoseconds = cost * (double)stepped;
        const int threads = lk_threads_for_round(team, nanoseconds);
        job.shares = threads * lk_clamp((int64_t)(nanoseconds / 50e3) / threads, 1, 16);
        LK_TRY(lk_parallel_for(context, threads, job.shares, step_share, &job));
        stepped = sum_up(&job, ++done, outcome);

        const awake spent = job.now;
        job.now = job.next;
        job.next = spent;
        if ((unreported += stepped) >= TILES_PER_REPORT) {
            LK_TRY(lk_report_work(problem, (double)done, (double)usual / 2));
            unreported = 0;
        }
    }
    return LUMIK_OK;
}
