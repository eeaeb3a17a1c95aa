/* Takes chunks of pixels through the kernels. Chunks and tasks are cut by the pixels' numbers
 * alone, so the sums are the same for any threads, addresses and strides. */
#include "core/parallel.h"
#include "ops/demodulate/kernels.h"
#include "ops/demodulate/plan.h"
#include "ops/demodulate/runs.h"

#define TASK_PIXELS ((int64_t)32 * LK_CYCLE_CHUNK)
#define NANOSECONDS_PER_REPORT 200e3

/* A line longer than a chunk, so that buffers do not share their cache sets. */
typedef float floats[LK_CYCLE_CHUNK + LK_LINE / sizeof(float)];

/* A thread's own. Most calls touch little of it. */
typedef struct workspace {
    floats outputs[LK_QUANTITIES], maps[LK_MAPS], correction[2], peaks, rounded[3];
    floats frames[LK_GROUP_FRAMES][2];
    lk_totals totals;
} workspace;

typedef struct cycle {
    const lk_cycle_plan *plan;
    const lk_converters *converters;
    const lk_chunk_kernels *kernels;
    lk_polar polar;
    const lk_polar_kernels *polar_kernels;
    lumik_type type; /* that the kernels read the frames as */
    bool needs_peaks, judges, streams;
    uint32_t outputs; /* a bit for each quantity that has one */
    workspace *workspaces;
    lk_sums *sums; /* of each task */
} cycle;

/* One chunk on its way. */
typedef struct visit {
    const cycle *job;
    workspace *room;
    lk_run run;
    lk_chunk chunk;
    const float *peaks;
} visit;

static uint32_t bit_of(lumik_quantity quantity) {
    return 1u << quantity;
}

static const float *read_map(const visit *at, lk_map map) {
    const lk_stack *plane = &at->job->plan->planes[LK_FIRST_MAP + map];
    return plane->data
               ? lk_read_run(at->job->converters, plane, &at->run, LUMIK_F32, at->room->maps[map])
               : NULL;
}

static void read_group(visit *at, int64_t first, lk_frame_group *group) {
    const cycle *job = at->job;
    const lk_stack *frames = job->plan->planes + LK_FIRST_FRAME;
    group->count = (int)lk_min(LK_GROUP_FRAMES, job->plan->method->steps - first);
    group->is_first = first == 0;
    group->pixels = at->run.padded;
    for (int k = 0; k < LK_GROUP_FRAMES; k++)
        group->frames[k] = k < group->count ? lk_read_run(job->converters, &frames[first + k],
                                                          &at->run, job->type, at->room->frames[k])
                                            : group->frames[k - 1];
    if (job->needs_peaks) {
        job->kernels->add_peaks[job->type](group, at->room->peaks);
        at->peaks = at->room->peaks;
    }
}

/* The next group's frames, or after the last group those of the next chunk. */
static void look_ahead(const visit *at, int64_t first, lk_frame_group *group) {
    const lk_cycle_plan *plan = at->job->plan;
    for (int k = 0; k < group->count; k++) {
        const bool wraps = first + k + LK_GROUP_FRAMES >= plan->method->steps;
        const lk_stack *frame =
            &plan->planes[LK_FIRST_FRAME + k + (wraps ? 0 : first + LK_GROUP_FRAMES)];
        group->next[k] = (const void *)((uintptr_t)lk_stack_pixel(frame, 0, at->run.y, at->run.x) +
                                        wraps * LK_CYCLE_CHUNK * frame->pixel_stride);
    }
}

static void read_frames(visit *at) {
    const cycle *job = at->job;
    const lk_method *method = job->plan->method;
    workspace *room = at->room;
    lk_frame_group group;
    if (!method->weights) {
        read_group(at, 0, &group);
        memcpy(at->chunk.sources, group.frames, sizeof(at->chunk.sources));
        return;
    }
    for (int64_t first = 0; first < method->steps; first += LK_GROUP_FRAMES) {
        read_group(at, first, &group);
        look_ahead(at, first, &group);
        job->kernels->add_frames[job->type](&group, method->weights + first, &room->totals);
    }
    const bool by_peaks = lk_is_float(job->type);
    job->kernels->round_totals(&room->totals, method->rules.noise * (by_peaks ? 1 : UINT16_MAX),
                               by_peaks ? at->peaks : NULL, at->run.padded, room->rounded[0],
                               room->rounded[1], room->rounded[2]);
    for (int part = 0; part < 3; part++)
        at->chunk.sources[part] = room->rounded[part];
}

