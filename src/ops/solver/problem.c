#include "ops/solver/problem.h"

#include <inttypes.h>
#include <string.h>

#include "ops/driver/job.h"

/* So large that the pixels which copies count are lost in it. */
#define WHOLE_WORK ((int64_t)1 << 62)

#define SHORTEST_ROW 64

const char *const lk_norm_names[] = {"max", "rms", NULL};

static lumik_status choose_axes(lumik_context *context, const lk_solver *solver, int *axes) {
    const lk_argument *image = solver->arguments;
    const int64_t rank = image->view->rank;
    if (solver->axes > rank)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "the problem has %" PRId64 " axes, but %s has shape %s", solver->axes,
                       image->name, lk_format_shape(image->view).text);
    if (!solver->axes && rank > LK_AXES)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "%s has shape %s, so axes must say how many of them make a problem",
                       image->name, lk_format_shape(image->view).text);
    *axes = (int)(solver->axes ? solver->axes : rank);
    return LUMIK_OK;
}

static bool serves_all(const lk_problem *problem, const lumik_view *view) {
    const lumik_view *image = problem->image;
    return view->rank == problem->axes &&
           !memcmp(view->shape, image->shape + image->rank - view->rank,
                   (size_t)view->rank * sizeof(*view->shape));
}

/* A problem is read whole before its result is written, but later problems are not. */
static lumik_status check_overlap(const lk_problem *problem, const lk_argument *input,
                                  const lk_argument *output) {
    const lumik_view *from = input->view, *to = output->view;
    if (problem->count < 2 || !to || !lk_views_meet(from, to) ||
        (from->rank == to->rank && lk_same_pixels(from, to)))
        return LUMIK_OK;
    return LK_FAIL(problem->context, LUMIK_ERROR_ARGUMENT,
                   "%s overlaps %s, which in a batch it may only do pixel for pixel", output->name,
                   input->name);
}

static lumik_status check_arguments(const lk_problem *problem, const lk_solver *solver) {
    const lk_argument *image = solver->arguments, *end = image + solver->argument_count;
    const lk_argument *outputs = end - solver->output_count;
    for (const lk_argument *other = image; other < end; other++)
        if (other->view && (other >= outputs || !serves_all(problem, other->view)))
            LK_TRY(lk_check_same_shape(problem->context, other->name, other->view, image->name,
                                       image->view));
    for (const lk_argument *input = image; input < outputs; input++)
        for (const lk_argument *output = outputs; input->view && output < end; output++)
            LK_TRY(check_overlap(problem, input, output));
    return LUMIK_OK;
}

static void swap_axes(lk_axis_order *order, int a, int b) {
    const int first = order->from[a];
    order->from[a] = order->from[b];
    order->from[b] = first;
}

lk_axis_order lk_order_for(const lumik_view *image, int64_t axes) {
    int64_t sides[LK_AXES] = {1, 1, 1};
    for (int back = 1; back <= lk_min(axes, lk_min(image->rank, LK_AXES)); back++)
        sides[LK_AXES - back] = image->shape[image->rank - back];
    lk_axis_order order = LK_OWN_ORDER;
    for (int axis = LK_X, to = LK_X; axis >= 0; axis--)
        if (sides[axis] != 1)
            swap_axes(&order, axis, to--);
    for (int axis = LK_Y; axis >= 0; axis--) {
        const int64_t width = sides[order.from[LK_X]];
        if (width < SHORTEST_ROW && sides[order.from[axis]] > 2 * width)
            swap_axes(&order, axis, LK_X);
    }
    return order;
}

lk_stack lk_problem_part(const lk_problem *problem, const lumik_view *view) {
    const int64_t first_axis = view->rank - problem->axes;
    lumik_view part = *view;
    int64_t index = problem->index;
    for (int64_t axis = first_axis - 1; axis >= 0; index /= view->shape[axis--])
        part.data = (char *)part.data + index % view->shape[axis] * view->strides[axis];
    for (int64_t axis = 0; axis < first_axis; axis++)
        part.shape[axis] = 1;
    const lk_stack own = lk_last_volume(&part);
    const int z = problem->order.from[LK_Z], y = problem->order.from[LK_Y],
              x = problem->order.from[LK_X];
    return (lk_stack){own.data,           own.type,           own.memory,
                      lk_side(&own, z),   lk_side(&own, y),   lk_side(&own, x),
                      lk_stride(&own, z), lk_stride(&own, y), lk_stride(&own, x)};
}

