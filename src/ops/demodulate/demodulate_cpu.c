/* Takes chunks of pixels through the kernels. Chunks and tasks are cut by the pixels' numbers
 * alone, so the sums are the same for any threads, addresses and padding. */
#include "core/parallel.h"
#include "ops/demodulate/kernels.h"
#include "ops/demodulate/plan.h"
#include "ops/demodulate/runs.h"

#define NANOSECONDS_PER_TASK 30e3
#define NANOSECONDS_PER_REPORT 200e3

/* Workers spin for milliseconds after a job. For a shorter cycle than this, a camera would keep
 * whole cores busy to gain microseconds. */
#define SHORTEST_THREADED 100e3

#define CHUNK_BYTES (LK_CYCLE_CHUNK * (int64_t)sizeof(float))

typedef struct output_buffer {
    char carried[LK_LINE]; /* the end of the chunk before */
    float values[LK_CYCLE_CHUNK];
} output_buffer;

/* A thread's own. Most calls touch little of it. */
typedef struct workspace {
    output_buffer outputs[LK_QUANTITIES];
    lk_floats maps[LK_MAPS], correction[2], frames[LK_GROUP_FRAMES][2];
    lk_projection projection;
} workspace;

typedef struct cycle {
    const lk_cycle_plan *plan;
    const lk_converters *converters;
    const lk_chunk_kernels *kernels;
    lk_polar polar;
    lumik_type type; /* that the kernels read the frames as */
    bool needs_phase, needs_phasor, streams;
    int64_t task_pixels;
    workspace *workspaces;
    lk_sums *sums; /* of each task */
} cycle;

/* One chunk on its way. */
typedef struct visit {
    const cycle *job;
    workspace *room;
    lk_run run;
    bool follows, is_followed; /* a whole chunk of the same task */
    lk_chunk chunk;
} visit;

static const lk_stack *output_of(const lk_cycle_plan *plan, lumik_quantity quantity) {
    const lk_stack *plane = &plan->planes[LK_OUTPUT_PLANE(quantity)];
    return plane->data ? plane : NULL;
}

static void read_group(const visit *at, int64_t first, int64_t count, const void **frames) {
    const cycle *job = at->job;
    for (int64_t k = 0; k < count; k++)
        frames[k] = lk_read_run(job->converters, &job->plan->planes[LK_FIRST_FRAME + first + k],
                                &at->run, job->type, at->room->frames[k]);
}

/* The next group's frames, or after the last group those of the next chunk. */
static void look_ahead(const visit *at, int64_t first, lk_frame_group *group) {
    const lk_cycle_plan *plan = at->job->plan;
    for (int64_t k = 0; k < group->frame_count; k++) {
        const int64_t next = first + k + LK_GROUP_FRAMES;
        const bool wraps = next >= plan->method->steps;
        const lk_stack *frame = &plan->planes[LK_FIRST_FRAME + (wraps ? k : next)];
        group->next[k] = (uintptr_t)lk_stack_pixel(frame, 0, at->run.y, at->run.x) +
                         wraps * LK_CYCLE_CHUNK * frame->pixel_stride;
    }
}

static void read_frames(visit *at) {
    const lk_method *method = at->job->plan->method;
    if (!method->weights) {
        read_group(at, 0, method->steps, at->chunk.sources);
        return;
    }
    lk_projection *to = &at->room->projection;
    for (int64_t first = 0; first < method->steps; first += LK_GROUP_FRAMES) {
        lk_frame_group group = {
            .weights = method->weights + first,
            .rules = &method->rules,
            .frame_count = lk_min(LK_GROUP_FRAMES, method->steps - first),
            .pixels = at->run.padded,
            .is_first = first == 0,
            .is_last = first + LK_GROUP_FRAMES >= method->steps,
        };
        read_group(at, first, group.frame_count, group.frames);
        look_ahead(at, first, &group);
        at->job->kernels->project[at->job->type](&group, to);
    }
    const void *const sources[] = {to->mean, to->real, to->imaginary, to->peaks};
    memcpy(at->chunk.sources, sources, sizeof(sources));
}

