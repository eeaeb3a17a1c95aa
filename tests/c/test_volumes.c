/* Every filter in three dimensions against the reference. */
#include "harness/random.h"
#include "harness/recipe.h"
#include "reference/reference.h"
#include "tests.h"

static Recipe of_volume(Operation operation) {
    return (Recipe){operation, .rank = 3, .kernel_rank = 3, .height = random_int(1, 7)};
}

static void volumes_of_every_type_and_border(void) {
    int64_t number = harness.trial;
    Recipe recipe = of_volume(next_operation(&number));
    recipe.type = next_type(&number);
    recipe.border = (lumik_border)next_digit(&number, LUMIK_BORDER_CONSTANT + 1);
    recipe.width = random_int(1, one_in(4) ? 140 : 20);
    check(recipe);
}

static void volumes_of_a_hyperstack_never_mix(void) {
    int64_t number = harness.trial;
    Recipe recipe = of_volume(next_operation(&number));
    recipe.rank = 4 + next_digit(&number, 2);
    recipe.overlap = (Overlap)next_digit(&number, OVERLAP_PARTLY + 1);
    recipe.width = random_int(1, 9);
    check(recipe);
}

static void deep_kernels(void) {
    int64_t number = harness.trial;
    Recipe recipe = of_volume(next_operation(&number));
    recipe.kernel_depth = random_int(8, one_in(4) ? 150 : 40);
    recipe.depth = random_int(1, recipe.kernel_depth + 10);
    recipe.kernel_height = random_int(1, 3);
    recipe.kernel_width = random_int(1, 3);
    recipe.width = random_int(1, 20);
    check(recipe);
}

static void large_balls_and_cubes(void) {
    int64_t number = harness.trial;
    Recipe recipe = of_volume(next_operation(&number));
    recipe.shape = one_in(3) ? SHAPE_BOX : SHAPE_DISK;
    recipe.kernel_height = recipe.kernel_width = 1 + 2 * random_int(3, 8);
    recipe.kernel_depth = one_in(2) ? recipe.kernel_width : 5;
    recipe.depth = random_int(2, 12);
    recipe.height = random_int(2, 20);
    recipe.width = random_int(2, 40);
    check(recipe);
}

/* Of several tiles on every axis. */
static void large_volumes(void) {
    int64_t number = harness.trial;
    Recipe recipe = of_volume(next_operation(&number));
    recipe.kernel_depth = random_int(2, 5);
    recipe.depth = random_int(3, 9);
    recipe.height = random_int(40, 90);
    recipe.width = one_in(3) ? random_int(1200, 3000) : random_int(130, 600);
    recipe.aligned = one_in(2);
    check(recipe);
}

static void ellipsoids_hold_the_points_within_their_radii(void) {
    const int64_t a = random_int(0, 6), b = random_int(1, 15),
                  c = one_in(2) ? b : random_int(1, 15);
    const Image expected = image_new(LUMIK_U8, 3, (int64_t[]){2 * a + 1, 2 * b + 1, 2 * c + 1});
    const int64_t aa = larger(a * a, 1), bb = b * b, cc = c * c;
    for (int64_t i = 0; i < pixel_count(&expected); i++) {
        int64_t rest = i;
        const int64_t x = next_digit(&rest, 2 * c + 1) - c, y = next_digit(&rest, 2 * b + 1) - b;
        const int64_t z = rest - a;
        set_pixel(&expected, i,
                  z * z * bb * cc + y * y * aa * cc + x * x * aa * bb <= aa * bb * cc);
    }
    lumik_view made;
    assert_ok(
        lumik_ellipsoid(harness.context, (double[]){(double)a, (double)b, (double)c}, 3, &made));
    assert_same_pixels(&made, &expected);
    lumik_free(&made);
}

const Test volume_tests[] = {
    PROPERTY(volumes_of_every_type_and_border,
             2 * FILTER_COUNT * TYPE_COUNT * (LUMIK_BORDER_CONSTANT + 1)),
    PROPERTY(volumes_of_a_hyperstack_never_mix, 12 * FILTER_COUNT),
    PROPERTY(deep_kernels, 6 * FILTER_COUNT),
    PROPERTY(large_balls_and_cubes, 3 * FILTER_COUNT),
    PROPERTY(large_volumes, 3 * FILTER_COUNT),
    PROPERTY(ellipsoids_hold_the_points_within_their_radii, 40),
    {0},
};
