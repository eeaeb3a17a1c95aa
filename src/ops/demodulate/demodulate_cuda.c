/* Sends a cycle to the kernel in bands of rows. Planes in ordinary host memory pass through the two
 * pinned bounce buffers: while the GPU works from one, the host empties and refills the other. */
#include "core/strided.h"
#include "cuda/runtime.h"
#include "ops/demodulate/launch.h"
#include "ops/demodulate/plan.h"

#define FEWEST_BANDS 4
#define SMALLEST_BAND_BYTES ((int64_t)256 << 10)
#define LARGEST_BAND_BYTES ((int64_t)16 << 20)
#define MOST_BAND_PIXELS LUMIK_MAX_GPU_SIDE
#define PLANE_ALIGNMENT 256

/* Blocks that come and go keep memory busier than blocks that stay, but each has sums to write. */
#define TURNS_A_BLOCK 4
#define FEWEST_BLOCKS_EACH 4 /* multiprocessor */
#define MOST_BLOCKS_EACH 32

/* The host reads more sums than this slower than the GPU folds them. */
#define MOST_HOST_SUMS 512

/* A bounce buffer holds the blocks' sums, then any table of steps, then the staged planes. */
typedef struct banding {
    const lk_cycle_plan *plan;
    int64_t rows, multiprocessors;
    int64_t table_offset, planes_offset, bounce_size;
    lk_band_step *table;
    lk_sums *unfolded;
    bool waits; /* for the GPU: something comes from the host or goes to it */
} banding;

/* Walks the planes of one band. */
typedef struct cursor {
    const banding *job;
    int64_t top, rows;
    char *next_staged;
} cursor;

static bool is_staged(const lk_stack *plane) {
    return plane->data && plane->memory == LUMIK_MEMORY_HOST;
}

static int64_t staged_size(const lk_stack *plane, int64_t rows) {
    return lk_round_up(rows * plane->width * lk_size_of(plane->type), PLANE_ALIGNMENT);
}

static int64_t rows_a_band(const lk_cycle_plan *plan) {
    int64_t row_bytes = 0, rows = MOST_BAND_PIXELS / plan->width;
    for (const lk_stack *plane = plan->planes; plane < plan->planes + plan->plane_count; plane++)
        row_bytes += is_staged(plane) ? plan->width * lk_size_of(plane->type) : 0;
    if (row_bytes) {
        const int64_t bytes = lk_clamp(row_bytes * plan->height / FEWEST_BANDS, SMALLEST_BAND_BYTES,
                                       LARGEST_BAND_BYTES);
        rows = lk_divide_up(bytes, row_bytes);
    }
    /* In fours, so that every band starts on a vector. */
    return lk_min(rows < 4 ? rows : rows / 4 * 4, plan->height);
}

static unsigned blocks_for(const banding *job, int64_t rows) {
    const int64_t turns = lk_divide_up(rows * job->plan->width, LK_BAND_BLOCK_PIXELS);
    return (unsigned)lk_min(turns, lk_clamp(turns / TURNS_A_BLOCK,
                                            FEWEST_BLOCKS_EACH * job->multiprocessors,
                                            MOST_BLOCKS_EACH * job->multiprocessors));
}

static lumik_status lay_out(lumik_context *context, const lk_cycle_plan *plan, banding *job) {
    const int64_t steps = plan->method->steps;
    const bool has_table = steps > LK_STEPS_IN_LAUNCH;
    *job = (banding){
        .plan = plan,
        .rows = rows_a_band(plan),
        .multiprocessors = context->cuda->gpu.multiprocessors,
        .waits = plan->wants_sums || has_table,
    };
    job->table_offset = MOST_HOST_SUMS * (int64_t)sizeof(lk_sums);
    job->bounce_size = job->planes_offset = lk_round_up(
        job->table_offset + has_table * steps * (int64_t)sizeof(lk_band_step), PLANE_ALIGNMENT);
    for (const lk_stack *plane = plan->planes; plane < plan->planes + plan->plane_count; plane++) {
        job->bounce_size += is_staged(plane) ? staged_size(plane, job->rows) : 0;
        job->waits |= plane->data && plane->memory != LUMIK_MEMORY_CUDA;
    }
    if (has_table)
        LK_CUDA_SCRATCH(context, job->table, steps);
    if (blocks_for(job, job->rows) > MOST_HOST_SUMS)
        LK_CUDA_SCRATCH(context, job->unfolded, MOST_BLOCKS_EACH * job->multiprocessors);
    return LUMIK_OK;
}

static cursor cursor_at(const banding *job, int64_t band, const lk_bounce *bounce) {
    const int64_t top = band * job->rows;
    return (cursor){job, top, lk_min(job->rows, job->plan->height - top),
                    job->waits ? (char *)bounce->buffer.data + job->planes_offset : NULL};
}

/* The band of the next plane, as the caller has it and as the kernel sees it. */
static void step_to(cursor *at, const lk_stack *plane, lk_stack *callers, lk_stack *kernels) {
    *callers = *plane;
    callers->data = lk_stack_pixel(plane, 0, at->top, 0);
    callers->height = at->rows;
    *kernels = *callers;
    if (is_staged(plane)) {
        *kernels = lk_stack_like(*callers, plane->type, LUMIK_MEMORY_PINNED, 1);
        kernels->data = at->next_staged;
        at->next_staged += staged_size(plane, at->rows);
    }
}

static bool is_in_quads(const lk_stack *plane) {
    const int64_t size = lk_size_of(plane->type), alignment = lk_min(4 * size, 16);

    return plane->pixel_stride == size && (intptr_t)plane->data % alignment == 0 &&
           (lk_rows_join(plane) ? plane->height * plane->width % 4 == 0
                                : plane->width % 4 == 0 && plane->row_stride % alignment == 0);
}