static const float *read_map(const visit *at, lk_map map) {
    const lk_stack *plane = &at->job->plan->planes[LK_FIRST_MAP + map];
    return plane->data
               ? lk_read_run(at->job->converters, plane, &at->run, LUMIK_F32, at->room->maps[map])
               : NULL;
}

static void read_maps(visit *at) {
    lk_chunk *chunk = &at->chunk;
    chunk->dark = read_map(at, LK_DARK);
    chunk->mask = read_map(at, LK_MASK);
    if (!chunk->mask && at->run.count < at->run.padded) {
        for (int64_t x = 0; x < at->run.padded; x++)
            at->room->maps[LK_MASK][x] = x < at->run.count;
        chunk->mask = at->room->maps[LK_MASK];
    }
    const float *phases = read_map(at, LK_REFERENCE_PHASE);
    const float *modulations = read_map(at, LK_REFERENCE_MODULATION);
    if (!phases && !modulations)
        return;
    at->job->kernels->find_corrections(phases, modulations, at->run.padded, at->room->correction[0],
                                       at->room->correction[1]);
    for (int part = 0; part < 2; part++)
        chunk->correction[part] = at->room->correction[part];
}

/* Where a kernel leaves a quantity: in its output if it can, or else in a buffer. */
static float *target_of(const visit *at, lumik_quantity quantity) {
    const lk_stack *plane = at->job->streams ? NULL : output_of(at->job->plan, quantity);
    float *in_place = plane ? lk_run_in_place(plane, &at->run, LUMIK_F32) : NULL;
    return in_place ? in_place : at->room->outputs[LK_OUTPUT_PLANE(quantity)].values;
}

/* A cache line written in parts would first be read. So where two chunks share one, the first
 * leaves its part to the second. */
static void stream_out(const visit *at, const lk_stack *plane, char *to, output_buffer *buffer) {
    const int64_t shared = lk_rows_join(plane) ? lk_line_offset(to) : 0;
    const int64_t taken = at->follows ? shared : 0, left = at->is_followed ? shared : 0;
    const char *values = (const char *)buffer + LK_LINE;
    at->job->kernels->stream(to - taken, values - taken,
                             taken + at->run.count * (int64_t)sizeof(float) - left);
    memcpy(buffer->carried, values + CHUNK_BYTES - LK_LINE, LK_LINE);
}

static bool is_derived(lumik_quantity quantity) {
    return quantity >= LUMIK_QUANTITY_MODULATION && quantity != LUMIK_QUANTITY_REAL &&
           quantity != LUMIK_QUANTITY_IMAGINARY && quantity != LUMIK_QUANTITY_VALID;
}

static void deliver(const visit *at, lumik_quantity quantity) {
    const cycle *job = at->job;
    const lk_stack *plane = output_of(job->plan, quantity);
    if (!plane)
        return;
    if (is_derived(quantity))
        job->kernels->derive(&at->chunk, quantity, target_of(at, quantity));
    output_buffer *buffer = &at->room->outputs[LK_OUTPUT_PLANE(quantity)];
    char *in_place = lk_run_in_place(plane, &at->run, LUMIK_F32);
    if (!in_place)
        lk_write_run(job->converters, plane, &at->run, buffer->values);
    else if (job->streams)
        stream_out(at, plane, in_place, buffer);
}

