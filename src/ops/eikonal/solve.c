#include "ops/eikonal/solve.h"

#include <float.h>
#include <stdio.h>

#include "cuda/device.h"
#include "ops/solver/volume.h"

/* Crossing a pixel must take long enough to show in an f32. */
#define MOST_PIXELS_PER_TIME 1e30

enum { SPEED, TIMES, NEXT_TIMES };

static const lk_eikonal_back_end *back_end_of(const lk_problem *problem) {
    return problem->on_cuda ? LK_IF_CUDA(&lk_eikonal_on_cuda) : &lk_eikonal_on_cpu;
}

static lumik_status load_speed(const lk_problem *problem, const lk_eikonal_request *request,
                               const lk_front *front) {
    const lk_argument obstacles = {"obstacles", request->options.obstacles};
    LK_TRY(lk_load_part(problem, &front->speed, request->speed));
    if (obstacles.view)
        LK_TRY(lk_fill_where(problem, &front->speed, 0, &obstacles, true));
    const double fastest = fmin(MOST_PIXELS_PER_TIME * front->unit, FLT_MAX);
    char allowed[48];
    snprintf(allowed, sizeof(allowed), "from 0 to %g", fastest);
    return lk_check_range(problem, "speed", &front->speed, 0, fastest, allowed);
}

static lumik_status load_starts(const lk_problem *problem, const lumik_eikonal_options *options,
                                const lk_front *front) {
    const lk_argument mask = {"mask", options->mask};
    LK_TRY(options->start ? lk_load_part(problem, &front->out, options->start)
                          : lk_fill(problem, &front->out, mask.view ? 0 : INFINITY));
    if (mask.view)
        LK_TRY(lk_fill_where(problem, &front->out, INFINITY, &mask, false));
    if (options->start)
        LK_TRY(lk_check_range(problem, "start", &front->out, 0, INFINITY, "from 0 up, or +inf"));
    if (options->labels)
        LK_TRY(mask.view ? lk_load_part(problem, &front->labels, mask.view)
                         : lk_fill(problem, &front->labels, 1));
    return front->source_count ? back_end_of(problem)->seed(problem, front) : LUMIK_OK;
}

static lumik_status step_together(const lk_problem *problem, const lumik_eikonal_options *options,
                                  const lk_volumes *volumes, lk_front *front, lk_outcome *outcome) {
    const lk_stepping stepping = lk_plan_steps(
        volumes, LUMIK_BORDER_CONSTANT,
        lk_stop_for(problem, options->max_iterations, options->tolerance, options->norm));
    LK_TRY(lk_fill_margins(problem, volumes, NEXT_TIMES, INFINITY));
    LK_TRY(back_end_of(problem)->step(problem, front, &stepping, outcome));
    front->times = outcome->is_odd ? stepping.odd : stepping.even;
    return LUMIK_OK;
}

static lumik_status find_first_order(const lk_problem *problem,
                                     const lumik_eikonal_options *options,
                                     const lk_volumes *volumes, lk_front *front,
                                     lk_outcome *outcome) {
    LK_TRY(lk_fill_margins(problem, volumes, TIMES, INFINITY));
    LK_TRY(lk_fill(problem, &front->times, INFINITY));
    if (options->method == LUMIK_EIKONAL_ROUY_TOURIN)
        return step_together(problem, options, volumes, front, outcome);
    return back_end_of(problem)->settle(
        problem, front, options->method == LUMIK_EIKONAL_FAST_SWEEPING,
        options->max_iterations ? options->max_iterations : LK_NO_CAP, outcome);
}

/* The labels take the room of the speed, so they come after the second order. */
static lumik_status refine(const lk_problem *problem, const lk_eikonal_request *request,
                           lk_front *front) {
    const lk_eikonal_back_end *back_end = back_end_of(problem);
    const lumik_eikonal_options *options = &request->options;
    LK_TRY(back_end->pass(problem, front, LK_OPEN_TIMES));
    if (options->order == 2)
        LK_TRY(back_end->resolve(problem, front, LK_SECOND_ORDER));
    if (options->labels) {
        LK_TRY(back_end->pass(problem, front, LK_OPEN_LABELS));
        LK_TRY(back_end->resolve(problem, front, LK_LABELS));
    }
    if (front->limit != request->front.limit) {
        front->limit = request->front.limit;
        LK_TRY(back_end->pass(problem, front, LK_APPLY_LIMIT));
    }
    return options->labels ? lk_store_part(problem, options->labels, &front->labels) : LUMIK_OK;
}

lumik_status lk_solve_eikonal(const lk_problem *problem, const void *plan, lk_outcome *outcome) {
    const lk_eikonal_request *request = plan;
    const lumik_eikonal_options *options = &request->options;
    lk_volumes volumes;
    LK_TRY(lk_make_volumes(problem, (lumik_type)request->out->type,
                           (int64_t[]){problem->shape.planes > 1, 1, 1},
                           NEXT_TIMES + (options->method == LUMIK_EIKONAL_ROUY_TOURIN), &volumes));
    lk_front front = request->front;
    front.speed = lk_volume(&volumes, SPEED);
    front.times = lk_volume(&volumes, TIMES);
    /* A pixel within the limit may be past it at first order. */
    if (options->order == 2)
        front.limit = INFINITY;
    LK_TRY(lk_open_part(problem, request->out, &front.out));
    if (options->labels)
        LK_TRY(lk_open_part(problem, options->labels, &front.labels));

    LK_TRY(lk_fill_margins(problem, &volumes, SPEED, 0));
    LK_TRY(load_speed(problem, request, &front));
    LK_TRY(load_starts(problem, options, &front));
    LK_TRY(find_first_order(problem, options, &volumes, &front, outcome));
    if (options->order == 2 || options->labels)
        LK_TRY(refine(problem, request, &front));
    return lk_store_part(problem, request->out, options->order == 2 ? &front.out : &front.times);
}
