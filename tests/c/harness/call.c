#include "call.h"

#include <inttypes.h>

#include "buffer.h"

static const struct {
    const char *name;
    lumik_status (*filter)(lumik_context *, const lumik_view *, const lumik_view *,
                           const lumik_view *, const lumik_filter_options *);
    lumik_status (*morphology)(lumik_context *, const lumik_view *, const lumik_view *,
                               const lumik_view *, const lumik_morphology_options *);
} operations[] = {
    [CORRELATE] = {"correlate", .filter = lumik_correlate},
    [CONVOLVE] = {"convolve", .filter = lumik_convolve},
    [GAUSSIAN] = {.name = "gaussian"},
    [MEAN] = {"mean", .filter = lumik_mean},
    [ERODE] = {"erode", .morphology = lumik_erode},
    [DILATE] = {"dilate", .morphology = lumik_dilate},
    [OPENING] = {"opening", .morphology = lumik_opening},
    [CLOSING] = {"closing", .morphology = lumik_closing},
    [WHITE_TOPHAT] = {"white_tophat", .morphology = lumik_white_tophat},
    [BLACK_TOPHAT] = {"black_tophat", .morphology = lumik_black_tophat},
    [GRADIENT] = {"morphological_gradient", .morphology = lumik_morphological_gradient},
    [MEDIAN] = {"median", .filter = lumik_median},
    [PERCENTILE] = {.name = "percentile"},
    [COPY] = {.name = "copy"},
};

const char *operation_name(Operation operation) {
    return operations[operation].name;
}

static const lumik_view *or_null(const lumik_view *view) {
    return view->rank || view->data ? view : NULL;
}

static lumik_step step_of(const Call *call) {
    lumik_morphology_options *options = scratch(sizeof *options);
    /* The options of other filters are the first fields of these. */
    *options = (lumik_morphology_options){
        is_morphology(call->operation) ? sizeof *options : sizeof(lumik_filter_options),
        call->border, call->constant, or_null(&call->structure)};
    return (lumik_step){sizeof(lumik_step),
                        operation_name(call->operation),
                        or_null(&call->kernel),
                        call->sigma,
                        call->axes,
                        call->percent,
                        options,
                        call->out_type};
}

static lumik_status invoke_chain(lumik_context *context, const Call *last, const lumik_view *out) {
    lumik_step steps[LUMIK_MAX_STEPS];
    for (int64_t i = 0; i <= last->earlier_count; i++)
        steps[i] = step_of(i < last->earlier_count ? &last->earlier[i] : last);
    return lumik_chain(context, &last->image, steps, last->earlier_count + 1, out);
}

lumik_status invoke(lumik_context *context, const Call *call, const lumik_view *out) {
    const lumik_view *image = or_null(&call->image), *kernel = or_null(&call->kernel);
    if (call->earlier)
        return invoke_chain(context, call, out);
    if (call->operation == COPY)
        return lumik_copy(context, image, out);
    if (is_morphology(call->operation)) {
        const lumik_morphology_options options = {sizeof options, call->border, call->constant,
                                                  or_null(&call->structure)};
        return operations[call->operation].morphology(context, image, kernel, out, &options);
    }
    const lumik_filter_options options = {sizeof options, call->border, call->constant};
    if (call->operation == GAUSSIAN)
        return lumik_gaussian(context, image, call->sigma, call->axes, out, &options);
    if (call->operation == PERCENTILE)
        return lumik_percentile(context, image, kernel, call->percent, out, &options);
    return operations[call->operation].filter(context, image, kernel, out, &options);
}

static void note_small_array(const char *name, const Image *array) {
    if (!array->rank || pixel_count(array) > 25)
        return;
    note("  %s values:", name);
    for (int64_t i = 0; i < pixel_count(array); i++)
        note(" %g", get_pixel(array, i));
    note("\n");
}

