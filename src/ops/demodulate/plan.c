/* From the caller's lists and stacks of images to a back end. */
#include "ops/demodulate/plan.h"

#include <inttypes.h>

#include "ops/demodulate/demodulate.h"
#include "ops/driver/job.h"
#include "ops/driver/work.h"

#define FEWEST_FRAMES 3

lumik_status lk_measure_cycle(lumik_context *context, const lk_views *frames, lk_method *method) {
    const lumik_view *first = frames->list;
    const bool stacked = frames->count == 1;
    method->steps = stacked ? first->shape[0] : frames->count;
    if (frames->count)
        method->frame = stacked ? lk_image_of_stack(first, 0) : *first;
    if (method->frame.rank > 2)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "a frame has shape %s, but may have at most 2 axes",
                       lk_format_shape(&method->frame).text);
    if (method->steps < FEWEST_FRAMES || method->steps > LUMIK_MAX_CYCLE)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "the number of frames is %" PRId64 ", but must be from %d to %d",
                       method->steps, FEWEST_FRAMES, LUMIK_MAX_CYCLE);
    for (int64_t k = 1; k < frames->count; k++) {
        const lumik_view *frame = &frames->list[k];
        LK_TRY(lk_check_same_shape(context, "a frame", frame, "first", first));
        if (frame->type != first->type)
            return LK_FAIL(context, LUMIK_ERROR_TYPE, "frame %" PRId64 " is %s, but frame 0 is %s",
                           k, lumik_type_name(frame->type), lumik_type_name(first->type));
    }
    return LUMIK_OK;
}

static bool is_stack(const lk_method *method, const lk_views *images) {
    return images->count == 1 && images->list->rank > method->frame.rank;
}

static lumik_status check_outputs(lumik_context *context, const lk_method *method,
                                  const lk_views *outs) {
    if (!outs->count && !method->outputs_named)
        return LUMIK_OK;
    const bool stacked = is_stack(method, outs);
    lumik_view wanted = method->frame;
    if (stacked) {
        memcpy(wanted.shape + 1, method->frame.shape, 2 * sizeof(wanted.shape[0]));
        wanted.shape[0] = method->output_count;
        wanted.rank++;
    } else if (outs->count != method->output_count) {
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "out has %" PRId64 " images, but there are %d outputs", outs->count,
                       method->output_count);
    }
    for (int64_t i = 0; i < outs->count; i++) {
        const lumik_view *out = &outs->list[i];
        const bool may_be_u8 =
            method->outputs[i] == LUMIK_QUANTITY_VALID && (!stacked || method->output_count == 1);
        LK_TRY(lk_check_same_shape(context, "out", out, stacked ? "result" : "frame", &wanted));
        if (out->type != LUMIK_F32 && !(out->type == LUMIK_U8 && may_be_u8))
            return LK_FAIL(context, LUMIK_ERROR_TYPE, "out is %s, but must be f32%s",
                           lumik_type_name(out->type), may_be_u8 ? " or u8" : "");
    }
    return LUMIK_OK;
}

/* The outputs, then the maps that there are, then the frames. */
static lumik_status list_arguments(lumik_context *context, const lk_method *method,
                                   const lk_views *frames, const lk_views *outs,
                                   lk_demand *demand) {
    /* As many for a stack as for a list, so that neither allocates after the other. */
    lk_argument *arguments;
    LK_SCRATCH(context, arguments, LK_FIRST_FRAME + method->steps);
    int count = 0;
    for (int64_t i = 0; i < outs->count; i++)
        arguments[count++] = (lk_argument){"out", &outs->list[i]};
    for (lk_map map = 0; map < LK_MAPS; map++)
        if (method->maps[map].data)
            arguments[count++] = (lk_argument){lk_map_names[map], &method->maps[map]};
    for (int64_t k = 0; k < frames->count; k++)
        arguments[count++] = (lk_argument){"frames", &frames->list[k]};
    demand->arguments = arguments;
    demand->argument_count = count;
    return LUMIK_OK;
}

