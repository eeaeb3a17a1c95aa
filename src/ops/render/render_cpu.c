/* Threads sort a batch into tiles, and then each tile is drawn by one thread. The sort is stable
 * and the tiles depend on the image alone, so sums have one order for any number of threads. */
#include <string.h>

#include "ops/driver/tiles.h"
#include "ops/render/batches.h"
#include "ops/render/render_kernels.h"

/* Every batch passes over the image, so a larger image takes larger batches. */
#define MIN_BATCH_ROWS ((int64_t)1 << 20)
#define PIXELS_PER_BATCH_ROW 32

/* A sort into this many tiles is cheap, so they shrink until they fit the first-level cache. Those
 * of a small image shrink further, to feed more threads. Bits are those of a tile's area. */
#define EASY_TILES 512
#define CACHED_TILE_BITS 13
#define WANTED_TILES 32
#define MIN_TILE_BITS 10

/* A sheet is emptied after this many entries, so that a crowded pixel loses no precision. */
#define ENTRIES_PER_SHEET 4096

/* In nanoseconds. */
#define SORT_COST 3
#define ENTRY_COST 10
#define PIXEL_COST 0.2

typedef struct rendering {
    const lk_render_plan *plan;
    lk_sorter sorter;
    const lk_sort_kernels *sort;
    const lk_draw_kernels *draw;
    int64_t tiles;

    lk_batch batch;
    int parts;        /* of the batch, each sorted by one thread */
    int64_t *cursors; /* for each part a row of `pitch`: first counts, then places in `entries` */
    int64_t pitch;
    lk_tally *tallies; /* for each part */
    lk_entry *entries;
    char *sheets;
} rendering;

static void sort_part(const void *shared, int64_t part, lk_worker *worker) {
    const rendering *job = shared;
    const lk_batch *batch = &job->batch;
    const int64_t runs = lk_divide_up(batch->rows, LK_SORT_RUN);
    int64_t *cursors = job->cursors + part * job->pitch;
    lk_tally tally = {0};
    if (!job->entries)
        memset(cursors, 0, (size_t)job->tiles * sizeof(*cursors));
    for (int64_t run = part * runs / job->parts; run < (part + 1) * runs / job->parts; run++) {
        const int64_t done = run * LK_SORT_RUN;
        const int rows = (int)lk_min(LK_SORT_RUN, batch->rows - done);
        if (job->entries)
            job->sort->file(&job->sorter, batch->first + done, rows, cursors, job->entries);
        else
            job->sort->count(&job->sorter, batch->first + done, rows, cursors, &tally);
        if (run % 64 == 63 && !lk_advance(worker, 0, 0))
            break;
    }
    job->tallies[part] = tally;
}

static lumik_status count_batch(lumik_context *context, void *state, lk_batch *batch) {
    rendering *job = state;
    job->batch = *batch;
    job->entries = NULL;
    /* Each part costs a row of counts, too. */
    job->parts = (int)lk_clamp(batch->rows / job->tiles, 1,
                               lk_threads_for(context, (double)batch->rows * SORT_COST));
    LK_SCRATCH(context, job->cursors, job->parts * job->pitch);
    LK_SCRATCH(context, job->tallies, job->parts);
    LK_TRY(lk_parallel_for(context, job->parts, job->parts, sort_part, job));

    for (int64_t tile = 0; tile < job->tiles; tile++) {
        for (int part = 0; part < job->parts; part++) {
            int64_t *cursor = &job->cursors[part * job->pitch + tile];
            const int64_t count = *cursor;
            *cursor = batch->entries;
            batch->entries += count;
        }
    }
    for (int part = 0; part < job->parts; part++) {
        batch->drawn += job->tallies[part].drawn;
        batch->skipped += job->tallies[part].skipped;
    }
    return LUMIK_OK;
}

/* Once the entries are filed, the last part's cursors stand at the ends of the tiles. */
static int64_t entries_before(const rendering *job, int64_t tile) {
    return tile ? job->cursors[(job->parts - 1) * job->pitch + tile - 1] : 0;
}

static lk_stack pixels_of_tile(const rendering *job, int64_t tile) {
    const lk_sorter *sorter = &job->sorter;
    const int x_bits = sorter->bits[LK_ALONG_X], y_bits = sorter->bits[LK_ALONG_Y];
    const int64_t row = tile / sorter->tiles_across;
    const int64_t x = tile % sorter->tiles_across << x_bits, y = row % sorter->tiles_down << y_bits;
    lk_stack pixels = job->plan->out;
    pixels.data = lk_stack_pixel(&pixels, row / sorter->tiles_down, y, x);
    pixels.height = lk_min(pixels.height - y, 1 << y_bits);
    pixels.width = lk_min(pixels.width - x, 1 << x_bits);
    return pixels;
}

static lk_box box_of(const lk_entry *entry) {
    const lk_span x = lk_unpack_span(LK_ALONG_X, entry->pixels);
    const lk_span y = lk_unpack_span(LK_ALONG_Y, entry->pixels);
    return (lk_box){y.first, y.last + 1, x.first, x.last + 1};
}

