/* Chains against their steps, and work in pieces against work in one. */
#include <string.h>

#include "harness/random.h"
#include "harness/recipe.h"
#include "tests.h"

#define MOST_STEPS 4

/* The last step, with the image of the first. `*expected` is what they make one by one. */
static Call random_chain(Recipe recipe, int64_t count, Image *expected) {
    Call *steps = scratch(count * (int64_t)sizeof *steps);
    const Recipe given = recipe;
    for (int64_t i = 0; i < count; i++) {
        recipe.kernel_rank = random_int(2, smaller(recipe.rank, 3));
        recipe.border = one_in(3) ? LUMIK_BORDER_WRAP : given.border;
        steps[i] = random_call(recipe);
        if (i)
            steps[i].image = *expected;
        *expected = run(&steps[i]);
        recipe = (Recipe){.type = expected->type,
                          .rank = given.rank,
                          .height = 1,
                          .width = 1,
                          .kernel_depth = given.kernel_depth,
                          .kernel_height = given.kernel_height,
                          .kernel_width = given.kernel_width};
    }
    Call last = steps[count - 1];
    last.image = steps->image;
    last.earlier = steps;
    last.earlier_count = count - 1;
    return last;
}

static void check_chain(Recipe recipe, int64_t count, int64_t gpu_memory) {
    Image expected;
    const Call call = random_chain(recipe, count, &expected);
    const Placement placement = random_placement(&call, &recipe);
    note("  %d steps, in %d bytes\n", (int)count, (int)gpu_memory);
    /* Sums differ in their last bits between devices, and the placement may be all on the host. */
    if (harness.backend != BACKEND_CPU)
        assert_ok(lumik_context_set_device(harness.context, LUMIK_DEVICE_CUDA));
    assert_ok(lumik_context_set_threads(harness.context, 3));
    assert_ok(lumik_context_set_gpu_memory(harness.context, gpu_memory));
    const Image out = run_placed(&call, &placement);
    assert_same_pixels(&out, &expected);
}

static void chains_equal_their_steps(void) {
    const Recipe recipe = {.rank = random_int(2, 5), .overlap = (Overlap)(harness.trial % 3)};
    check_chain(recipe, random_int(1, MOST_STEPS), 0);
}

static void the_longest_chain_runs(void) {
    check_chain((Recipe){.rank = 3}, LUMIK_MAX_STEPS, 0);
}

/* Planes and volumes that take the GPU several turns, and the CPU several groups. */
static void chains_over_large_stacks(void) {
    Recipe recipe = {.type = LUMIK_F32, .rank = 3, .depth = random_int(3, 40), .kernel_depth = 3};
    recipe.out_type = recipe.type;
    recipe.kernel_height = recipe.kernel_width = 3;
    recipe.width = random_int(900, 1100);
    recipe.height = 5000 / recipe.depth;
    recipe.aligned = true;
    recipe.overlap = one_in(4) ? OVERLAP_IN_PLACE : OVERLAP_NONE;
    check_chain(recipe, 2, 0);
}

static void tiles_give_the_same_result(void) {
    int64_t number = harness.trial;
    Recipe recipe = {next_operation(&number), .rank = 2 + next_digit(&number, 3)};
    recipe.overlap = one_in(4) && recipe.rank < 4 ? OVERLAP_IN_PLACE : OVERLAP_NONE;
    recipe.type = recipe.out_type = recipe.overlap ? random_type() : 0;
    recipe.kernel_depth = random_int(1, 3);
    recipe.kernel_height = random_int(1, 5);
    recipe.kernel_width = random_int(1, 5);
    recipe.depth = random_int(4, 14);
    recipe.height = random_int(12, 40) * (recipe.rank == 2 ? 4 : 1);
    recipe.width = random_int(12, 60) * (recipe.rank == 2 ? 4 : 1);
    const int64_t count = recipe.overlap || one_in(2) ? 1 : 2;
    check_chain(recipe, count, count * count * count * random_int(40, 80) << 10);
}

static void too_little_gpu_memory_is_an_error(void) {
    if (harness.backend == BACKEND_CPU)
        skip();
    const Call call = {OPENING, image_filled(LUMIK_F32, 50, 50, 1),
                       .kernel = image_filled(LUMIK_U8, 9, 9, 1)};
    const Image out = image_like(&call.image, LUMIK_F32);
    assert_ok(lumik_context_set_device(harness.context, LUMIK_DEVICE_CUDA));
    assert_ok(lumik_context_set_gpu_memory(harness.context, 1000));
    assert_int_equal(invoke(harness.context, &call, &out), LUMIK_ERROR_MEMORY);
    assert_non_null(strstr(lumik_context_error(harness.context), "limited to 1000 bytes"));
}