static lumik_status check_apart(lumik_context *context, const lk_demand *demand, int64_t outs) {
    const lk_argument *first = demand->arguments, *end = first + demand->argument_count;
    for (const lk_argument *out = first; out < first + outs; out++)
        for (const lk_argument *other = out + 1; other < end; other++)
            if (lk_pixel_count(out->view) && lk_views_meet(out->view, other->view))
                return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "out overlaps %s",
                               other < first + outs ? "another output" : other->name);
    return LUMIK_OK;
}

/* Cuts a stack, or a lone image, into planes that say truly which memory they are in. */
static void cut_planes(lumik_context *context, const lk_method *method, const lumik_view *view,
                       lk_stack *planes) {
    const bool stacked = view->rank > method->frame.rank;
    lumik_view image = stacked ? lk_image_of_stack(view, 0) : *view;
    if (!image.rank)
        image.rank = image.shape[0] = 1;
    if (context->last_device == LUMIK_DEVICE_CUDA)
        image.memory = lk_cuda_memory_of(view);
    planes[0] = lk_last_plane(&image);
    for (int64_t i = 1; stacked && i < view->shape[0]; i++) {
        planes[i] = planes[0];
        planes[i].data += i * view->strides[0];
    }
}

static lumik_status plan_cycle(lumik_context *context, const lk_views *frames, const lk_views *outs,
                               lk_cycle_plan *plan) {
    const lk_method *method = plan->method;
    plan->plane_count = LK_FIRST_FRAME + method->steps;
    LK_SCRATCH(context, plan->planes, plan->plane_count);
    lk_stack *planes = plan->planes, given[LK_QUANTITIES];
    memset(planes, 0, LK_FIRST_FRAME * sizeof(*planes));
    for (int64_t i = 0; i < outs->count && method->output_count; i++)
        cut_planes(context, method, &outs->list[i], &given[i]);
    for (int i = 0; outs->count && i < method->output_count; i++)
        planes[LK_OUTPUT_PLANE(method->outputs[i])] = given[i];
    for (lk_map map = 0; map < LK_MAPS; map++)
        if (method->maps[map].data)
            cut_planes(context, method, &method->maps[map], &planes[LK_FIRST_MAP + map]);
    for (int64_t k = 0; k < frames->count; k++)
        cut_planes(context, method, &frames->list[k], &planes[LK_FIRST_FRAME + k]);

    /* Back ends go along rows, so those should be the short way through memory. */
    const bool turns = lk_is_column_major(&planes[LK_FIRST_FRAME]);
    for (int64_t i = 0; turns && i < plan->plane_count; i++)
        planes[i] = lk_transposed(planes[i]);
    plan->height = planes[LK_FIRST_FRAME].height;
    plan->width = planes[LK_FIRST_FRAME].width;
    return LUMIK_OK;
}

static lumik_status run_cycle(lumik_context *context, const lk_views *frames, const lk_views *outs,
                              lk_cycle_plan *plan, lk_sums *sums) {
    LK_TRY(plan_cycle(context, frames, outs, plan));
#ifdef LK_HAVE_CUDA
    if (context->last_device == LUMIK_DEVICE_CUDA)
        return lk_demodulate_on_cuda(context, plan, sums);
#endif
    return lk_demodulate_on_cpu(context, plan, sums);
}

lumik_status lk_demodulate_cycle(lumik_context *context, const lk_method *method,
                                 const lk_views *frames, const lk_views *outs, void *averages) {
    const int64_t pixels = lk_pixel_count(&method->frame);
    lk_demand demand = {.nanoseconds = (double)pixels * lk_cycle_cost(method), .work = pixels};
    LK_TRY(check_outputs(context, method, outs));
    LK_TRY(list_arguments(context, method, frames, outs, &demand));
    LK_TRY(check_apart(context, &demand, outs->count));

    LK_TRY(lk_start_work(context, &demand));
    lk_cycle_plan plan = {.method = method, .wants_sums = averages};
    lk_sums sums = {0};
    const lumik_status status = pixels ? run_cycle(context, frames, outs, &plan, &sums) : LUMIK_OK;
    if (!status)
        lk_report_progress(context);
    LK_TRY(lk_finish_work(context, status));
    const lumik_averages found = lk_averages_of(method, &sums);
    lk_return_results(averages, &found);
    return LUMIK_OK;
}
