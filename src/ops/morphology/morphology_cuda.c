/* Compound operations on the GPU go through whole temporary planes. */
#include "cuda/runtime.h"
#include "ops/driver/job.h"
#include "ops/morphology/plan.h"
#include "ops/pixels/pixels_launch.h"

/* What it takes from the pools is free again for later launches. */
static lumik_status apply(lumik_context *context, const lk_extremum *extremum,
                          const lk_stack *image, const lk_stack *out) {
    const int host_taken = context->scratch.taken, gpu_taken = context->gpu_scratch.taken;
    LK_TRY(extremum->is_flat ? lk_flat_on_cuda(context, &extremum->flat, image, out)
                             : lk_weighted_on_cuda(context, &extremum->weighting, image, out));
    context->scratch.taken = host_taken;
    context->gpu_scratch.taken = gpu_taken;
    return LUMIK_OK;
}

static lumik_status apply_to_scratch(lumik_context *context, const lk_extremum *extremum,
                                     const lk_stack *image, lumik_type type, lk_stack *out) {
    LK_TRY(lk_cuda_scratch_stack(context, image, type, out));
    return apply(context, extremum, image, out);
}

/* Flat kernels write their own type only. */
static lumik_status apply_last(lumik_context *context, const lk_extremum *extremum,
                               const lk_stack *image, lumik_type type, const lk_stack *out) {
    if (out->type == type || !extremum->is_flat)
        return apply(context, extremum, image, out);
    lk_stack result;
    LK_TRY(apply_to_scratch(context, extremum, image, type, &result));
    return lk_copy_on_cuda(context, NULL, &result, out);
}

static lumik_status subtract(lumik_context *context, const lk_stack *a, const lk_stack *b,
                             const lk_stack *out, lumik_type pixels) {
    /* A difference of floats that then becomes an integer must be rounded only once. */
    const bool rounds_twice = lk_is_float(pixels) && !lk_is_float(out->type);
    const lumik_type real =
        rounds_twice ? LUMIK_F64 : lk_real_type(lk_real_type(a->type, b->type), out->type);
    return lk_cuda_check(context, lk_launch_difference(&context->cuda->gpu, real, a, b, out));
}

lumik_status lk_morphology_on_cuda(lumik_context *context, const void *plan, const lk_stack *image,
                                   const lk_stack *out) {
    const lk_morphology *morphology = plan;
    const lk_form form = morphology->form;
    const lumik_type type = morphology->type;
    if (form == LK_ONE)
        return apply_last(context, &morphology->f, image, type, out);
    lk_stack f, g;
    LK_TRY(apply_to_scratch(context, &morphology->f, image, type, &f));
    if (form == LK_CHAIN)
        return apply_last(context, &morphology->g, &f, type, out);
    LK_TRY(apply_to_scratch(context, &morphology->g, form == LK_DIFFERENCE ? image : &f, type, &g));
    if (form == LK_ABOVE_IMAGE)
        return subtract(context, &g, image, out, image->type);
    return subtract(context, form == LK_DIFFERENCE ? &f : image, &g, out, image->type);
}