static lumik_status fill_band(lumik_context *context, cursor *at, lk_band *band,
                              lk_band_step *steps) {
    const lk_cycle_plan *plan = at->job->plan;
    for (int64_t i = 0; i < plan->plane_count; i++) {
        if (!plan->planes[i].data)
            continue;
        lk_stack callers, kernels;
        step_to(at, &plan->planes[i], &callers, &kernels);
        if (i >= LK_FIRST_MAP && is_staged(&callers))
            LK_TRY(lk_move_stack(context, &kernels, &callers));
        band->in_quads &= is_in_quads(&kernels);
        lk_band_plane *plane = i < LK_FIRST_MAP     ? &band->outputs[i]
                               : i < LK_FIRST_FRAME ? &band->maps[i - LK_FIRST_MAP]
                                                    : &steps[i - LK_FIRST_FRAME].frame;
        *plane =
            (lk_band_plane){kernels.data, kernels.row_stride, kernels.pixel_stride, kernels.type};
    }
    for (int k = 0; band->weighted && k < band->step_count; k++)
        steps[k].weights = plan->method->weights[k];
    band->steps[0] = steps[0];
    return LUMIK_OK;
}

static bool is_bare(const lk_cycle_plan *plan) {
    bool bare = !plan->method->rules.has_saturation && !plan->method->rules.min_amplitude;
    for (int i = 0; i < LK_FIRST_FRAME; i++)
        bare &= (plan->planes[i].data != NULL) == (i <= LK_OUTPUT_PLANE(LUMIK_QUANTITY_PHASE));
    return bare;
}

static lumik_status start_band(lumik_context *context, const banding *job, int64_t index) {
    const lk_method *method = job->plan->method;
    const lk_gpu *gpu = &context->cuda->gpu;
    lk_bounce *bounce = &context->cuda->bounces[index & 1];
    if (job->waits)
        LK_TRY(lk_cuda_await_bounce(context, bounce, job->bounce_size));
    cursor at = cursor_at(job, index, bounce);
    const unsigned blocks = blocks_for(job, at.rows);
    const bool folds = job->plan->wants_sums && blocks > MOST_HOST_SUMS;
    lk_band band = {
        .rules = method->rules,
        .width = (unsigned)job->plan->width,
        .pixels = (unsigned)(at.rows * job->plan->width),
        .step_count = (int)method->steps,
        .weighted = method->weights,
        .bare = is_bare(job->plan),
        .in_quads = true,
        .sums = folds                   ? job->unfolded
                : job->plan->wants_sums ? bounce->buffer.data
                                        : NULL,
        .table = job->table,
    };
    lk_band_step *steps =
        job->table ? (lk_band_step *)((char *)bounce->buffer.data + job->table_offset) : band.steps;
    LK_TRY(fill_band(context, &at, &band, steps));
    if (job->table)
        LK_CUDA_TRY(context,
                    cudaMemcpyAsync(job->table, steps, (size_t)method->steps * sizeof(*steps),
                                    cudaMemcpyHostToDevice, gpu->stream));
    LK_CUDA_TRY(context, lk_launch_demodulate(gpu, &band, blocks));
    if (folds)
        LK_CUDA_TRY(context, lk_launch_fold_sums(gpu, job->unfolded, blocks, bounce->buffer.data));
    return job->waits ? lk_cuda_check(context, cudaEventRecord(bounce->done, gpu->stream))
                      : LUMIK_OK;
}

static lumik_status finish_band(lumik_context *context, const banding *job, int64_t index,
                                lk_sums *sums) {
    const lk_cycle_plan *plan = job->plan;
    const lk_bounce *bounce = &context->cuda->bounces[index & 1];
    cursor at = cursor_at(job, index, bounce);
    if (job->waits)
        LK_CUDA_TRY(context, cudaEventSynchronize(bounce->done));
    for (const lk_stack *plane = plan->planes; plane < plan->planes + LK_FIRST_MAP; plane++) {
        if (!is_staged(plane))
            continue;
        lk_stack callers, kernels;
        step_to(&at, plane, &callers, &kernels);
        LK_TRY(lk_move_stack(context, &callers, &kernels));
    }
    const int64_t blocks = plan->wants_sums ? blocks_for(job, at.rows) : 0;
    const int64_t parts = blocks > MOST_HOST_SUMS ? lk_divide_up(blocks, LK_BAND_THREADS) : blocks;
    for (int64_t part = 0; part < parts; part++)
        lk_add_sums(sums, (const lk_sums *)bounce->buffer.data + part);
    context->work_done += at.rows * plan->width;
    lk_report_progress(context);
    return lk_check_cancelled(context);
}

static lumik_status run_bands(lumik_context *context, const banding *job, lk_sums *sums) {
    const int64_t count = lk_divide_up(job->plan->height, job->rows);
    for (int64_t band = 0; band <= count; band++) {
        if (band < count)
            LK_TRY(start_band(context, job, band));
        if (band > 0)
            LK_TRY(finish_band(context, job, band - 1, sums));
    }
    return LUMIK_OK;
}

lumik_status lk_demodulate_on_cuda(lumik_context *context, const lk_cycle_plan *plan,
                                   lk_sums *sums) {
    banding job;
    LK_TRY(lay_out(context, plan, &job));
    const lumik_status status = run_bands(context, &job, sums);
    /* A band may still be at work in the caller's host memory. */
    if (status && job.waits)
        cudaStreamSynchronize(context->cuda->gpu.stream);
    return status;
}