static void assert_refused(const lumik_step *steps, int64_t count, const char *start) {
    const Image image = image_filled(LUMIK_U16, 4, 4, 1), out = image_like(&image, LUMIK_U16);
    assert_int_not_equal(lumik_chain(harness.context, &image, steps, count, &out), LUMIK_OK);
    const char *message = lumik_context_error(harness.context);
    if (strncmp(message, start, strlen(start)) != 0)
        fail_trial("the message is: %s", message);
}

static void a_bad_step_is_named(void) {
    const Image box = image_filled(LUMIK_U8, 3, 3, 1),
                cube = image_new(LUMIK_U8, 3, (int64_t[]){1, 1, 1});
    const int64_t size = sizeof(lumik_step);
    const struct {
        lumik_step step;
        const char *message;
    } cases[] = {
        {{size, .operation = "render"}, "step 2: operation is 'render', but must be correlate, "},
        {{size, .operation = NULL}, "step 2: operation is '', but"},
        {{size, .operation = "median"}, "step 2: footprint is required"},
        {{size, "gaussian", .axes = 0}, "step 2: sigma has 0 axes"},
        {{size, "erode", .window = &cube},
         "step 2: footprint has 3 axes, but the image has only 2"},
        {{size, "percentile", &box, .percent = -1}, "step 2: percent is -1"},
        {{size, "mean", &box, .type = 99}, "step 2: type is 99"},
        {{size, "mean", &box, .type = LUMIK_F32}, "step 2: type is f32, but it is the last"},
        {{0, "mean", .window = &box}, "step 2: step.size is 0"},
    };
    lumik_step steps[2] = {{size, "median", .window = &box}};
    for (int64_t i = 0; i < COUNT(cases); i++) {
        steps[1] = cases[i].step;
        assert_refused(steps, 2, cases[i].message);
    }
    assert_refused(steps, 0, "a chain has 0 steps");
    assert_refused(steps, LUMIK_MAX_STEPS + 1, "a chain has 17 steps");
    assert_refused(NULL, 1, "steps is required");
}

static void the_choice_of_device_has_a_reason(void) {
    lumik_context *context = lumik_context_create();
    const Call call = {MEDIAN, image_filled(LUMIK_U16, 8, 8, 1), .kernel = ROW(LUMIK_U8, 1, 1, 1)};
    const Image out = image_like(&call.image, LUMIK_U16);
    assert_string_equal(lumik_context_device_reason(context), "");
    assert_int_equal(invoke(context, &call, &out), LUMIK_OK);
    assert_string_equal(lumik_context_device_reason(context), "the data is there");
    assert_int_equal(lumik_context_set_device(context, LUMIK_DEVICE_AUTO), LUMIK_OK);
    assert_int_equal(invoke(context, &call, &out), LUMIK_OK);
    assert_int_equal(lumik_context_last_device(context), LUMIK_DEVICE_CPU);
    assert_non_null(strstr(lumik_context_device_reason(context), " ms on the CPU, and "));
    lumik_context_destroy(context);
}

/* Some size has close estimates, on any machine. */
static void auto_times_both_devices_in_a_close_call(void) {
    if (harness.backend == BACKEND_CPU)
        skip();
    lumik_context *context = harness.context;
    for (int64_t side = 16; side < 1000; side += side / 4) {
        const Call call = {MEDIAN, image_filled(LUMIK_U16, side, side, 1),
                           .kernel = image_filled(LUMIK_U8, 7, 7, 1)};
        const Image out = image_like(&call.image, LUMIK_U16);
        int64_t calls[2] = {0};
        assert_ok(lumik_context_set_device(context, LUMIK_DEVICE_CUDA));
        assert_ok(invoke(context, &call, &out));
        assert_ok(lumik_context_set_device(context, LUMIK_DEVICE_AUTO));
        for (int i = 0; i < 250; i++) {
            assert_ok(invoke(context, &call, &out));
            assert_same_pixels(&out, &call.image);
            if (strstr(lumik_context_device_reason(context), "measured ")) {
                assert_true(calls[0] >= 3 && calls[0] == calls[1]);
                return;
            }
            calls[lumik_context_last_device(context) == LUMIK_DEVICE_CUDA]++;
        }
    }
    fail();
}

const Test chain_tests[] = {
    PROPERTY(chains_equal_their_steps, 240),
    PROPERTY(the_longest_chain_runs, 4),
    PROPERTY(chains_over_large_stacks, 3),
    PROPERTY(tiles_give_the_same_result, 9 * FILTER_COUNT),
    TEST(too_little_gpu_memory_is_an_error),
    TEST(a_bad_step_is_named),
    TEST(the_choice_of_device_has_a_reason),
    TEST(auto_times_both_devices_in_a_close_call),
    {0},
};