static void run_chunk(visit *at, lk_lane_sums *sums) {
    const cycle *job = at->job;
    const lk_method *method = job->plan->method;
    lk_chunk *chunk = &at->chunk;
    chunk->count = at->run.padded;
    read_frames(at);
    read_maps(at);
    chunk->mean = target_of(at, LUMIK_QUANTITY_MEAN);
    chunk->amplitude = target_of(at, LUMIK_QUANTITY_AMPLITUDE);
    if (job->needs_phase)
        chunk->phase = target_of(at, LUMIK_QUANTITY_PHASE);
    for (int part = 0; job->needs_phasor && part < 2; part++)
        chunk->phasor[part] = target_of(at, LUMIK_QUANTITY_REAL + part);
    if (output_of(job->plan, LUMIK_QUANTITY_VALID))
        chunk->valid = target_of(at, LUMIK_QUANTITY_VALID);
    job->polar(chunk, sums);
    for (int i = 0; i < method->output_count; i++)
        deliver(at, (lumik_quantity)method->outputs[i]);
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
    const int64_t start = task * job->task_pixels;
    const int64_t end = lk_min(start + job->task_pixels, plan->height * plan->width);
    const int64_t per_report = (int64_t)(NANOSECONDS_PER_REPORT / lk_cycle_cost(plan->method));
    visit at = {job, &job->workspaces[worker->index], .chunk.rules = &plan->method->rules};
    lk_lane_sums sums = {0};
    for (int64_t first = start; first < end; first += LK_CYCLE_CHUNK) {
        const int64_t count = lk_min(LK_CYCLE_CHUNK, end - first);
        at.run = (lk_run){first / plan->width, first % plan->width, count,
                          lk_round_up(count, LK_CYCLE_BLOCK)};
        at.follows = at.is_followed;
        at.is_followed = first + 2 * LK_CYCLE_CHUNK <= end;
        run_chunk(&at, &sums);
        if (!lk_advance(worker, count, per_report))
            break;
    }
    job->sums[task] = without_lanes(&sums);
    lk_stream_fence();
}

static lk_polar choose_polar(const lk_polar_kernels *table, const lk_method *method,
                             lumik_type type) {
    if (method->weights)
        return lk_is_float(type) ? table->of_projected_floats : table->of_projected_integers;
    return method->steps == 3 ? table->of_three[type] : table->of_four[type];
}

static cycle cycle_of(const lumik_context *context, const lk_cycle_plan *plan) {
    const lk_method *method = plan->method;
    const int64_t task_pixels = (int64_t)(NANOSECONDS_PER_TASK / lk_cycle_cost(method));
    cycle job = {
        .plan = plan,
        .converters = LK_PICK_TABLE(lk_converters, context->isa),
        .kernels = LK_PICK_TABLE(lk_chunk_kernels, context->isa),
        .type = plan->planes[LK_FIRST_FRAME].type,
        .task_pixels = lk_round_up(task_pixels + 1, LK_CYCLE_CHUNK),
    };
    if (!job.kernels->project[job.type])
        job.type = lk_real_type(job.type, job.type);
    job.polar = choose_polar(LK_PICK_TABLE(lk_polar_kernels, context->isa), method, job.type);
    int64_t bytes = 0;
    for (lumik_quantity each = LUMIK_QUANTITY_MEAN; each <= LK_QUANTITIES; each++) {
        if (!output_of(plan, each))
            continue;
        bytes += plan->height * plan->width * (int64_t)sizeof(float);
        job.needs_phase |= each == LUMIK_QUANTITY_PHASE || each == LUMIK_QUANTITY_DISTANCE;
        job.needs_phasor |= each > LUMIK_QUANTITY_PHASE && each < LUMIK_QUANTITY_VALID;
    }
    job.streams = lk_streaming_pays(bytes);
    return job;
}

lumik_status lk_demodulate_on_cpu(lumik_context *context, const lk_cycle_plan *plan,
                                  lk_sums *sums) {
    cycle job = cycle_of(context, plan);
    const int64_t pixels = plan->height * plan->width,
                  tasks = lk_divide_up(pixels, job.task_pixels);
    const double nanoseconds = (double)pixels * lk_cycle_cost(plan->method);
    const int threads = nanoseconds < SHORTEST_THREADED ? 1 : lk_threads_for(context, nanoseconds);
    LK_SCRATCH(context, job.workspaces, threads);
    LK_SCRATCH(context, job.sums, tasks);
    LK_TRY(lk_parallel_for(context, threads, tasks, run_task, &job));
    for (int64_t task = 0; task < tasks; task++)
        lk_add_sums(sums, &job.sums[task]);
    return LUMIK_OK;
}