static void read_corrections(visit *at) {
    const float *phases = read_map(at, LK_REFERENCE_PHASE);
    const float *modulations = read_map(at, LK_REFERENCE_MODULATION);
    at->chunk.dark = read_map(at, LK_DARK);
    if (phases || modulations)
        at->job->kernels->find_corrections(phases, modulations, at->run.padded,
                                           at->room->correction[0], at->room->correction[1]);
    for (int part = 0; part < 2; part++)
        at->chunk.correction[part] = phases || modulations ? at->room->correction[part] : NULL;
}

/* Where a kernel leaves a quantity: in its output if it can, or else in a buffer. */
static float *target_of(const visit *at, lumik_quantity quantity) {
    const lk_stack *plane = &at->job->plan->planes[LK_OUTPUT_PLANE(quantity)];
    float *in_place = plane->data ? lk_run_in_place(plane, &at->run, LUMIK_F32) : NULL;
    return in_place && !at->job->streams ? in_place : at->room->outputs[LK_OUTPUT_PLANE(quantity)];
}

static void deliver(const visit *at, lumik_quantity quantity, const float *values) {
    const cycle *job = at->job;
    const lk_stack *plane = &job->plan->planes[LK_OUTPUT_PLANE(quantity)];
    if (!plane->data || values != at->room->outputs[LK_OUTPUT_PLANE(quantity)])
        return;
    char *in_place = lk_run_in_place(plane, &at->run, LUMIK_F32);
    if (in_place)
        job->kernels->stream(in_place, (const char *)values,
                             at->run.count * (int64_t)sizeof(float));
    else
        lk_write_run(job->converters, plane, &at->run, values);
}

static void judge(const visit *at, lk_lane_sums *sums) {
    const float *mask = read_map(at, LK_MASK);
    if (!mask && at->run.count < at->run.padded) {
        float *within = at->room->maps[LK_MASK];
        for (int64_t x = 0; x < at->run.padded; x++)
            within[x] = x < at->run.count;
        mask = within;
    }
    float *valid = target_of(at, LUMIK_QUANTITY_VALID);
    at->job->polar_kernels->judge(&at->chunk, at->peaks, mask, valid, sums);
    deliver(at, LUMIK_QUANTITY_VALID, valid);
}

static void keep_phasor(visit *at) {
    at->chunk.real = target_of(at, LUMIK_QUANTITY_REAL);
    at->chunk.imaginary = target_of(at, LUMIK_QUANTITY_IMAGINARY);
}

static void deliver_the_rest(const visit *at) {
    deliver(at, LUMIK_QUANTITY_REAL, at->chunk.real);
    deliver(at, LUMIK_QUANTITY_IMAGINARY, at->chunk.imaginary);
    for (lumik_quantity each = LUMIK_QUANTITY_MODULATION; each < LUMIK_QUANTITY_VALID; each++) {
        if (!(at->job->outputs & bit_of(each)) || each == LUMIK_QUANTITY_REAL ||
            each == LUMIK_QUANTITY_IMAGINARY)
            continue;
        float *values = target_of(at, each);
        at->job->kernels->derive(&at->chunk, each, values);
        deliver(at, each, values);
    }
}

static void run_chunk(visit *at, lk_lane_sums *sums) {
    const cycle *job = at->job;
    lk_chunk *chunk = &at->chunk;
    const bool judges = job->judges || at->run.count < at->run.padded;
    const bool has_more = job->outputs >= bit_of(LUMIK_QUANTITY_MODULATION);
    const bool needs_phase =
        job->outputs & (bit_of(LUMIK_QUANTITY_PHASE) | bit_of(LUMIK_QUANTITY_DISTANCE));
    read_frames(at);
    read_corrections(at);
    chunk->count = at->run.padded;
    chunk->mean = target_of(at, LUMIK_QUANTITY_MEAN);
    chunk->amplitude = target_of(at, LUMIK_QUANTITY_AMPLITUDE);
    chunk->phase = needs_phase ? target_of(at, LUMIK_QUANTITY_PHASE) : NULL;
    chunk->real = chunk->imaginary = NULL;
    if (judges || has_more)
        keep_phasor(at);
    if (!job->polar(chunk, judges ? NULL : sums)) {
        if (!chunk->real) { /* a pixel turned out not to be finite */
            keep_phasor(at);
            job->polar(chunk, NULL);
        }
        judge(at, sums);
    }
    deliver(at, LUMIK_QUANTITY_MEAN, chunk->mean);
    deliver(at, LUMIK_QUANTITY_AMPLITUDE, chunk->amplitude);
    deliver(at, LUMIK_QUANTITY_PHASE, chunk->phase);
    if (has_more)
        deliver_the_rest(at);
}

