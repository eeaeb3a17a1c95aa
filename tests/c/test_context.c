/* Devices, progress and cancelling. */
#include <pthread.h>
#include <string.h>

#include "harness/recipe.h"
#include "reference/reference.h"
#include "tests.h"

static void new_contexts_have_defaults(void) {
    lumik_context *context = lumik_context_create();
    assert_non_null(context);
    assert_string_equal(lumik_version(), LUMIK_VERSION);
    assert_string_equal(lumik_context_error(context), "");
    assert_int_equal(lumik_context_last_device(context), LUMIK_DEVICE_DEFAULT);
    assert_int_equal(lumik_context_set_threads(context, LUMIK_MAX_THREADS), LUMIK_OK);
    assert_int_equal(lumik_context_threads(context), LUMIK_MAX_THREADS);
    lumik_context_destroy(context);
    lumik_context_destroy(NULL);
}

static void cuda_without_a_gpu_is_an_error(void) {
    lumik_context *context = harness.context;
    if (lumik_gpu_count(context) > 0)
        skip();
    assert_string_not_equal(lumik_context_error(context), "");
    const Call call = random_call((Recipe){.operation = DILATE});
    const Image out = image_like(&call.image, call.out_type);
    lumik_status status = lumik_context_set_device(context, LUMIK_DEVICE_CUDA);
    if (status == LUMIK_OK)
        status = invoke(context, &call, &out);
    assert_int_equal(status, LUMIK_ERROR_DEVICE);
    assert_string_not_equal(lumik_context_error(context), "");

    lumik_view image;
    assert_int_equal(lumik_allocate(context, &out, LUMIK_MEMORY_CUDA, &image), LUMIK_ERROR_DEVICE);
    lumik_gpu_info info = {.size = sizeof info};
    assert_int_not_equal(lumik_gpu_describe(context, 0, &info), LUMIK_OK);
}

static void gpus_describe_themselves(void) {
    if (harness.backend == BACKEND_CPU)
        skip();
    lumik_gpu_info info = {.size = sizeof info};
    assert_ok(lumik_gpu_describe(harness.context, 0, &info));
    assert_true(strlen(info.name) > 0 && info.memory > 0 && info.multiprocessors > 0);
    assert_in_range(info.compute_capability, 50, 999);
    const int64_t count = lumik_gpu_count(harness.context);
    assert_int_not_equal(lumik_gpu_describe(harness.context, count, &info), LUMIK_OK);
}

static void auto_works_with_or_without_a_gpu(void) {
    const Call call = random_call((Recipe){GAUSSIAN, .height = 300, .width = 400});
    const Image out = image_like(&call.image, call.out_type);
    assert_ok(lumik_context_set_device(harness.context, LUMIK_DEVICE_AUTO));
    assert_ok(invoke(harness.context, &call, &out));
    assert_matches_reference(&call, &out);
    const lumik_device used = lumik_context_last_device(harness.context);
    assert_true(used == LUMIK_DEVICE_CPU ||
                (used == LUMIK_DEVICE_CUDA && lumik_gpu_count(harness.context) > 0));
}

/* A callback cannot fail a test, which would jump out of the library, so it keeps a record. */
typedef struct Watcher {
    pthread_t caller;
    double done;
    int calls;
    bool fell, wrong_thread;
    enum { GO_ON, RETURN_NON_ZERO, CALL_CANCEL } reply;
} Watcher;

static int watch(void *user, double done) {
    Watcher *watcher = user;
    watcher->wrong_thread |= !pthread_equal(pthread_self(), watcher->caller);
    watcher->fell |= !(done >= watcher->done);
    watcher->done = done;
    watcher->calls++;
    if (watcher->reply == CALL_CANCEL)
        lumik_context_cancel(harness.context);
    return watcher->reply == RETURN_NON_ZERO;
}

/* Long enough to report before its end. */
static Call long_call(void) {
    int64_t number = harness.trial;
    Recipe recipe = {next_operation(&number), LUMIK_U16, LUMIK_U16, .height = 1500, .width = 1400};
    recipe.kernel_height = recipe.kernel_width = 5;
    assert_ok(lumik_context_set_threads(harness.context, 1 + 2 * (harness.trial % 2)));
    return random_call(recipe);
}

static void progress_rises_to_one(void) {
    const Call call = long_call();
    const Image out = image_like(&call.image, call.out_type);
    if (harness.backend != BACKEND_CPU)
        assert_ok(lumik_context_set_device(harness.context, LUMIK_DEVICE_CUDA));
    Watcher watcher = {.caller = pthread_self()};
    lumik_context_set_progress(harness.context, watch, &watcher);
    /* In place, an operation has one more pass to count. */
    assert_ok(invoke(harness.context, &call, harness.trial % 3 ? &out : &call.image));
    assert_false(watcher.fell);
    assert_false(watcher.wrong_thread);
    assert_true(watcher.done == 1);
}

static void progress_can_cancel(void) {
    const Call call = long_call();
    const Image expected = run(&call), out = image_like(&call.image, call.out_type);
    /* With more threads, the others could finish before the caller's first report. */
    assert_ok(lumik_context_set_threads(harness.context, 1));
    Watcher watcher = {pthread_self(), .reply = harness.trial % 2 ? RETURN_NON_ZERO : CALL_CANCEL};
    lumik_context_set_progress(harness.context, watch, &watcher);
    assert_int_equal(invoke(harness.context, &call, &out), LUMIK_ERROR_CANCELLED);
    assert_string_not_equal(lumik_context_error(harness.context), "");
    assert_true(watcher.calls > 0 && watcher.done < 1);

    lumik_context_set_progress(harness.context, NULL, NULL);
    assert_ok(invoke(harness.context, &call, &out));
    assert_same_pixels(&out, &expected);
}

static void cancel_stops_only_the_next_call(void) {
    int64_t number = harness.trial;
    const Call call = random_call((Recipe){.operation = next_operation(&number)});
    const Image out = image_like(&call.image, call.out_type);
    lumik_context_cancel(harness.context);
    assert_int_equal(invoke(harness.context, &call, &out), LUMIK_ERROR_CANCELLED);
    assert_ok(invoke(harness.context, &call, &out));
    assert_matches_reference(&call, &out);
}

const Test context_tests[] = {
    TEST(new_contexts_have_defaults),
    TEST(cuda_without_a_gpu_is_an_error),
    TEST(gpus_describe_themselves),
    TEST(auto_works_with_or_without_a_gpu),
    PROPERTY(progress_rises_to_one, FILTER_COUNT),
    CPU_PROPERTY(progress_can_cancel, FILTER_COUNT),
    PROPERTY(cancel_stops_only_the_next_call, FILTER_COUNT),
    {0},
};
