/* Bad arguments give a status and a message that names them, and leave the output alone. */
#include <math.h>
#include <string.h>

#include "harness/call.h"
#include "tests.h"

#define UNTOUCHED 77

/* Each test starts from this valid call, and spoils one thing at a time. */
static Call call;
static Image out, first_out;

static void start(Operation operation) {
    call = (Call){operation, .image = image_filled(LUMIK_U16, 4, 6, 1)};
    if (operation == GAUSSIAN)
        call.sigma[0] = call.sigma[1] = (double)(call.axes = 2);
    else if (operation != COPY)
        call.kernel = image_filled(LUMIK_F64, 3, 3, 1);
    out = first_out = image_filled(LUMIK_U16, 4, 6, UNTOUCHED);
    begin_call_notes();
    note("  %s\n", operation_name(operation));
}

static Operation counted_operation(Operation first, Operation last) {
    return (Operation)(first + harness.trial % (last - first + 1));
}

static const char *kernel_name(void) {
    return takes_weights(call.operation) ? "kernel" : "footprint";
}

static void assert_refusal_at(lumik_status actual, lumik_status expected, const char *word,
                              int line) {
    const char *message = lumik_context_error(harness.context);
    if (actual != expected || !strstr(message, word))
        fail_trial("%s:%d: status %d, \"%s\"; expected status %d and a message with \"%s\"",
                   __FILE__, line, actual, message, expected, word);
}

#define assert_refusal(actual, word) assert_refusal_at(actual, LUMIK_ERROR_ARGUMENT, word, __LINE__)

static void assert_call_refused(lumik_status status, const char *word, int line) {
    assert_refusal_at(invoke(harness.context, &call, &out), status, word, line);
    const Image untouched = image_filled(LUMIK_U16, 4, 6, UNTOUCHED);
    assert_same_pixels(&first_out, &untouched);
    start(call.operation);
}

#define REFUSED_AS(status, spoil, word) ((spoil), assert_call_refused(status, word, __LINE__))
#define REFUSED(spoil, word) REFUSED_AS(LUMIK_ERROR_ARGUMENT, spoil, word)

static void refuse_bad_view(lumik_view *view, const char *name) {
    REFUSED(view->data = NULL, name);
    REFUSED(view->rank = 0, name);
    REFUSED(view->rank = -1, name);
    REFUSED(view->rank = LUMIK_MAX_RANK + 1, name);
    REFUSED(view->shape[1] = -1, name);
    REFUSED(view->shape[0] = INT64_MAX, name);
    REFUSED(view->strides[0] = INT64_MIN, name);
    REFUSED(view->memory = LUMIK_MEMORY_PINNED + 1, name);
    REFUSED_AS(LUMIK_ERROR_TYPE, view->type = 0, name);
    REFUSED_AS(LUMIK_ERROR_TYPE, view->type = LUMIK_F64 + 1, name);
}

static void refuses_bad_views(void) {
    start(counted_operation(FIRST_FILTER, COPY));
    refuse_bad_view(&call.image, "image");
    refuse_bad_view(&out, "out");
    if (call.kernel.rank)
        refuse_bad_view(&call.kernel, kernel_name());
    REFUSED(call.image = lumik_view_compact(out.data, LUMIK_U16, 9, (int64_t[9]){1}), "image");
    REFUSED(call.image = lumik_view_2d(out.data, LUMIK_U16, -4, 6), "image");
    REFUSED(call.image = lumik_view_2d(out.data, LUMIK_U16, INT64_MAX, INT64_MAX), "image");

    assert_ok(invoke(harness.context, &call, &out));
    assert_string_equal(lumik_context_error(harness.context), "");
}

static void refuses_null(void) {
    start(counted_operation(FIRST_FILTER, COPY));
    assert_int_equal(invoke(NULL, &call, &out), LUMIK_ERROR_ARGUMENT);
    assert_refusal(invoke(harness.context, &call, NULL), "out");
    REFUSED(call.image = (Image){0}, "image");
    if (call.kernel.rank)
        REFUSED(call.kernel = (Image){0}, kernel_name());
    assert_refusal(lumik_gaussian(harness.context, &call.image, NULL, 2, &out, NULL), "sigma");
}

static void refuses_unfit_outputs(void) {
    start(counted_operation(FIRST_FILTER, COPY));
    REFUSED(out.shape[0]--, "out");
    REFUSED(out.shape[1] = 0, "out");
    REFUSED(out = lumik_view_2d(out.data, LUMIK_U16, 6, 4), "out");
    REFUSED(out = lumik_view_compact(out.data, LUMIK_U16, 3, (int64_t[]){1, 4, 6}), "out");
    /* Pixels that share bytes. */
    REFUSED(out.strides[0] = 0, "out");
    REFUSED(out.strides[0] -= 2, "out");
    REFUSED(out.strides[1] = 1, "out");
}