static lk_sums without_lanes(const lk_lane_sums *sums) {
    lk_sums total = sums->rest;
    for (int lane = 0; lane < LK_MOST_LANES; lane++)
        lk_add_sums(&total, &(lk_sums){sums->lanes[0][lane], sums->lanes[1][lane],
                                       sums->lanes[2][lane], sums->lanes[3][lane], .valid = 0});
    return total;
}

static void run_task(const void *shared, int64_t task, lk_worker *worker) {
    const cycle *job = shared;
    const lk_cycle_plan *plan = job->plan;
    const int64_t end = lk_min((task + 1) * TASK_PIXELS, plan->height * plan->width);
    const int64_t per_report = (int64_t)(NANOSECONDS_PER_REPORT / lk_cycle_cost(plan->method));
    visit at = {job, &job->workspaces[worker->index], .chunk.rules = &plan->method->rules};
    lk_lane_sums sums = {0};
    for (int64_t first = task * TASK_PIXELS; first < end; first += LK_CYCLE_CHUNK) {
        const int64_t count = lk_min(LK_CYCLE_CHUNK, end - first);
        at.run = (lk_run){first / plan->width, first % plan->width, count,
                          lk_round_up(count, LK_CYCLE_BLOCK)};
        run_chunk(&at, &sums);
        if (!lk_advance(worker, count, per_report))
            break;
    }
    job->sums[task] = without_lanes(&sums);
    lk_stream_fence();
}

static cycle cycle_of(const lumik_context *context, const lk_cycle_plan *plan) {
    const lk_method *method = plan->method;
    cycle job = {
        .plan = plan,
        .converters = LK_PICK_TABLE(lk_converters, context->isa),
        .kernels = LK_PICK_TABLE(lk_chunk_kernels, context->isa),
        .polar_kernels = LK_PICK_TABLE(lk_polar_kernels, context->isa),
        .type = plan->planes[LK_FIRST_FRAME].type,
    };
    if (!job.kernels->add_frames[job.type])
        job.type = lk_real_type(job.type, job.type);
    job.polar = method->weights      ? job.polar_kernels->of_totals
                : method->steps == 3 ? job.polar_kernels->of_three[job.type]
                                     : job.polar_kernels->of_four[job.type];
    int64_t bytes = 0;
    for (lumik_quantity each = LUMIK_QUANTITY_MEAN; each <= LK_QUANTITIES; each++) {
        if (plan->planes[LK_OUTPUT_PLANE(each)].data) {
            job.outputs |= bit_of(each);
            bytes += plan->height * plan->width * (int64_t)sizeof(float);
        }
    }
    const bool saturates = !isnan(method->rules.saturation);
    job.needs_peaks = saturates || (method->weights && lk_is_float(job.type));
    job.judges = saturates || method->rules.min_amplitude > 0 || method->maps[LK_MASK].data ||
                 job.outputs & bit_of(LUMIK_QUANTITY_VALID);
    job.streams = lk_streaming_pays(bytes);
    return job;
}

lumik_status lk_demodulate_on_cpu(lumik_context *context, const lk_cycle_plan *plan,
                                  lk_sums *sums) {
    const int64_t pixels = plan->height * plan->width, tasks = lk_divide_up(pixels, TASK_PIXELS);
    const int threads = lk_threads_for(context, (double)pixels * lk_cycle_cost(plan->method));
    cycle job = cycle_of(context, plan);
    LK_SCRATCH(context, job.workspaces, threads);
    LK_SCRATCH(context, job.sums, tasks);
    LK_TRY(lk_parallel_for(context, threads, tasks, run_task, &job));
    for (int64_t task = 0; task < tasks; task++)
        lk_add_sums(sums, &job.sums[task]);
    return LUMIK_OK;
}