static void note_call(const Call *call, const Call *placed, const lumik_view *out) {
    static const char *const borders[] = {"default", "nearest",  "reflect", "mirror",
                                          "wrap",    "constant", "ignore"};
    begin_call_notes();
    note("  %s, border %s, constant %.17g, %" PRId64 " threads\n", operation_name(call->operation),
         borders[call->border], call->constant, lumik_context_threads(harness.context));
    note_view("image", &placed->image);
    note_view("out", out);
    if (call->kernel.rank)
        note_view("kernel", &placed->kernel);
    if (call->structure.rank)
        note_view("structure", &placed->structure);
    for (int64_t axis = 0; axis < call->axes; axis++)
        note("  sigma %.17g\n", call->sigma[axis]);
    if (call->operation == PERCENTILE)
        note("  percent %.17g\n", call->percent);
    note_small_array("image", &call->image);
    note_small_array("kernel", &call->kernel);
    note_small_array("structure", &call->structure);
}

/* Moves `*image`, if the call has it, into a buffer of its own. */
static Buffer place_input(Slot slot, Image *image, const Layout *layout) {
    return image->rank ? buffer_holding(slot, image, layout) : (Buffer){0};
}

static Buffer place_output(lumik_view *out, const Layout *layout) {
    const Arrangement arrangement = arrange(out, layout);
    const Buffer buffer = buffer_open(SLOT_OUT, arrangement.span, layout);
    *out = buffer_view(&buffer, &arrangement, 0);
    return buffer;
}

/* Moves the image and the output into one buffer. */
static Buffer place_together(Image *image, lumik_view *out, const Placement *placement) {
    const Arrangement source = arrange(image, &placement->image);
    const Arrangement target = arrange(out, &placement->out);
    const int64_t source_offset = larger(-placement->shift, 0);
    const int64_t target_offset = larger(placement->shift, 0);
    const int64_t span = larger(source_offset + source.span, target_offset + target.span);
    Layout layout = placement->image;
    layout.offset = round_up(layout.offset, 8);

    const Buffer buffer = buffer_open(SLOT_OUT, round_up(span, 8), &layout);
    const lumik_view view = buffer_view(&buffer, &source, source_offset);
    buffer_expect(&buffer, &view, image);
    *image = view;
    *out = buffer_view(&buffer, &target, target_offset);
    return buffer;
}

static void assert_device(const Call *placed, const lumik_view *out) {
    if (placed->operation == COPY || pixel_count(out) == 0)
        return;
    const bool image_on_gpu = placed->image.memory == LUMIK_MEMORY_CUDA;
    if (harness.backend == BACKEND_CUDA && !image_on_gpu)
        return;
    const lumik_device device =
        harness.backend == BACKEND_CPU ? LUMIK_DEVICE_CPU : LUMIK_DEVICE_CUDA;
    if (lumik_context_last_device(harness.context) != device)
        fail_trial("the call ran on the wrong device");
}

Image run_placed(const Call *call, const Placement *placement) {
    static const char *const names[SLOT_COUNT] = {"image", "output", "kernel", "structure"};
    Call placed = *call;
    lumik_view out = call->image;
    out.type = call->out_type ? call->out_type : call->image.type;

    Buffer buffers[SLOT_COUNT] = {0};
    if (placement->overlap) {
        buffers[SLOT_OUT] = place_together(&placed.image, &out, placement);
    } else {
        buffers[SLOT_IMAGE] = place_input(SLOT_IMAGE, &placed.image, &placement->image);
        buffers[SLOT_OUT] = place_output(&out, &placement->out);
    }
    buffers[SLOT_KERNEL] = place_input(SLOT_KERNEL, &placed.kernel, &placement->kernel);
    buffers[SLOT_STRUCTURE] = place_input(SLOT_STRUCTURE, &placed.structure, &placement->structure);
    note_call(call, &placed, &out);

    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (buffers[slot].size)
            buffer_upload(&buffers[slot]);
    assert_ok(invoke(harness.context, &placed, &out));
    assert_device(&placed, &out);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (buffers[slot].size)
            buffer_download(&buffers[slot]);

    const Image result = buffer_read(&buffers[SLOT_OUT], &out);
    buffer_expect(&buffers[SLOT_OUT], &out, &result);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (buffers[slot].size)
            buffer_verify(&buffers[slot], names[slot]);
    return result;
}

Image run(const Call *call) {
    return run_placed(call, &(Placement){.image = plain_layout(), .out = plain_layout()});
}