/* Whether visiting each entry's own pixels beats a pass over the tile. */
static bool are_sparse(const lk_entry *entries, int64_t count, const lk_stack *pixels) {
    const int64_t rows_more = 4, columns_more = 24;
    int64_t budget = pixels->height * pixels->width;
    for (int64_t i = 0; i < count && budget > 0; i++) {
        const lk_box box = box_of(&entries[i]);
        budget -= (box.bottom - box.top + rows_more) * (box.right - box.left + columns_more);
    }
    return budget > 0;
}

static void draw_sheet(const rendering *job, void *sheet, const lk_entry *entries, int64_t count,
                       const lk_stack *pixels, lk_flush how) {
    const lk_box whole = {0, (int)pixels->height, 0, (int)pixels->width};
    job->draw->draw(sheet, job->plan->axes[LK_ALONG_X].model, entries, count);
    if (how == LK_FLUSH_ADDS && are_sparse(entries, count, pixels))
        for (int64_t i = 0; i < count; i++)
            job->draw->flush(sheet, box_of(&entries[i]), pixels, how);
    else
        job->draw->flush(sheet, whole, pixels, how);
}

static int64_t work_for(const lk_batch *batch, int64_t entries) {
    return (int64_t)((double)entries / (double)lk_max(batch->entries, 1) * (double)batch->rows *
                     LK_WORK_PER_ROW);
}

static void draw_tile(const void *shared, int64_t tile, lk_worker *worker) {
    const rendering *job = shared;
    const lk_stack pixels = pixels_of_tile(job, tile);
    const int64_t end = entries_before(job, tile + 1);
    int64_t done = entries_before(job, tile);
    lk_flush how = job->batch.adds ? LK_FLUSH_ADDS : LK_FLUSH_STORES;
    if (!job->batch.adds && end - done <= ENTRIES_PER_SHEET &&
        lk_plane_of(&job->plan->out, 0).streamed)
        how = LK_FLUSH_STREAMS;
    int64_t count;
    do {
        count = lk_min(end - done, ENTRIES_PER_SHEET);
        draw_sheet(job, job->sheets + worker->index * job->draw->sheet_bytes, job->entries + done,
                   count, &pixels, how);
        if (how == LK_FLUSH_STREAMS)
            lk_stream_fence();
        how = LK_FLUSH_ADDS;
        done += count;
    } while (lk_advance(worker, work_for(&job->batch, count), work_for(&job->batch, 4096)) &&
             done < end);
}

static lumik_status draw_batch(lumik_context *context, void *state, const lk_batch *batch) {
    rendering *job = state;
    job->batch = *batch;
    LK_SCRATCH(context, job->entries, batch->entries);
    LK_TRY(lk_parallel_for(context, job->parts, job->parts, sort_part, job));

    /* Entries beyond one a point are a sign of wide points, which cost far more. */
    const double pixels = batch->adds ? 0 : (double)lk_stack_pixels(&job->plan->out);
    const double entries = (double)batch->entries + 30 * (double)(batch->entries - batch->drawn);
    const int threads = (int)lk_min(
        lk_threads_for(context, entries * ENTRY_COST + pixels * PIXEL_COST), job->tiles);
    LK_SCRATCH(context, job->sheets, threads * job->draw->sheet_bytes);
    memset(job->sheets, 0, (size_t)(threads * job->draw->sheet_bytes));
    return lk_parallel_for(context, threads, job->tiles, draw_tile, job);
}

static void choose_tiles(rendering *job) {
    const lk_stack *out = &job->plan->out;
    lk_sorter *sorter = &job->sorter;
    int *x_bits = &sorter->bits[LK_ALONG_X], *y_bits = &sorter->bits[LK_ALONG_Y];
    *x_bits = LK_TILE_WIDTH_BITS;
    *y_bits = LK_TILE_HEIGHT_BITS;
    for (;; --*(*x_bits > *y_bits ? x_bits : y_bits)) {
        sorter->tiles_across = lk_divide_up(out->width, 1 << *x_bits);
        sorter->tiles_down = lk_divide_up(out->height, 1 << *y_bits);
        job->tiles = out->planes * sorter->tiles_down * sorter->tiles_across;
        const int bits = *x_bits + *y_bits;
        if (job->tiles >= (bits > CACHED_TILE_BITS ? EASY_TILES : WANTED_TILES) ||
            bits == MIN_TILE_BITS)
            break;
    }
    job->pitch = lk_round_up(job->tiles, LK_LINE / (int64_t)sizeof(*job->cursors));
}

lumik_status lk_render_on_cpu(lumik_context *context, const lk_render_plan *plan,
                              lumik_render_counts *counts) {
    rendering job = {
        .plan = plan,
        .sorter = {.plan = plan},
        .sort = LK_PICK_TABLE(lk_sort_kernels, context->isa),
        .draw = LK_PICK_TABLE(lk_draw_kernels, context->isa),
    };
    choose_tiles(&job);
    const int64_t rows = lk_max(MIN_BATCH_ROWS, lk_stack_pixels(&plan->out) / PIXELS_PER_BATCH_ROW);
    const lk_renderer renderer = {count_batch, draw_batch, &job, job.tiles, rows};
    return lk_render_batches(context, plan, &renderer, counts);
}
