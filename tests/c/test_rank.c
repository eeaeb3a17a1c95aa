/* What is particular to medians and percentiles. The tests of all filters cover them too. */
#include <math.h>

#include "harness/random.h"
#include "harness/recipe.h"
#include "tests.h"

static void medians_of_small_boxes(void) {
    static const int64_t boxes[][2] = {{1, 3}, {1, 5}, {1, 7}, {3, 3}};
    int64_t number = harness.trial;
    const int64_t *box = boxes[next_digit(&number, COUNT(boxes))];
    Recipe recipe = {MEDIAN, next_type(&number), .shape = SHAPE_BOX, .rank = 3, .kernel_rank = 3};
    recipe.kernel_depth = box[0];
    recipe.kernel_height = recipe.kernel_width = box[1];
    recipe.depth = random_int(1, 3);
    recipe.height = random_int(1, 45);
    recipe.width = random_int(1, one_in(3) ? 600 : 70);
    recipe.aligned = one_in(2);
    check(recipe);
}

/* Tall enough for programs of many rows. */
static void percentiles_of_every_shape(void) {
    int64_t number = harness.trial;
    Recipe recipe = {one_in(2) ? MEDIAN : PERCENTILE, .type = 0};
    recipe.shape = (Shape)(SHAPE_BOX + next_digit(&number, SHAPE_NO_CENTRE));
    recipe.kernel_height = random_int(2, one_in(3) ? 70 : 20);
    recipe.kernel_width = random_int(1, 24);
    recipe.height = random_int(17, 70);
    recipe.width = random_int(1, 40);
    check(recipe);
}

/* Wide enough for several tiles of histograms. */
static void percentiles_of_bytes_in_large_boxes(void) {
    Recipe recipe = {one_in(2) ? MEDIAN : PERCENTILE, one_in(3) ? LUMIK_I8 : LUMIK_U8,
                     .shape = SHAPE_BOX, .rank = 3, .kernel_rank = 3};
    recipe.depth = random_int(1, 3);
    recipe.kernel_depth = one_in(2) ? 1 : random_int(2, 4);
    recipe.kernel_height = random_int(24, 50);
    recipe.kernel_width = random_int(24, 50);
    const bool wide = one_in(4);
    recipe.height = random_int(1, wide ? 2 : 24);
    recipe.width = wide ? random_int(500, 700) : random_int(1, 60);
    check(recipe);
}

static void a_median_of_size_257_keeps_a_constant_image(void) {
    for (lumik_type type = LUMIK_U8; type <= LUMIK_U16; type++) {
        const Call call = {MEDIAN, image_filled(type, 9, 20, 100),
                           .kernel = image_filled(LUMIK_U8, 257, 257, 1)};
        const Image out = run(&call);
        assert_same_pixels(&out, &call.image);
    }
}

static void known_ranks(void) {
    Call call = {MEDIAN, ROW(LUMIK_F32, 5, NAN, 1, 9, NAN, NAN, NAN),
                 .kernel = ROW(LUMIK_U8, 1, 1, 1)};
    const Image medians = run(&call), expected = ROW(LUMIK_F32, 5, 5, 9, 9, 9, NAN, NAN);
    assert_same_pixels(&medians, &expected);
    call = (Call){PERCENTILE, ROW(LUMIK_I8, 4, -3, 7, 0), .kernel = ROW(LUMIK_U8, 1, 1, 1, 1),
                  .percent = 25};
    const Image quartiles = run(&call), second_lowest = ROW(LUMIK_I8, 4, 4, 0, 0);
    assert_same_pixels(&quartiles, &second_lowest);
}

static void assert_refused(const Call *call, const char *message) {
    const Image out = image_like(&call->image, call->image.type);
    assert_int_equal(invoke(harness.context, call, &out), LUMIK_ERROR_ARGUMENT);
    assert_string_equal(lumik_context_error(harness.context), message);
}

static void bad_ranks_are_refused(void) {
    Call call = {PERCENTILE, ROW(LUMIK_U8, 1, 2), .kernel = ROW(LUMIK_U8, 1), .percent = 100.5};
    assert_refused(&call, "percent is 100.5, but must be from 0 to 100");
    call.percent = NAN;
    assert_refused(&call, "percent is nan, but must be from 0 to 100");
    call.percent = 0;
    call.kernel = image_filled(LUMIK_U8, 1025, 1024, 1);
    assert_refused(&call,
                   "footprint has 1049600 pixels that are not zero, but may have at most 1048576");
}

const Test rank_tests[] = {
    PROPERTY(medians_of_small_boxes, 16 * TYPE_COUNT),
    PROPERTY(percentiles_of_every_shape, 10 * SHAPE_NO_CENTRE),
    PROPERTY(percentiles_of_bytes_in_large_boxes, 30),
    TEST(a_median_of_size_257_keeps_a_constant_image),
    TEST(known_ranks),
    TEST(bad_ranks_are_refused),
    {0},
};