static void refuses_unfit_kernels(void) {
    const Operation operation = counted_operation(FIRST_FILTER, LAST_FILTER);
    start(operation == GAUSSIAN ? CORRELATE : operation);
    const char *name = kernel_name();
    REFUSED(call.kernel.shape[0] = 0, name);
    REFUSED(call.image.rank = out.rank = 1, name);
    const lumik_view deep =
        lumik_view_compact(call.kernel.data, LUMIK_F64, 3, (int64_t[]){1, 3, 3});
    REFUSED(call.kernel = deep, name);
    call.image = lumik_view_compact(call.image.data, LUMIK_U16, 4, (int64_t[]){1, 2, 2, 6});
    out = lumik_view_compact(out.data, LUMIK_U16, 4, call.image.shape);
    REFUSED(call.kernel = lumik_view_compact(deep.data, LUMIK_F64, 4, (int64_t[]){1, 1, 3, 3}),
            name);

    /* One weight, repeated. */
    lumik_view huge = {call.kernel.data, LUMIK_F64, .rank = 2};
    huge.shape[0] = 1;
    huge.shape[1] = LUMIK_MAX_KERNEL_SIDE + 1;
    REFUSED(call.kernel = huge, name);
    huge.shape[0] = 4096;
    huge.shape[1] = LUMIK_MAX_KERNEL_AREA / 4096 + 1;
    REFUSED(call.kernel = huge, name);

    if (takes_weights(call.operation)) {
        REFUSED(set_pixel(&call.kernel, 8, NAN), name);
        REFUSED(set_pixel(&call.kernel, 0, -INFINITY), name);
    } else {
        REFUSED(call.kernel = image_filled(LUMIK_U8, 3, 3, 0), name);
    }
}

static void refuses_unfit_structures(void) {
    start(counted_operation(ERODE, GRADIENT));
    REFUSED(call.structure = image_filled(LUMIK_F32, 3, 2, 1), "structure");
    REFUSED(call.structure = image_filled(LUMIK_F32, 3, 3, NAN), "structure");
    REFUSED(call.structure = image_filled(LUMIK_F64, 3, 3, INFINITY), "structure");
    call.structure = call.kernel;
    REFUSED_AS(LUMIK_ERROR_TYPE, call.structure.type = 0, "structure");
}

static void refuses_bad_sigmas(void) {
    start(GAUSSIAN);
    const double sigmas[] = {-1, -1e-300, NAN, INFINITY, LUMIK_MAX_SIGMA + 0.001};
    for (int64_t i = 0; i < 2 * COUNT(sigmas); i++)
        REFUSED(call.sigma[i % 2] = sigmas[i / 2], "sigma");
    REFUSED(call.axes = 0, "sigma");
    REFUSED(call.axes = -1, "sigma");
    REFUSED(call.image.rank = out.rank = 1, "sigma");
    REFUSED(call.axes = 3, "sigma");
    const Image stack = lumik_view_compact(out.data, LUMIK_U16, 4, (int64_t[]){1, 2, 2, 6});
    assert_refusal(lumik_gaussian(harness.context, &stack, (double[]){1, 1, 1, 1}, 4, &stack, NULL),
                   "sigma");
}

static void accepts_the_limits(void) {
    const Image image = image_filled(LUMIK_U8, 2, 3, 5);
    const Image line = image_filled(LUMIK_U8, 1, LUMIK_MAX_KERNEL_SIDE, 1);
    const Image column = image_filled(LUMIK_U8, LUMIK_MAX_KERNEL_SIDE, 1, 1);
    const Call calls[] = {
        {GAUSSIAN, image, .sigma = {LUMIK_MAX_SIGMA}, .axes = 1},
        {GAUSSIAN, image, .sigma = {LUMIK_MAX_SIGMA, 0}, .axes = 2},
        {MEAN, image, .kernel = line},
        {MEAN, image, .kernel = column},
        {DILATE, image, .kernel = line},
        {ERODE, image, .kernel = column},
    };
    for (int64_t i = 0; i < COUNT(calls); i++) {
        const Image result = run(&calls[i]);
        assert_same_pixels(&result, &image);
    }
}

static void refuses_bad_borders(void) {
    start(counted_operation(FIRST_FILTER, LAST_FILTER));
    REFUSED(call.border = (lumik_border)(LUMIK_BORDER_IGNORE + 1), "border");
    REFUSED(call.border = (lumik_border)-1, "border");
    if (!is_morphology(call.operation))
        REFUSED(call.border = LUMIK_BORDER_IGNORE, "border");
}

