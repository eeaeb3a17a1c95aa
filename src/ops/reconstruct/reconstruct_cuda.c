#include "cuda/runtime.h"
#include "ops/reconstruct/launch.h"
#include "ops/solver/volume_launch.h"

static lumik_status make_keys(lumik_context *context, const lk_reconstruction *plan,
                              uint64_t *first_beyond) {
    unsigned long long *found;
    LK_TRY(lk_cuda_new_index(context, &found));
    LK_CUDA_TRY(context, lk_launch_keys(&context->cuda->gpu, plan, found));
    return lk_cuda_read_index(context, found, first_beyond);
}

static lumik_status settle(const lk_problem *problem, const lk_reconstruction *plan,
                           lk_outcome *outcome) {
    return lk_run_rounds(problem, lk_reconstruction_kernel(plan), plan, LK_SETTLE_ALL,
                         (lk_stop){.cap = plan->cap}, outcome);
}

static lumik_status make_pixels(lumik_context *context, const lk_reconstruction *plan) {
    return lk_cuda_check(context, lk_launch_pixels_of_keys(&context->cuda->gpu, plan));
}

const lk_reconstructor lk_reconstruct_on_cuda = {make_keys, settle, make_pixels};
