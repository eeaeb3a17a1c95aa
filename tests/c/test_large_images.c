/* Images that span several tiles and threads, against the reference at a sample of pixels. */
#include "harness/random.h"
#include "harness/recipe.h"
#include "reference/reference.h"
#include "tests.h"

#define STREAMING_BYTES (INT64_C(17) << 20)

static const int64_t tuned_types[] = {LUMIK_U8, LUMIK_U16, LUMIK_I16, LUMIK_F32};

/* The cases that have kernels of their own. */
static const Recipe common_cases[] = {
    {CORRELATE, .kernel_width = 3, .weights = WEIGHTS_DENSE},
    {CORRELATE, .kernel_width = 5, .weights = WEIGHTS_DENSE},
    {CORRELATE, .kernel_width = 7, .weights = WEIGHTS_DENSE},
    {CORRELATE, .kernel_width = 9, .weights = WEIGHTS_DENSE},
    {CONVOLVE, .kernel_width = 15, .weights = WEIGHTS_DENSE},
    {CONVOLVE, .kernel_width = 3, .weights = WEIGHTS_DYADIC_SEPARABLE},
    {CORRELATE, .kernel_width = 7, .weights = WEIGHTS_SEPARABLE},
    {GAUSSIAN, .kernel_width = 5},
    {GAUSSIAN, .kernel_width = 9},
    {GAUSSIAN, .kernel_width = 17},
    {GAUSSIAN, .kernel_width = 41},
    {MEAN, .kernel_width = 3, .shape = SHAPE_BOX},
    {MEAN, .kernel_width = 11, .shape = SHAPE_BOX},
    {MEAN, .kernel_width = 21, .shape = SHAPE_BOX},
    {DILATE, .kernel_width = 3, .shape = SHAPE_BOX},
    {ERODE, .kernel_width = 3, .shape = SHAPE_BOX},
    {DILATE, .kernel_width = 5, .shape = SHAPE_BOX},
    {ERODE, .kernel_width = 15, .shape = SHAPE_BOX},
    {DILATE, .kernel_width = 31, .shape = SHAPE_BOX},
    {ERODE, .kernel_width = 5, .shape = SHAPE_DISK},
    {DILATE, .kernel_width = 15, .shape = SHAPE_DISK},
    {WHITE_TOPHAT, .kernel_width = 3, .shape = SHAPE_BOX},
    {GRADIENT, .kernel_width = 3, .shape = SHAPE_BOX},
};

static Recipe common_case(int64_t index, int64_t type) {
    Recipe recipe = common_cases[index];
    recipe.kernel_height = recipe.kernel_width;
    recipe.type = recipe.out_type = type;
    recipe.relief = RELIEF_FLAT;
    return recipe;
}

/* Whole aligned rows and tiles that touch no edge take the fastest paths. */
static void aligned_common_cases(void) {
    int64_t number = harness.trial;
    const int64_t index = next_digit(&number, COUNT(common_cases));
    Recipe recipe = common_case(index, tuned_types[next_digit(&number, COUNT(tuned_types))]);
    recipe.aligned = true;
    const bool tall = one_in(3);
    recipe.height = tall ? random_int(530, 560) : random_int(150, 210);
    recipe.width = 16 * (tall ? random_int(26, 34) : random_int(66, 72));
    check(recipe);
}

static void several_tiles(void) {
    static const int64_t sizes[][2] = {{200, 1100}, {70, 2100}, {40, 4300}, {600, 270}, {2500, 45}};
    int64_t number = harness.trial;
    Recipe recipe = {.operation = next_operation(&number)};
    const int64_t *size = sizes[next_digit(&number, COUNT(sizes))];
    recipe.height = size[0] + random_int(0, 20);
    recipe.width = size[1] + random_int(0, 40);
    recipe.aligned = one_in(3);
    recipe.overlap = one_in(5) ? (Overlap)random_int(OVERLAP_IN_PLACE, OVERLAP_PARTLY) : 0;
    if (!has_two_steps(recipe.operation) && one_in(2)) {
        recipe.kernel_height = random_int(1, 21);
        recipe.kernel_width = random_int(1, 21);
    }
    check(recipe);
}

static void large_batches(void) {
    Recipe recipe = {.rank = random_int(3, 4)};
    recipe.kernel_rank = random_int(1, 2);
    recipe.height = random_int(100, 140);
    recipe.width = random_int(200, 300);
    recipe.aligned = one_in(2);
    check(recipe);
}

/* A GPU grid has at most 65,535 blocks along y and z. */
static void very_many_planes(void) {
    const Recipe recipe = {.rank = 3, .height = 2, .width = 3};
    Call call = random_call(recipe);
    call.image = image_new(call.image.type, 3, (int64_t[]){70001, 2, 3});
    for (int64_t i = 0, count = pixel_count(&call.image); i < count; i++)
        set_pixel(&call.image, i, (double)(i % 101));
    const Image out = run(&call);
    assert_matches_reference(&call, &out);
}

static void very_long_lines(void) {
    const bool column = harness.trial % 2;
    Recipe recipe = {.rank = column ? 2 : 1};
    recipe.height = column ? random_int(66000, 70000) : 1;
    recipe.width = column ? 1 : random_int(130000, 140000);
    check(recipe);
}

/* An output larger than the caches is written with streaming stores, which need alignment. */
static void outputs_beyond_the_cache(void) {
    static const Recipe cases[] = {
        {CORRELATE, LUMIK_F32, LUMIK_F32, .weights = WEIGHTS_DENSE},
        {GAUSSIAN, LUMIK_U16, LUMIK_U16, .relief = RELIEF_FLAT},
        {DILATE, LUMIK_U8, LUMIK_U8, .shape = SHAPE_BOX, .relief = RELIEF_FLAT},
        {ERODE, LUMIK_U16, LUMIK_U16, .shape = SHAPE_DISK, .relief = RELIEF_FLAT},
        {COPY, LUMIK_U8, LUMIK_F32, .relief = RELIEF_FLAT},
    };
    int64_t number = harness.trial;
    Recipe recipe = cases[next_digit(&number, COUNT(cases))];
    const bool aligned = next_digit(&number, 2);
    const int64_t size = lumik_type_size(recipe.out_type);
    recipe.kernel_height = recipe.kernel_width = 3;
    recipe.width = aligned ? 4096 : 4001 + 2 * random_int(0, 40);
    recipe.height = STREAMING_BYTES / size / recipe.width + 1;
    const Call call = random_call(recipe);

    Placement placement = {.image = plain_layout(), .out = plain_layout()};
    placement.image.anchor = ANCHOR_BACK;
    if (!aligned) {
        const int64_t unit = placement.out.memory == LUMIK_MEMORY_HOST && one_in(3) ? 1 : size;
        placement.out.offset = unit * random_int(1, 7);
        placement.out.padding = unit * random_int(1, 7);
    }
    assert_ok(lumik_context_set_threads(harness.context, 2));
    const Image out = run_placed(&call, &placement);
    assert_matches_reference(&call, &out);
}

const Test large_image_tests[] = {
    PROPERTY(aligned_common_cases, COUNT(common_cases) * COUNT(tuned_types)),
    PROPERTY(several_tiles, 5 * FILTER_COUNT),
    PROPERTY(large_batches, 12),
    PROPERTY(very_many_planes, 6),
    PROPERTY(very_long_lines, 8),
    PROPERTY(outputs_beyond_the_cache, 10),
    {0},
};
