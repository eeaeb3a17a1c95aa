#include "ops/eikonal/kernels.h"
#include "ops/eikonal/pixel.h"
#include "ops/solver/rows_cpu.h"

#define NANOSECONDS_PER_VISIT 6000
#define NANOSECONDS_PER_STEP 150
#define NANOSECONDS_PER_PASS 2

static void seed_pixel(const lk_front *front, int64_t index, const int64_t *at) {
    const double time = lk_time_from_source(front, &front->sources[index], at);
    const double earliest = lk_real_at(&front->out, at);
    int32_t *label = front->labels.data ? lk_label_at(front, at) : NULL;
    if (time < earliest)
        lk_set_real(&front->out, at, time);
    if (label && (time < earliest || (time == earliest && index + 1 < *label)))
        *label = (int32_t)index + 1;
}

static lk_box started_by(const void *plan, int64_t index) {
    const lk_front *front = plan;
    lk_box box;
    for (int axis = 0; axis < LK_AXES; axis++)
        box.along[axis] = lk_started_by(front, &front->sources[index], axis);
    return box;
}

static lumik_status seed(const lk_problem *problem, const lk_front *front) {
    for (int64_t i = 0; i < front->source_count; i++) {
        const lk_box box = started_by(front, i);
        const lk_span planes = box.along[LK_Z], rows = box.along[LK_Y], columns = box.along[LK_X];
        for (int64_t z = planes.first; z <= planes.last; z++)
            for (int64_t y = rows.first; y <= rows.last; y++)
                for (int64_t x = columns.first; x <= columns.last; x++)
                    seed_pixel(front, i, (int64_t[]){z, y, x});
        if (front->exact_start)
            LK_TRY(lk_report_work(problem, 0, 1));
    }
    return LUMIK_OK;
}

static const lk_front_kernels *kernels_for(const lk_problem *problem, const lk_front *front) {
    const lk_isa isa = problem->context->isa;
    return front->times.type == LUMIK_F32 ? LK_PICK_TABLE(lk_front_kernels_32, isa)
                                          : LK_PICK_TABLE(lk_front_kernels_64, isa);
}

static lumik_status settle(const lk_problem *problem, const lk_front *front, bool sweeps,
                           int64_t cap, lk_outcome *outcome) {
    const lk_settler settler = {
        .settle = kernels_for(problem, front)->settle,
        .plan = front,
        .volume = &front->times,
        .sweeps = sweeps,
        .cost = NANOSECONDS_PER_VISIT,
        .cap = cap,
        .start = front->has_only_points ? started_by : NULL,
        .start_count = front->source_count,
    };
    return lk_settle_on_cpu(problem, &settler, outcome);
}

static lumik_status step(const lk_problem *problem, const lk_front *front,
                         const lk_stepping *stepping, lk_outcome *outcome) {
    const lk_stepper stepper = {kernels_for(problem, front)->step, front, 1, NANOSECONDS_PER_STEP};
    return lk_step_on_cpu(problem, stepping, &stepper, outcome);
}

typedef struct row_pass {
    const lk_front *front;
    lk_pixel_pass pass;
} row_pass;

static int64_t pass_row(const void *shared, int64_t z, int64_t y) {
    const row_pass *job = shared;
    const lk_front front = *job->front;
    for (int64_t x = 0; x < front.times.width; x++)
        lk_pass_pixel(&front, job->pass, (int64_t[]){z, y, x});
    return -1;
}

static lumik_status pass(const lk_problem *problem, const lk_front *front, lk_pixel_pass which) {
    return lk_for_rows(problem->context, &front->times, NANOSECONDS_PER_PASS, pass_row,
                       &(row_pass){front, which}, NULL);
}

/* Goes upwind until a pixel can be resolved, and then back along `trail`. */
LK_ALWAYS_INLINE void resolve_from(const lk_front *front, lk_refinement stage, int64_t *at,
                                   int8_t *trail) {
    for (int64_t depth = 0;;) {
        const int way = lk_resolve(front, stage, at);
        if (way != LK_RESOLVED) {
            trail[depth++] = (int8_t)way;
            at[lk_axis_of(way)] += lk_steps_of(way);
        } else if (depth--) {
            at[lk_axis_of(trail[depth])] -= lk_steps_of(trail[depth]);
        } else {
            return;
        }
    }
}

static lumik_status resolve(const lk_problem *problem, const lk_front *shared,
                            lk_refinement stage) {
    const lk_front front = *shared;
    int8_t *trail;
    LK_SCRATCH(problem->context, trail, lk_stack_pixels(&front.times));
    for (int64_t z = 0; z < front.times.planes; z++) {
        for (int64_t y = 0; y < front.times.height; y++) {
            for (int64_t at[] = {z, y, 0}; at[LK_X] < front.times.width; at[LK_X]++)
                if (isnan(lk_real_at(lk_marks_of(&front, stage), at)))
                    resolve_from(&front, stage, at, trail);
            if (y % 64 == 0)
                LK_TRY(lk_report_work(problem, 0, 1));
        }
    }
    return LUMIK_OK;
}

const lk_eikonal_back_end lk_eikonal_on_cpu = {seed, settle, step, pass, resolve};
