#include "ops/solver/settle_cpu.h"

#include <string.h>

#include "core/parallel.h"
#include "ops/solver/heap.h"
#include "ops/solver/rows_cpu.h"

/* Visits whose results are held at once. */
#define BATCH 1024

/* A round takes the tiles up to the RANK-th lowest of SAMPLES keys. Fewer would save little work,
 * and leave threads idle. */
#define SAMPLES 16
#define RANK 5

/* Tiles that touch differ in colour. It is the lowest part of a key, and so breaks ties. */
#define COLOUR_BITS 3

typedef struct tile {
    uint64_t key; /* LK_NONE while it sleeps */
    uint64_t due, late, present;
    uint8_t colour;
    bool is_start, is_overdue;
} tile;

/* The tiles lie within a ring of absent ones, which nothing wakes. */
typedef struct run {
    const lk_settler *settler;
    int64_t sides[LK_AXES], strides[LK_AXES];
    lk_sweeps sweeps;
    tile *tiles;
    int64_t neighbours[26];
    int neighbour_count;

    int64_t *awake, *chosen;
    int64_t awake_count;
    lk_heap late; /* the tiles with rows that were put off */
    lk_visit *visits;
    int64_t visit_count, turn;
} run;

static void wake(run *job, int64_t index, const int64_t place[LK_AXES], uint64_t rows,
                 uint64_t key) {
    tile *woken = &job->tiles[index];
    if (!(rows &= woken->present))
        return;
    if (woken->key == LK_NONE)
        job->awake[job->awake_count++] = index;
    const uint64_t order = job->settler->sweeps
                               ? (uint64_t)lk_next_turn(&job->sweeps, place, job->turn + 1)
                               : key >> (COLOUR_BITS + 1);
    key = order << COLOUR_BITS | woken->colour;
    woken->key = key < woken->key ? key : woken->key;
    woken->due |= rows;
}

static uint64_t rows_present(const run *job, const int64_t place[LK_AXES]) {
    const lk_stack *volume = job->settler->volume;
    const int64_t depth = job->sides[LK_Z], height = job->sides[LK_Y];
    const uint64_t in_plane =
        UINT64_MAX >> (64 - lk_min(height, volume->height - place[LK_Y] * height));
    uint64_t rows = 0;
    for (int64_t z = lk_min(depth, volume->planes - place[LK_Z] * depth) - 1; z >= 0; z--)
        rows |= in_plane << z * height;
    return rows;
}

static void list_neighbours(run *job) {
    const int depth = job->sides[LK_Z] > 1;
    for (int z = -depth; z <= depth; z++) {
        for (int y = -1; y <= 1; y++) {
            for (int x = -1; x <= 1; x++) {
                const int steps = z * z + y * y + x * x;
                if (steps == 1 || (steps && job->settler->diagonals))
                    job->neighbours[job->neighbour_count++] =
                        z * job->strides[LK_Z] + y * job->strides[LK_Y] + x;
            }
        }
    }
}

static void describe(run *job, int64_t index, const int64_t place[LK_AXES]) {
    const int64_t z = place[LK_Z], y = place[LK_Y], x = place[LK_X];
    job->tiles[index].present = rows_present(job, place);
    job->tiles[index].colour = (uint8_t)((x + y + z) % 2 * 4 + z % 2 * 2 + y % 2);
}

static void start(run *job, int64_t index, const int64_t place[LK_AXES]) {
    job->tiles[index].is_start = true;
    wake(job, index, place, UINT64_MAX, 0);
}

static void for_tiles(run *job, lk_box pixels, void (*action)(run *, int64_t, const int64_t *)) {
    lk_span *along = pixels.along;
    for (int axis = 0; axis < LK_AXES; axis++)
        along[axis] =
            (lk_span){along[axis].first / job->sides[axis], along[axis].last / job->sides[axis]};
    for (int64_t z = along[LK_Z].first; z <= along[LK_Z].last; z++)
        for (int64_t y = along[LK_Y].first; y <= along[LK_Y].last; y++)
            for (int64_t x = along[LK_X].first; x <= along[LK_X].last; x++)
                action(job, z * job->strides[LK_Z] + y * job->strides[LK_Y] + x,
                       (int64_t[]){z, y, x});
}

