/* A band is a row of tiles. A step lists the bands that hold an awake tile, and each thread takes a
 * run of that list, so it mostly finds its tiles in its own cache. */
#include "ops/solver/steps_cpu.h"

#include <string.h>

#include "core/parallel.h"
#include "ops/solver/rows_cpu.h"
#include "ops/stencil/border.h"

/* Prefetching looks this far ahead, once a thread has more tiles than its cache holds. */
#define TILES_AHEAD 4
#define TILES_IN_CACHE 64

#define TILES_PER_REPORT 4096
#define NANOSECONDS_PER_COMMIT 30

/* Several threads may set one in a step. Nobody reads it before the next. */
typedef _Atomic uint8_t flag;

typedef struct awake {
    flag *tiles, *bands;
} awake;

typedef struct band {
    int64_t index, z, y;
    int64_t stepped; /* tiles */
    bool may_echo, changed;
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
    bool measures, prefetches;
    bool backwards; /* every other step, so it starts with what the caches still hold */
    band *bands;
    int64_t band_count, shares;
    int threads;
    _Atomic uint64_t *first_nan;
} run;

static void set(flag *to) {
    atomic_store_explicit(to, 1, memory_order_relaxed);
}

static void wake_readers(const run *job, const lk_step_tile *tile, lk_changed_lines changed) {
    const int64_t *reach = job->stepping->reach, *at = tile->corner;
    const bool wraps = job->stepping->wraps;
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
            const int64_t index =
                wraps ? lk_modulo(z, depth) * down + lk_modulo(y, down) : z * down + y;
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
    int found = 0;
    echoes[found++] = (echo){first, first, count};
    const int64_t end = lk_may_echo(job->stepping, axis, first, count) ? first + count : first;
    const int64_t reach = job->stepping->reach[axis], late = lk_side(job->to, axis) - 1 - reach;
    for (int64_t at = first; at < end; at = at < reach ? at + 1 : lk_max(at + 1, late))
        for (uint32_t bits = lk_echoes_of(job->stepping, axis, at); bits; bits &= bits - 1)
            echoes[found++] =
                (echo){at, lk_place_of_echo(job->stepping, axis, __builtin_ctz(bits)), 1};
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

static void find_nan(const run *job, const lk_step_tile *tile) {
    const lk_stack *volume = job->to;
    for (int i = 0; i < tile->rows * LK_STEP_COLUMNS; i++) {
        const double value = volume->type == LUMIK_F32 ? ((const float *)tile->memory)[i]
                                                       : ((const double *)tile->memory)[i];
        const int64_t y = tile->corner[LK_Y] + i / LK_STEP_COLUMNS,
                      x = tile->corner[LK_X] + i % LK_STEP_COLUMNS;
        if (x < volume->width && isnan(value))
            lk_keep_least(
                job->first_nan,
                (uint64_t)((tile->corner[LK_Z] * volume->height + y) * volume->width + x));
    }
}

/* An awake tile, on its way to being stepped. */
typedef struct waiting {
    band *row;
    int64_t x, offset;
} waiting;

/* The processor cannot foresee so many short rows. GCC would drop a call to this, as pure. */
LK_ALWAYS_INLINE void prefetch_tile(const run *job, int64_t offset) {
    const int64_t stride = job->from->row_stride, bytes = LK_STEP_COLUMNS * job->from->pixel_stride;
    const lk_stepping *plan = job->stepping;
    for (int i = -2; i < plan->field_count; i++) {
        const char *first = i == -2   ? job->from->data
                            : i == -1 ? job->to->data
                                      : plan->fields + i * plan->field_spacing;
        for (int64_t x = 0; x < bytes; x += LK_LINE) {
            const char *line = first + offset + x;
#pragma GCC unroll 8
            for (int y = 0; y < LK_STEP_ROWS; y++, line += stride)
                __builtin_prefetch(line, 0, 2);
        }
    }
}

static void step_tile(const run *job, const waiting *next, char *memory) {
    band *row = next->row;
    const lk_step_tile tile = {
        .corner = {row->z, row->y, next->x},
        .rows = (int)lk_min(LK_STEP_ROWS, job->from->height - row->y),
        .columns = (int)lk_min(LK_STEP_COLUMNS, job->from->width - next->x),
        .offset = next->offset,
        .state = job->from->data + next->offset,
        .row_stride = job->from->row_stride,
        .memory = memory,
    };
    job->stepper->step(job->stepper->plan, &tile);
    const lk_changed_lines changed = job->kernels->commit(&tile, job->to->data + tile.offset);
    row->stepped++;
    if (row->may_echo || lk_may_echo(job->stepping, LK_X, next->x, tile.columns))
        extend(job, &tile);
    if (!changed.rows)
        return;
    row->changed = true;
    wake_readers(job, &tile, changed);
    if (job->measures)
        job->kernels->measure(&tile, &row->change);
    if (changed.has_nan)
        find_nan(job, &tile);
}

static void step_share(const void *shared, int64_t share, lk_worker *worker) {
    const run *job = shared;
    char *memory = job->memory + worker->index * job->memory_per_thread;
    waiting queue[TILES_AHEAD];
    int64_t count = 0;
    share = job->backwards && job->shares > job->threads ? job->shares - 1 - share : share;
    const int64_t start = job->band_count * share / job->shares;
    const int64_t end = job->band_count * (share + 1) / job->shares;
    for (int64_t i = start; i < end; i++) {
        band *row = &job->bands[job->backwards ? start + end - 1 - i : i];
        row->z = row->index / job->tiles[LK_Y];
        row->y = row->index % job->tiles[LK_Y] * LK_STEP_ROWS;
        row->may_echo = lk_may_echo(job->stepping, LK_Z, row->z, 1) ||
                        lk_may_echo(job->stepping, LK_Y, row->y, LK_STEP_ROWS);
        uint64_t *flags = (uint64_t *)(job->now.tiles + row->index * job->flags_per_band);
        for (int64_t first = 0; first < job->tiles[LK_X]; first += 8, flags++) {
            for (; *flags; *flags &= *flags - 1, count++) {
                const int64_t x = (first + __builtin_ctzll(*flags) / 8) * LK_STEP_COLUMNS;
                const int64_t offset =
                    lk_stack_pixel(job->from, row->z, row->y, x) - job->from->data;
                if (job->prefetches)
                    prefetch_tile(job, offset);
                if (count >= TILES_AHEAD)
                    step_tile(job, &queue[count % TILES_AHEAD], memory);
                queue[count % TILES_AHEAD] = (waiting){row, x, offset};
            }
        }
    }
    for (int64_t i = lk_max(count - TILES_AHEAD, 0); i < count; i++)
        step_tile(job, &queue[i % TILES_AHEAD], memory);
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
        job.backwards = done % 2;
        job.measures = lk_measures(&stepping->stop, done);
        list_bands(&job);
        /* The last step tells how long this one takes. Long ones are cut finer, for balance. */
        const double nanoseconds = cost * (double)stepped;
        const int threads = job.threads = lk_threads_for_round(team, nanoseconds);
        job.prefetches = stepped > (int64_t)TILES_IN_CACHE * threads;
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
