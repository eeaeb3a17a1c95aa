/* Several filters as one job, so that the driver carries each piece to the GPU once. */
#include "ops/chain/chain.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ops/driver/job.h"
#include "ops/rank/rank.h"
#include "ops/stencil/parameters.h"

enum { AT_IMAGE, AT_STEPS, AT_OUT };

typedef struct chain {
    lk_job jobs[LUMIK_MAX_STEPS];
    lumik_type types[LUMIK_MAX_STEPS]; /* of their results */
    int count;
} chain;

/* The back end of both devices. Results take turns in two stacks that can hold any of them. */
static lumik_status run_steps(lumik_context *context, const void *plan, const lk_stack *image,
                              const lk_stack *out) {
    const chain *steps = plan;
    const int passed_on = steps->count - 1;
    lumik_type widest = LUMIK_U8;
    for (int i = 0; i < passed_on; i++)
        widest = steps->types[i] > widest ? steps->types[i] : widest;
    lk_stack room[2], source = *image;
    for (int i = 0; i < passed_on && i < 2; i++)
        LK_TRY(lk_scratch_stack(context, image, widest, &room[i]));

    const int host_taken = context->scratch.taken, gpu_taken = context->gpu_scratch.taken;
    for (int i = 0; i < steps->count; i++) {
        const lk_job *job = &steps->jobs[i];
        lk_stack target = i < passed_on ? room[i & 1] : *out;
        if (i < passed_on)
            target.type = steps->types[i], target.pixel_stride = lk_size_of(target.type);
        LK_TRY((image->memory == LUMIK_MEMORY_CUDA ? job->on_cuda : job->on_cpu)(context, job->plan,
                                                                                 &source, &target));
        context->scratch.taken = host_taken;
        context->gpu_scratch.taken = gpu_taken;
        source = target;
    }
    return LUMIK_OK;
}

static lumik_status blame_step(lumik_context *context, lumik_status status, int64_t index) {
    char cause[sizeof(context->error)];
    memcpy(cause, context->error, sizeof(cause));
    return LK_FAIL(context, status, "step %" PRId64 ": %s", index + 1, cause);
}

/* Turns `like`, which stands for the step's input, into its result. */
static lumik_status plan_step(lumik_context *context, const lk_link *link, const lumik_view *out,
                              lumik_view *like, lk_job *job) {
    const lumik_view input = *like;
    if (link->type && !lumik_type_size(link->type))
        return LK_FAIL(context, LUMIK_ERROR_TYPE, "type is %" PRId64 ", which is no lumik_type",
                       link->type);
    if (out && link->type && link->type != out->type)
        return LK_FAIL(context, LUMIK_ERROR_TYPE, "type is %s, but it is the last, and out is %s",
                       lumik_type_name(link->type), lumik_type_name(out->type));
    like->type = out ? out->type : link->type ? link->type : like->type;
    lk_value values[LK_MAX_PARAMETERS];
    memcpy(values, link->values, sizeof(values));
    values[LK_AT_IMAGE].view = &input;
    values[LK_AT_OUT].view = like;
    LK_TRY(lk_check_settings(context, link->operation, values));
    return link->operation->plan(context, link->operation->variant, values, job);
}

static lumik_status check_count(lumik_context *context, int64_t count) {
    if (count < 1 || count > LUMIK_MAX_STEPS)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "a chain has %" PRId64 " steps, but must have 1 to %d", count,
                       LUMIK_MAX_STEPS);
    return LUMIK_OK;
}

/* Without `out`, the last step's result has the type that it would pass on. */
static lumik_status plan_chain(lumik_context *context, const lk_value *values,
                               const lumik_view *out, chain *steps, lk_job *whole) {
    const lk_links *links = values[AT_STEPS].links;
    LK_TRY(check_count(context, links->count));
    *steps = (chain){.count = (int)links->count};
    *whole = (lk_job){run_steps, run_steps, steps, .extra_passes = steps->count - 1};
    lumik_view like = *values[AT_IMAGE].view;
    for (int i = 0; i < steps->count; i++) {
        lk_job *job = &steps->jobs[i];
        const lumik_status status =
            plan_step(context, &links->list[i], i == steps->count - 1 ? out : NULL, &like, job);
        if (status)
            return blame_step(context, status, i);
        steps->types[i] = (lumik_type)like.type;
        for (int axis = 0; axis < LK_AXES; axis++)
            whole->reach[axis] += job->reach[axis];
        whole->wraps |= job->wraps;
        whole->extra_passes += job->extra_passes;
        whole->cost += job->cost;
        whole->gpu_cost += job->gpu_cost;
    }
    return LUMIK_OK;
}