lk_shape_text lk_format_place(const lk_problem *problem, uint64_t pixel) {
    const lumik_view *image = problem->image;
    lumik_view place = {.rank = image->rank};
    int64_t index = (int64_t)pixel;
    for (int axis = LK_X; axis >= LK_AXES - problem->axes; axis--) {
        const int64_t side = lk_side(&problem->shape, axis);
        place.shape[image->rank - LK_AXES + problem->order.from[axis]] = index % side;
        index /= side;
    }
    index = problem->index;
    for (int64_t axis = image->rank - problem->axes - 1; axis >= 0; index /= image->shape[axis--])
        place.shape[axis] = index % image->shape[axis];
    return lk_format_shape(&place);
}

lk_stop lk_stop_for(const lk_problem *problem, int64_t cap, double tolerance, int64_t norm) {
    const int64_t pixels = norm == LUMIK_NORM_RMS ? lk_stack_pixels(&problem->shape) : 0;
    return (lk_stop){cap ? cap : LK_NO_CAP, tolerance, (double)pixels};
}

static lumik_status report_share(const lk_problem *problem, double share) {
    lumik_context *context = problem->context;
    const double done = ((double)problem->index + share) / (double)problem->count;
    context->work_done = lk_max(context->work_done, (int64_t)(done * (double)WHOLE_WORK));
    lk_report_progress(context);
    return lk_check_cancelled(context);
}

lumik_status lk_report_work(const lk_problem *problem, double done, double usual) {
    return report_share(problem, 0.99 * done / (done + usual));
}

static lumik_status solve_batch(lk_problem *problem, const lk_solver *solver,
                                lumik_convergence *worst) {
    lumik_context *context = problem->context;
    const int host_taken = context->scratch.taken, gpu_taken = context->gpu_scratch.taken;
    for (; problem->index < problem->count; problem->index++) {
        lk_outcome outcome;
        problem->shape = lk_problem_part(problem, problem->image);
        LK_TRY(solver->solve(problem, solver->plan, &outcome));
        worst->iterations = lk_max(worst->iterations, outcome.iterations);
        worst->residual = fmax(worst->residual, outcome.residual);
        worst->converged &= outcome.converged;
        context->scratch.taken = host_taken;
        context->gpu_scratch.taken = gpu_taken;
        LK_TRY(report_share(problem, 1));
    }
    return LUMIK_OK;
}

lumik_status lk_solve_all(lumik_context *context, const lk_solver *solver, void *convergence) {
    lk_problem problem = {context, .image = solver->arguments->view};
    LK_TRY(choose_axes(context, solver, &problem.axes));
    problem.order = solver->keeps_order ? LK_OWN_ORDER : lk_order_for(problem.image, problem.axes);
    const int64_t pixels = lk_pixel_count(problem.image);
    problem.count = pixels > 0;
    for (int axis = 0; axis < problem.image->rank - problem.axes; axis++)
        problem.count *= problem.image->shape[axis];
    LK_TRY(check_arguments(&problem, solver));

    const lk_demand demand = {solver->arguments, solver->argument_count,
                              (double)pixels * solver->cost, pixels ? WHOLE_WORK : 0,
                              .stays = solver->cpu_only};
    LK_TRY(lk_start_work(context, &demand));
    problem.on_cuda = context->last_device == LUMIK_DEVICE_CUDA;
    if (!pixels)
        lk_report_progress(context);
    lumik_convergence worst = {.size = sizeof(worst), .converged = 1};
    LK_TRY(lk_finish_work(context, solve_batch(&problem, solver, &worst)));
    lk_return_results(convergence, &worst);
    return LUMIK_OK;
}
