#include "cuda/runtime.h"
#include "ops/eikonal/launch.h"

static lumik_status seed(const lk_problem *problem, const lk_front *front) {
    lumik_context *context = problem->context;
    lk_front own = *front;
    const size_t size = (size_t)front->source_count * sizeof(lk_source);
    LK_TRY(lk_cuda_upload(context, front->sources, size, (void **)&own.sources));
    return lk_cuda_check(context, lk_launch_seeding(&context->cuda->gpu, &own));
}

static lumik_status settle(const lk_problem *problem, const lk_front *front, bool sweeps,
                           int64_t cap, lk_outcome *outcome) {
    return lk_run_rounds(
        problem, lk_front_settling_kernel(front), &(lk_front_plan){.front = *front},
        sweeps ? LK_SETTLE_DIAGONAL : LK_SETTLE_EARLIEST, (lk_stop){.cap = cap}, outcome);
}

static lumik_status step(const lk_problem *problem, const lk_front *front,
                         const lk_stepping *stepping, lk_outcome *outcome) {
    const lk_front_plan plan = {.front = *front, .stepping = *stepping};
    return lk_run_rounds(problem, lk_front_stepping_kernel(front), &plan, LK_STEP_ALL,
                         stepping->stop, outcome);
}

static lumik_status pass(const lk_problem *problem, const lk_front *front, lk_pixel_pass which) {
    lumik_context *context = problem->context;
    return lk_cuda_check(context, lk_launch_front_pass(&context->cuda->gpu, front, which));
}

static lumik_status resolve(const lk_problem *problem, const lk_front *front, lk_refinement stage) {
    const lk_front_plan plan = {.front = *front, .stage = stage};
    lk_outcome outcome;
    return lk_run_rounds(problem, lk_front_resolving_kernel(front), &plan, LK_SETTLE_ALL,
                         (lk_stop){.cap = LK_NO_CAP}, &outcome);
}

const lk_eikonal_back_end lk_eikonal_on_cuda = {seed, settle, step, pass, resolve};
