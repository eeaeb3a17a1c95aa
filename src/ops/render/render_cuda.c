/* Lays out the GPU's scratch, and carries over what lies in host memory. */
#include "cuda/runtime.h"
#include "ops/render/batches.h"
#include "ops/render/render_launch.h"

#define BATCH_ROWS ((int64_t)1 << 24)

/* Each keeps a sector of entries open in the cache. */
#define MAX_CURSORS (1 << 16)

/* A column travels as an image this wide, so that threads and the bus share the work. */
#define FOLDED_WIDTH 4096

typedef struct rendering {
    lk_render_plan plan;  /* with its image on the GPU */
    lk_render_plan batch; /* with its columns there too */
    lk_bins bins;
    unsigned jobs;
} rendering;

static lumik_status upload_rows(lumik_context *context, char *to, const lk_column *from,
                                int64_t first, int64_t height, int64_t width) {
    if (!height || !width)
        return LUMIK_OK;
    const lk_stack host = {
        .data = (char *)from->data + first * from->stride,
        .type = from->type,
        .memory = from->memory,
        .planes = 1,
        .height = height,
        .width = width,
        .row_stride = width * from->stride,
        .pixel_stride = from->stride,
    };
    lk_stack gpu = lk_stack_like(host, from->type, LUMIK_MEMORY_CUDA, 1);
    gpu.data = to + first * gpu.pixel_stride;
    return lk_cuda_transfer(context, &gpu, &host);
}

static lumik_status upload_column(lumik_context *context, lk_column *column, int64_t rows) {
    const int64_t size = lk_size_of(column->type), rest = rows % FOLDED_WIDTH;
    char *copy;
    LK_CUDA_SCRATCH(context, copy, rows * size);
    LK_TRY(upload_rows(context, copy, column, 0, rows / FOLDED_WIDTH, FOLDED_WIDTH));
    LK_TRY(upload_rows(context, copy, column, rows - rest, 1, rest));
    *column = (lk_column){copy, size, column->type, LUMIK_MEMORY_CUDA, 0};
    return LUMIK_OK;
}

static lumik_status bring_columns(lumik_context *context, rendering *job, const lk_batch *batch) {
    job->batch = job->plan;
    job->batch.rows = batch->rows;
    for (int i = 0; i < LK_RENDER_COLUMNS; i++) {
        const lk_column *whole = &job->plan.columns[i];
        lk_column *part = &job->batch.columns[i];
        if (!whole->data)
            continue;
        part->data += batch->first * part->stride;
        if (i > 0 && lk_same_column(whole, whole - 1))
            *part = part[-1];
        else if (part->memory != LUMIK_MEMORY_CUDA)
            LK_TRY(upload_column(context, part, batch->rows));
    }
    return LUMIK_OK;
}

static bool has_own_sigmas_y(const lk_render_plan *plan) {
    const lk_column *sigmas = &plan->columns[LK_SIGMAS];
    return !lk_same_column(&sigmas[LK_ALONG_X], &sigmas[LK_ALONG_Y]) ||
           plan->axes[LK_ALONG_X].pixel_size != plan->axes[LK_ALONG_Y].pixel_size;
}

/* A second try takes the same scratch again. */
static lumik_status file_entries(lumik_context *context, rendering *job, int64_t room) {
    const int taken = context->gpu_scratch.taken;
    job->bins.entry_room = (unsigned)room;
    LK_CUDA_SCRATCH(context, job->bins.entries, room + LK_ENTRIES_OVERREAD);
    if (has_own_sigmas_y(&job->plan))
        LK_CUDA_SCRATCH(context, job->bins.sigmas_y, room + LK_ENTRIES_OVERREAD);
    context->gpu_scratch.taken = taken;
    return lk_cuda_check(context, lk_launch_file(&context->cuda->gpu, &job->batch, &job->bins));
}