static lumik_status prepare(run *job, lumik_context *context) {
    const int64_t *counts = job->sweeps.tiles, count = counts[LK_Z] * counts[LK_Y] * counts[LK_X];
    job->strides[LK_X] = 1;
    job->strides[LK_Y] = counts[LK_X] + 2;
    job->strides[LK_Z] = (counts[LK_Y] + 2) * job->strides[LK_Y];
    list_neighbours(job);
    const int64_t first = job->strides[LK_Z] * (job->sides[LK_Z] > 1) + job->strides[LK_Y] + 1;
    const int64_t size = counts[LK_Z] * job->strides[LK_Z] + 2 * first;
    LK_SCRATCH(context, job->tiles, size);
    LK_SCRATCH(context, job->awake, 2 * count);
    LK_SCRATCH(context, job->visits, lk_min(BATCH, count));
    LK_SCRATCH(context, job->late.entries, count + 1);
    LK_SCRATCH(context, job->late.places, size);
    memset(job->late.places, 0, (size_t)size * sizeof(*job->late.places));
    job->chosen = job->awake + count;
    for (int64_t i = 0; i < size; i++)
        job->tiles[i] = (tile){.key = LK_NONE};
    job->tiles += first;

    const lk_settler *settler = job->settler;
    const lk_stack *volume = settler->volume;
    const lk_box all = {{{0, volume->planes - 1}, {0, volume->height - 1}, {0, volume->width - 1}}};
    for_tiles(job, all, describe);
    for (int64_t i = 0; i < (settler->start ? settler->start_count : 1); i++)
        for_tiles(job, settler->start ? settler->start(settler->plan, i) : all, start);
    return LUMIK_OK;
}

static uint64_t key_at(const run *job, int64_t listed) {
    return job->tiles[job->awake[listed]].key;
}

/* A key as the settler knows it. */
static uint64_t plain_key(uint64_t key) {
    return key >> COLOUR_BITS << (COLOUR_BITS + 1);
}

/* Wakes the rows that were put off until no later than the earliest awake tile. */
static void recall_late_rows(run *job) {
    uint64_t lowest = LK_NONE;
    for (int64_t i = 0; i < job->awake_count; i++)
        lowest = key_at(job, i) < lowest ? key_at(job, i) : lowest;
    lowest = job->awake_count ? plain_key(lowest) : lk_heap_lowest(&job->late);
    while (job->late.count && lk_heap_lowest(&job->late) <= lowest) {
        const lk_heap_entry next = lk_heap_take(&job->late);
        tile *recalled = &job->tiles[next.item];
        wake(job, next.item, (int64_t[LK_AXES]){0}, recalled->late, next.key);
        recalled->late = 0;
        recalled->is_overdue = true;
    }
}

/* The highest key, less its colour, that goes in this round. */
static uint64_t find_threshold(const run *job) {
    uint64_t lowest[RANK];
    const int kept = job->settler->sweeps ? 1 : RANK;
    const int64_t samples = job->settler->sweeps ? job->awake_count : SAMPLES;
    if (job->awake_count <= kept && !job->settler->sweeps)
        return LK_NONE;
    memset(lowest, 0xff, sizeof(lowest));
    for (int64_t i = 0; i < samples; i++) {
        uint64_t key = key_at(job, job->settler->sweeps ? i : i * job->awake_count / SAMPLES);
        for (int place = 0; place < kept; place++) {
            const uint64_t held = lowest[place];
            lowest[place] = key < held ? key : held;
            key = key < held ? held : key;
        }
    }
    return lowest[kept - 1] >> COLOUR_BITS;
}

static bool leads_its_neighbours(const run *job, const tile *own) {
    bool leads = true;
    for (int i = 0; i < job->neighbour_count; i++)
        leads &= own->key < own[job->neighbours[i]].key;
    return leads;
}

/* The tile with the lowest key is always among them. */
static int64_t choose_tiles(run *job, uint64_t threshold) {
    int64_t chosen = 0, left = 0;
    for (int64_t i = 0; i < job->awake_count; i++) {
        const int64_t index = job->awake[i];
        const tile *candidate = &job->tiles[index];
        if (candidate->key >> COLOUR_BITS <= threshold && leads_its_neighbours(job, candidate))
            job->chosen[chosen++] = index;
        else
            job->awake[left++] = index;
    }
    job->awake_count = left;
    return chosen;
}

