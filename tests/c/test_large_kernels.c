/* Kernels too large for the unrolled loops, a tile or a GPU's shared memory. */
#include "harness/random.h"
#include "harness/recipe.h"
#include "tests.h"

static void kernels_up_to_70(void) {
    int64_t number = harness.trial;
    Recipe recipe = {.operation = next_operation(&number)};
    recipe.kernel_height = random_int(one_in(2) ? 1 : 18, 70);
    recipe.kernel_width = random_int(recipe.kernel_height < 18 ? 18 : 1, 70);
    recipe.height = random_int(1, recipe.kernel_height + 20);
    recipe.width = random_int(1, recipe.kernel_width + 70);
    check(recipe);
}

static void kernels_long_on_one_axis(void) {
    int64_t number = harness.trial;
    Recipe recipe = {.operation = next_operation(&number)};
    const bool vertical = next_digit(&number, 2);
    const int64_t length = random_int(150, 600), breadth = one_in(2) ? 1 : random_int(2, 5);
    const int64_t along = one_in(2) ? random_int(1, 60) : length + random_int(0, 200);
    const int64_t across = random_int(1, 20);
    recipe.kernel_height = vertical ? length : breadth;
    recipe.kernel_width = vertical ? breadth : length;
    recipe.height = vertical ? along : across;
    recipe.width = vertical ? across : along;
    check(recipe);
}

static void kernels_long_on_both_axes(void) {
    int64_t number = harness.trial;
    Recipe recipe = {.operation = next_operation(&number)};
    const int64_t longest = one_in(4) ? 600 : 250;
    recipe.kernel_height = random_int(150, longest);
    recipe.kernel_width = random_int(150, longest);
    recipe.height = random_int(1, 6);
    recipe.width = random_int(1, 18);
    check(recipe);
}

static void wide_gaussians(void) {
    Recipe recipe = {.operation = GAUSSIAN};
    recipe.kernel_width = random_int(20, one_in(2) ? 100 : 490);
    recipe.kernel_height = one_in(2) ? recipe.kernel_width : random_int(1, 490);
    recipe.height = random_int(1, 150);
    recipe.width = random_int(1, 300);
    check(recipe);
}

static void large_disks_and_boxes(void) {
    Recipe recipe = {.operation = (Operation)random_int(MEAN, DILATE), .relief = RELIEF_FLAT};
    recipe.shape = one_in(3) ? SHAPE_BOX : SHAPE_DISK;
    recipe.kernel_height = recipe.kernel_width = 1 + 2 * random_int(9, one_in(2) ? 40 : 130);
    const int64_t room = recipe.operation == MEAN ? 60 : recipe.kernel_width + 40;
    recipe.height = random_int(room / 2, room);
    recipe.width = random_int(room / 2, room);
    check(recipe);
}

/* Means of integers are exact, ties included, however large their sums grow. */
static void large_means_of_integers(void) {
    Recipe recipe = {.operation = MEAN, .type = random_int(LUMIK_U8, LUMIK_I32)};
    recipe.out_type = one_in(4) ? 0 : recipe.type;
    recipe.shape = one_in(2) ? SHAPE_BOX : one_in(2) ? SHAPE_DISK : SHAPE_RING;
    recipe.kernel_height = random_int(12, 44);
    recipe.kernel_width = random_int(12, 44);
    recipe.height = random_int(1, 24);
    recipe.width = random_int(1, one_in(4) ? 600 : 60);
    check(recipe);
}

/* The reference can afford only a few pixels under a large footprint. What one bright pixel
 * dilates to is known everywhere: the footprint. */
static void a_point_dilates_to_the_footprint(void) {
    static const Shape shapes[] = {SHAPE_BOX,  SHAPE_DISK,  SHAPE_DISK,   SHAPE_LINE,
                                   SHAPE_RING, SHAPE_CROSS, SHAPE_SPARSE, SHAPE_INNER_BOX};
    const int64_t rows = random_int(18, one_in(2) ? 70 : 261);
    const int64_t columns = one_in(2) ? rows : random_int(18, 261);
    const int64_t height = rows + random_int(0, 60), width = columns + random_int(0, 200);
    const int64_t point_y = random_int(0, height - 1), point_x = random_int(0, width - 1);
    Call call = {DILATE, image_filled(random_type(), height, width, 1),
                 .border = LUMIK_BORDER_CONSTANT, .constant = 1};
    call.kernel = random_footprint(PICK(shapes), rows, columns);
    set_pixel(&call.image, point_y * width + point_x, 9);

    const Image expected = image_filled(call.image.type, height, width, 1);
    for (int64_t i = 0; i < rows * columns; i++) {
        const int64_t y = point_y + i / columns - rows / 2, x = point_x + i % columns - columns / 2;
        if (get_pixel(&call.kernel, i) != 0 && y >= 0 && y < height && x >= 0 && x < width)
            set_pixel(&expected, y * width + x, 9);
    }
    const Image out = run(&call);
    assert_same_pixels(&out, &expected);
}

/* Too costly for the reference as well, while erosion and dilation are checked on their own. */
static void two_steps_equal_their_parts(void) {
    Recipe recipe = {.operation = ERODE, .relief = RELIEF_FLAT};
    recipe.type = recipe.out_type = random_type();
    recipe.shape = (Shape)random_int(SHAPE_BOX, SHAPE_CROSS);
    recipe.kernel_height = random_int(8, 50);
    recipe.kernel_width = random_int(8, 50);
    recipe.height = random_int(100, 200);
    recipe.width = one_in(4) ? random_int(2100, 2200) : random_int(200, 700);
    Call whole = random_call(recipe), part = whole;
    whole.operation = (Operation)(OPENING + harness.trial % (BLACK_TOPHAT - OPENING + 1));
    const bool opens = whole.operation == OPENING || whole.operation == WHITE_TOPHAT;

    part.operation = opens ? ERODE : DILATE;
    part.image = run(&part);
    part.operation = opens ? DILATE : ERODE;
    const Image expected = run(&part);
    if (whole.operation == WHITE_TOPHAT || whole.operation == BLACK_TOPHAT) {
        for (int64_t i = 0, count = pixel_count(&expected); i < count; i++) {
            const double pixel = get_pixel(&whole.image, i), smoothed = get_pixel(&expected, i);
            set_pixel(&expected, i, opens ? pixel - smoothed : smoothed - pixel);
        }
    }
    assert_ok(lumik_context_set_threads(harness.context, 3));
    const Image out = run(&whole);
    assert_same_pixels(&out, &expected);
}

const Test large_kernel_tests[] = {
    PROPERTY(kernels_up_to_70, 8 * FILTER_COUNT),
    PROPERTY(kernels_long_on_one_axis, 6 * FILTER_COUNT),
    PROPERTY(kernels_long_on_both_axes, 2 * FILTER_COUNT),
    PROPERTY(wide_gaussians, 24),
    PROPERTY(large_means_of_integers, 60),
    PROPERTY(large_disks_and_boxes, 30),
    PROPERTY(a_point_dilates_to_the_footprint, 40),
    PROPERTY(two_steps_equal_their_parts, 12),
    {0},
};