static lumik_status count_batch(lumik_context *context, void *state, lk_batch *batch) {
    if (!batch->rows)
        return LUMIK_OK;
    rendering *job = state;
    lk_bins *bins = &job->bins;
    const lk_gpu *gpu = &context->cuda->gpu;
    LK_TRY(bring_columns(context, job, batch));

    const int64_t chunks = lk_divide_up(batch->rows, LK_CHUNK_ROWS);
    const bool in_runs = bins->count <= LK_MAX_BINS_IN_RUNS;
    bins->copies = in_runs ? 1 : (unsigned)lk_clamp(MAX_CURSORS / bins->count, 1, chunks);
    /* In one piece, to be cleared at once. */
    const int64_t cleared =
        (int64_t)(sizeof(*bins->totals) + sizeof(*bins->cursors) * bins->count * bins->copies);
    char *counters;
    LK_CUDA_SCRATCH(context, counters, cleared);
    bins->totals = (lk_bin_totals *)counters;
    bins->cursors = (unsigned *)(bins->totals + 1);
    if (in_runs)
        LK_CUDA_SCRATCH(context, bins->runs, chunks * bins->count);
    bins->job_room = bins->count + (unsigned)(batch->room / LK_JOB_ENTRIES);
    LK_CUDA_SCRATCH(context, bins->jobs, bins->job_room);

    lk_bin_totals totals;
    LK_CUDA_TRY(context, cudaMemsetAsync(counters, 0, (size_t)cleared, gpu->stream));
    LK_CUDA_TRY(context, lk_launch_count(gpu, &job->batch, bins));
    LK_TRY(lk_cuda_start_fetch(context, bins->totals, sizeof(totals)));
    /* On a guess, so that the GPU has work while the totals come back. */
    LK_TRY(file_entries(context, job, batch->rows * 3 / 2 + LK_CHUNK_ROWS));
    LK_TRY(lk_cuda_finish_fetch(context, &totals, sizeof(totals)));
    batch->entries = (int64_t)totals.entries;
    batch->drawn = (int64_t)totals.drawn;
    batch->skipped = (int64_t)totals.skipped;
    job->jobs = (unsigned)totals.jobs;
    return LUMIK_OK;
}

static lumik_status draw_batch(lumik_context *context, void *state, const lk_batch *batch) {
    rendering *job = state;
    const lk_gpu *gpu = &context->cuda->gpu;
    if (batch->entries > job->bins.entry_room)
        LK_TRY(file_entries(context, job, batch->entries));

    if (batch->entries)
        LK_CUDA_TRY(context, lk_launch_draw(gpu, &job->batch, &job->bins, job->jobs));
    return LUMIK_OK;
}

lumik_status lk_render_on_cuda(lumik_context *context, const lk_render_plan *plan,
                               lumik_render_counts *counts) {
    const lk_stack *out = &plan->out;
    const bool staged = out->memory != LUMIK_MEMORY_CUDA;
    rendering job = {.plan = *plan};
    if (staged)
        LK_TRY(lk_cuda_scratch_stack(context, out, LUMIK_F32, &job.plan.out));
    if (staged && plan->adds)
        LK_TRY(lk_cuda_transfer(context, &job.plan.out, out));
    if (!plan->adds)
        LK_CUDA_TRY(context, lk_launch_clear(&context->cuda->gpu, &job.plan.out));

    job.bins.across = (unsigned)lk_divide_up(out->width, LK_BIN_SIDE);
    job.bins.down = (unsigned)lk_divide_up(out->height, LK_BIN_SIDE);
    job.bins.count = (unsigned)out->planes * job.bins.down * job.bins.across;
    const lk_renderer renderer = {count_batch, draw_batch, &job, job.bins.count, BATCH_ROWS};
    LK_TRY(lk_render_batches(context, plan, &renderer, counts));
    return staged ? lk_cuda_transfer(context, out, &job.plan.out) : LUMIK_OK;
}