/* Programs built against older and newer headers. */
static void options_may_be_shorter_or_longer(void) {
    lumik_context *context = harness.context;
    const Image image = ROW(LUMIK_U8, 1, 2), shift = ROW(LUMIK_U8, 1, 0, 0);
    const Image result = image_like(&image, LUMIK_U8);
    struct {
        lumik_filter_options known;
        int64_t later[2];
    } options = {{sizeof options, LUMIK_BORDER_CONSTANT, 9}, {0, 0}};
    const struct {
        int64_t size;
        double outside;
    } sizes[] = {
        {sizeof options, 9},
        {sizeof options.known, 9},
        {offsetof(lumik_filter_options, constant), 0},
        {offsetof(lumik_filter_options, border), 1},
    };
    for (int64_t i = 0; i < COUNT(sizes); i++) {
        options.known.size = sizes[i].size;
        assert_ok(lumik_correlate(context, &image, &shift, &result, &options.known));
        assert_true(get_pixel(&result, 0) == sizes[i].outside);
    }
    assert_ok(lumik_erode(context, &image, &shift, &result, NULL));
    assert_true(get_pixel(&result, 0) == 255);
    assert_ok(lumik_correlate(context, &image, &shift, &result, NULL));
    assert_true(get_pixel(&result, 0) == 1);

    options.later[1] = 1;
    const int64_t bad_sizes[] = {sizeof options, 0, -8, 4, 12, INT64_MAX};
    for (int64_t i = 0; i < COUNT(bad_sizes); i++) {
        options.known.size = bad_sizes[i];
        assert_refusal(lumik_correlate(context, &image, &shift, &result, &options.known),
                       "options");
    }
}

static void refuses_bad_settings(void) {
    lumik_context *context = harness.context;
    assert_refusal(lumik_context_set_threads(context, -1), "threads");
    assert_refusal(lumik_context_set_threads(context, LUMIK_MAX_THREADS + 1), "threads");
    assert_int_equal(lumik_context_threads(context), 1);
    assert_refusal(lumik_context_set_device(context, (lumik_device)(LUMIK_DEVICE_AUTO + 1)),
                   "device");
    assert_refusal(lumik_context_set_gpu(context, -1), "gpu");
}

static void refuses_bad_allocations(void) {
    lumik_context *context = harness.context;
    lumik_view image, like = {.type = LUMIK_F64, .rank = 2, .shape = {2, 2}};
    assert_refusal(lumik_allocate(context, NULL, LUMIK_MEMORY_HOST, &image), "like");
    assert_refusal(lumik_allocate(context, &like, LUMIK_MEMORY_HOST, NULL), "image");
    assert_refusal(lumik_allocate(context, &like, (lumik_memory)3, &image), "memory");
    like.shape[0] = like.shape[1] = INT64_C(1) << 31;
    assert_int_not_equal(lumik_allocate(context, &like, LUMIK_MEMORY_HOST, &image), LUMIK_OK);

    const double radii[] = {-1, NAN, INFINITY, 1e18};
    for (int64_t i = 0; i < COUNT(radii); i++)
        assert_refusal(lumik_ball(context, radii[i], 2, &image), "radius");
    assert_refusal(lumik_ball(context, 1, 0, &image), "rank");
    assert_refusal(lumik_ball(context, 1, LUMIK_MAX_RANK + 1, &image), "rank");
    assert_refusal(lumik_ball(context, 1, 2, NULL), "footprint");
}

static void refuses_gpu_images_it_cannot_use(void) {
    if (harness.backend == BACKEND_CPU)
        skip();
    start(DILATE);
    lumik_view on_gpu, unaligned;
    assert_ok(lumik_allocate(harness.context, &out, LUMIK_MEMORY_CUDA, &on_gpu));
    unaligned = on_gpu;
    unaligned.data = (uint8_t *)on_gpu.data + 1;
    REFUSED(call.image = unaligned, "image");
    assert_ok(lumik_context_set_device(harness.context, LUMIK_DEVICE_CPU));
    call.image = on_gpu;
    assert_int_not_equal(invoke(harness.context, &call, &out), LUMIK_OK);
    assert_non_null(strstr(lumik_context_error(harness.context), "image"));
    lumik_free(&on_gpu);
}

const Test refusal_tests[] = {
    PROPERTY(refuses_bad_views, COPY),
    PROPERTY(refuses_null, COPY),
    PROPERTY(refuses_unfit_outputs, COPY),
    PROPERTY(refuses_unfit_kernels, FILTER_COUNT),
    PROPERTY(refuses_unfit_structures, GRADIENT - ERODE + 1),
    TEST(refuses_bad_sigmas),
    TEST(accepts_the_limits),
    PROPERTY(refuses_bad_borders, FILTER_COUNT),
    TEST(options_may_be_shorter_or_longer),
    TEST(refuses_bad_settings),
    TEST(refuses_bad_allocations),
    TEST(refuses_gpu_images_it_cannot_use),
    {0},
};
