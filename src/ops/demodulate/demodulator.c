#include "ops/demodulate/demodulator.h"

#include <inttypes.h>
#include <stdlib.h>

struct lumik_demodulator {
    lk_method method;
    lk_weights weights[];
};

void lumik_demodulator_destroy(lumik_demodulator *demodulator) {
    for (lk_map map = 0; demodulator && map < LK_MAPS; map++)
        lumik_free(&demodulator->method.maps[map]);
    free(demodulator);
}

static bool works_on_gpu(const lumik_context *context, const lk_method *method) {
    bool on_gpu = context->device == LUMIK_DEVICE_CUDA || method->frame.memory == LUMIK_MEMORY_CUDA;
    for (lk_map map = 0; map < LK_MAPS; map++)
        on_gpu |= method->maps[map].memory == LUMIK_MEMORY_CUDA;
    return on_gpu;
}

static lumik_status copy_maps(lumik_context *context, const lk_method *given, lk_method *own) {
    const lumik_memory memory =
        works_on_gpu(context, given) ? LUMIK_MEMORY_CUDA : LUMIK_MEMORY_HOST;
    for (lk_map map = 0; map < LK_MAPS; map++) {
        lumik_view like = given->maps[map];
        if (!like.data)
            continue;
        like.type = like.type == LUMIK_F64 ? LUMIK_F32 : like.type;
        LK_TRY(lumik_allocate(context, &like, memory, &own->maps[map]));
        LK_TRY(lumik_copy(context, &given->maps[map], &own->maps[map]));
    }
    return LUMIK_OK;
}

/* The frames are all one blank image. */
static lumik_status rehearse_on(lumik_context *context, const lk_method *method,
                                const lumik_view *cycle, lumik_view *frame, lumik_view *out) {
    const lumik_memory memory = (lumik_memory)cycle->memory;
    lumik_view like = *cycle;
    like.shape[0] = 1;
    LK_TRY(lumik_allocate(context, &like, memory, frame));
    lumik_view blank = *frame;
    memset(blank.strides, 0, sizeof(blank.strides));
    blank.data = &(lk_pixel){0};
    blank.memory = LUMIK_MEMORY_HOST;
    LK_TRY(lumik_copy(context, &blank, frame));
    frame->shape[0] = method->steps;
    frame->strides[0] = 0;

    like.type = LUMIK_F32;
    like.shape[0] = method->output_count;
    LK_TRY(lumik_allocate(context, &like, memory, out));
    return lk_demodulate_cycle(context, method, &(lk_views){frame, 1}, &(lk_views){out, 1},
                               &(lumik_averages){.size = sizeof(lumik_averages)});
}

/* Takes the scratch memory, starts the threads and loads the GPU's kernel. */
static lumik_status rehearse(lumik_context *context, const lk_method *method,
                             const lumik_view *cycle) {
    lumik_view frame = {0}, out = {0};
    const lumik_status status = rehearse_on(context, method, cycle, &frame, &out);
    lumik_free(&frame);
    lumik_free(&out);
    return status;
}

static lumik_status fill(lumik_context *context, const lk_method *given, const lumik_view *cycle,
                         lumik_demodulator *demodulator) {
    lk_method *own = &demodulator->method;
    *own = *given;
    memset(own->maps, 0, sizeof(own->maps));
    if (given->weights)
        own->weights =
            memcpy(demodulator->weights, given->weights, (size_t)given->steps * sizeof(lk_weights));
    LK_TRY(copy_maps(context, given, own));
    return rehearse(context, own, cycle);
}

lumik_status lk_prepare_demodulator(lumik_context *context, const lumik_view *cycle,
                                    const lumik_demodulate_options *options, void **demodulator) {
    lk_method method = {0};
    LK_TRY(lk_measure_cycle(context, &(lk_views){cycle, 1}, &method));
    LK_TRY(lk_make_method(context, options, &method));
    lumik_demodulator *made =
        lk_host_allocate(context, (int64_t)(sizeof(*made) + method.steps * sizeof(lk_weights)));
    if (!made)
        return LUMIK_ERROR_MEMORY;

    /* The steps of the set-up would each count to 1. */
    const lumik_progress progress = context->progress;
    context->progress = NULL;
    const lumik_status status = fill(context, &method, cycle, made);
    context->progress = progress;
    if (status)
        lumik_demodulator_destroy(made);
    else
        *demodulator = made;
    return status;
}

lumik_status lk_run_demodulator(lumik_context *context, const lumik_demodulator *demodulator,
                                const lk_views *frames, const lk_views *outs, void *averages) {
    const lk_method *method = &demodulator->method;
    lk_method given = {0};
    LK_TRY(lk_measure_cycle(context, frames, &given));
    if (given.steps != method->steps)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "there are %" PRId64 " frames, but the demodulator was made for %" PRId64,
                       given.steps, method->steps);
    LK_TRY(lk_check_same_shape(context, "a frame", &given.frame, "demodulator", &method->frame));
    if (given.frame.type != method->frame.type)
        return LK_FAIL(context, LUMIK_ERROR_TYPE,
                       "the frames are %s, but the demodulator was made for %s",
                       lumik_type_name(given.frame.type), lumik_type_name(method->frame.type));
    return lk_demodulate_cycle(context, method, frames, outs, averages);
}

lumik_averages lk_pool_averages(const lumik_demodulator *demodulator, const lumik_averages *parts,
                                int64_t count) {
    lk_sums total = {0};
    for (const lumik_averages *part = parts; part < parts + count; part++) {
        const double pixels = (double)part->valid;
        const lk_sums sums = {part->mean * pixels, part->amplitude * pixels, part->real * pixels,
                              part->imaginary * pixels, .valid = part->valid};
        if (part->valid) /* or else they are NaN */
            lk_add_sums(&total, &sums);
        total.saturated += part->saturated;
        total.weak += part->weak;
    }
    return lk_averages_of(&demodulator->method, &total);
}