static void find_place(const run *job, int64_t index, int64_t place[LK_AXES]) {
    place[LK_Z] = index / job->strides[LK_Z];
    place[LK_Y] = index % job->strides[LK_Z] / job->strides[LK_Y];
    place[LK_X] = index % job->strides[LK_Z] % job->strides[LK_Y];
}

static void visit_tile(const void *shared, int64_t item, lk_worker *worker) {
    (void)worker;
    const run *job = shared;
    if (item >= job->visit_count)
        return;
    lk_visit *visit = &job->visits[item];
    find_place(job, visit->tile, visit->corner);
    for (int axis = 0; axis < LK_AXES; axis++)
        visit->corner[axis] *= job->sides[axis];
    visit->wake_count = 0;
    job->settler->settle(job->settler->plan, visit);
}

static void wake_neighbours(run *job, const lk_visit *visit) {
    job->tiles[visit->tile].late |= visit->late_rows;
    if (visit->late_rows)
        lk_heap_offer(&job->late, visit->tile, visit->late_key);
    for (const lk_wake *call = visit->wakes; call < visit->wakes + visit->wake_count; call++) {
        int64_t index = visit->tile, place[LK_AXES] = {0};
        for (int axis = 0; axis < LK_AXES; axis++)
            index += call->toward[axis] * job->strides[axis];
        if (job->settler->sweeps)
            find_place(job, index, place);
        wake(job, index, place, call->rows, call->key);
    }
}

static lumik_status visit_batch(run *job, lumik_context *context, int team, const int64_t *chosen) {
    for (int64_t i = 0; i < job->visit_count; i++) {
        tile *visited = &job->tiles[chosen[i]];
        lk_visit *visit = &job->visits[i];
        visit->tile = chosen[i];
        visit->due = visited->due;
        visit->present = visited->present;
        visit->is_start = &visited->is_start;
        visit->key =
            job->settler->sweeps || visited->is_overdue ? LK_NONE : plain_key(visited->key);
        visit->late_rows = 0;
        visited->is_overdue = false;
        visited->key = LK_NONE;
        visited->due = 0;
    }
    const int threads = lk_threads_for_round(team, job->settler->cost * (double)job->visit_count);
    LK_TRY(lk_parallel_for(context, threads, lk_max(job->visit_count, threads), visit_tile, job));
    for (int64_t i = 0; i < job->visit_count; i++)
        wake_neighbours(job, &job->visits[i]);
    return LUMIK_OK;
}

lumik_status lk_settle_on_cpu(const lk_problem *problem, const lk_settler *settler,
                              lk_outcome *outcome) {
    lumik_context *context = problem->context;
    const lk_stack *volume = settler->volume;
    const int64_t depth = volume->planes > 1 ? 8 : 1;
    run job = {.settler = settler,
               .sides = {depth, LK_TILE_ROWS / depth, LK_LINE / volume->pixel_stride},
               .turn = -1};
    int64_t counts[LK_AXES];
    for (int axis = 0; axis < LK_AXES; axis++)
        counts[axis] = lk_divide_up(lk_side(volume, axis), job.sides[axis]);
    job.sweeps = lk_sweeps_over(counts);
    LK_TRY(prepare(&job, context));
    const double tile_count = (double)(counts[LK_Z] * counts[LK_Y] * counts[LK_X]);
    const int team = lk_threads_for(context, settler->cost * tile_count);

    int64_t done = 0, visited = 0, reported = 0;
    while (job.awake_count || job.late.count) {
        if (job.late.count)
            recall_late_rows(&job);
        const uint64_t threshold = find_threshold(&job);
        job.turn = (int64_t)threshold;
        const int64_t begun = settler->sweeps ? job.turn / job.sweeps.turns + 1 : done + 1;
        if (begun > settler->cap)
            break;
        done = begun;
        const int64_t chosen = choose_tiles(&job, threshold);
        for (int64_t first = 0; first < chosen; first += BATCH) {
            visited += job.visit_count = lk_min(BATCH, chosen - first);
            LK_TRY(visit_batch(&job, context, team, job.chosen + first));
            if (visited - reported >= BATCH)
                LK_TRY(lk_report_work(problem, (double)(reported = visited), 2 * tile_count));
        }
    }
    *outcome = lk_outcome_of_settling(done, job.awake_count);
    return LUMIK_OK;
}