static lumik_status run(lumik_context *context, const lk_operation *operation,
                        const lk_value *values) {
    (void)operation;
    chain steps;
    lk_job whole;
    LK_TRY(plan_chain(context, values, values[AT_OUT].view, &steps, &whole));
    return lk_run_job(context, &whole, values[AT_IMAGE].view, values[AT_OUT].view);
}

static lumik_status tell_reach(lumik_context *context, const lk_operation *operation,
                               const lk_value *values) {
    (void)operation;
    chain steps;
    lk_job whole;
    LK_TRY(plan_chain(context, values, NULL, &steps, &whole));
    lk_reach reach = {sizeof(reach), .wraps = whole.wraps};
    memcpy(reach.along, whole.reach, sizeof(reach.along));
    lk_return_results(values[AT_OUT].results, &reach);
    return LUMIK_OK;
}

static const lk_parameter parameters[] = {
    [AT_IMAGE] = {"image", LK_IMAGE, .required = true},
    [AT_STEPS] = {"steps", LK_LINKS, .required = true},
    [AT_OUT] = {"out", LK_OUTPUT, .required = true},
};

const lk_operation lk_chain = {
    .name = "chain",
    .parameters = parameters,
    .parameter_count = LK_COUNT(parameters),
    .run = run,
};

static const lk_parameter reach_parameters[] = {
    [AT_IMAGE] = {"image", LK_LIKE, .required = true},
    [AT_STEPS] = {"steps", LK_LINKS, .required = true},
    [AT_OUT] = {"reach", LK_RESULTS, .required = true},
};

const lk_operation lk_chain_reach = {
    .name = "chain_reach",
    .parameters = reach_parameters,
    .parameter_count = LK_COUNT(reach_parameters),
    .run = tell_reach,
};

lumik_status lk_find_step(lumik_context *context, const char *name,
                          const lk_operation **operation) {
    const lk_operation *steps[LK_MAX_CHOICES];
    const char *names[LK_MAX_CHOICES + 1] = {0};
    int64_t count = 0, choice;
    for (const lk_operation *const *each = lk_operations; *each; each++)
        if ((*each)->plan)
            steps[count] = *each, names[count++] = (*each)->name;
    LK_TRY(lk_choose(context, "operation", names, name, &choice));
    *operation = steps[choice - 1];
    return LUMIK_OK;
}

/* `sigma` is room for a view of the step's. */
static lumik_status read_step(lumik_context *context, const void *given, lumik_view *sigma,
                              lk_link *link) {
    lumik_step step;
    LK_TRY(lk_read_struct(context, "step", given, &step, sizeof(step)));
    *link = (lk_link){.type = step.type};
    LK_TRY(lk_find_step(context, step.operation ? step.operation : "", &link->operation));
    const bool takes_sigma = link->operation->parameters[LK_AT_WINDOW].kind == LK_PER_AXIS;
    *sigma = lumik_view_compact(step.sigma, LUMIK_F64, 1, &step.axes);
    link->values[LK_AT_WINDOW].view = takes_sigma ? sigma : step.window;
    if (link->operation == &lk_percentile)
        link->values[LK_AT_PERCENT].real = step.percent;
    return lk_read_options(context, link->operation, step.options, link->values);
}

lumik_status lumik_chain(lumik_context *context, const lumik_view *image, const lumik_step *steps,
                         int64_t count, const lumik_view *out) {
    lk_link list[LUMIK_MAX_STEPS];
    lumik_view sigmas[LUMIK_MAX_STEPS];
    LK_TRY(lk_begin(context));
    LK_TRY(check_count(context, count));
    if (!steps)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "steps is required");
    for (int64_t i = 0; i < count; i++) {
        const lumik_status status =
            read_step(context, (const char *)steps + i * steps->size, &sigmas[i], &list[i]);
        if (status)
            return blame_step(context, status, i);
    }
    const lk_links links = {list, count};
    return lk_call(context, &lk_chain, (lk_value[]){{image}, {.links = &links}, {out}});
}
