/* Views, lumik_allocate, lumik_copy and lumik_ball. */
#include <math.h>

#include "harness/random.h"
#include "harness/recipe.h"
#include "reference/reference.h"
#include "tests.h"

static int64_t memory_count(void) {
    return harness.backend == BACKEND_CPU ? 1 : LUMIK_MEMORY_PINNED + 1;
}

static void types_have_sizes_and_names(void) {
    static const char *const names[] = {"u8", "i8", "u16", "i16", "u32", "i32", "f32", "f64"};
    static const int sizes[] = {1, 1, 2, 2, 4, 4, 4, 8};
    for (int i = 0; i < TYPE_COUNT; i++) {
        assert_string_equal(lumik_type_name(LUMIK_U8 + i), names[i]);
        assert_int_equal(lumik_type_size(LUMIK_U8 + i), sizes[i]);
    }
    const int64_t others[] = {INT64_MIN, -1, 0, LUMIK_F64 + 1, (INT64_C(1) << 32) + LUMIK_U8};
    for (int64_t i = 0; i < COUNT(others); i++) {
        assert_null(lumik_type_name(others[i]));
        assert_int_equal(lumik_type_size(others[i]), 0);
    }
}

static void assert_same_form(const lumik_view *view, const Image *compact) {
    assert_int_equal(view->type, compact->type);
    assert_int_equal(view->rank, compact->rank);
    assert_memory_equal(view->shape, compact->shape, compact->rank * sizeof(int64_t));
    assert_memory_equal(view->strides, compact->strides, compact->rank * sizeof(int64_t));
}

static void view_makers_give_compact_strides(void) {
    const Image stack = image_new(LUMIK_I16, 4, (int64_t[]){2, 3, 4, 5});
    const Image plane = image_2d(LUMIK_F64, 3, 7);
    const lumik_view views[] = {lumik_view_compact(stack.data, LUMIK_I16, 4, stack.shape),
                                lumik_view_2d(plane.data, LUMIK_F64, 3, 7)};
    for (int i = 0; i < 2; i++) {
        assert_same_form(&views[i], i ? &plane : &stack);
        assert_ptr_equal(views[i].data, i ? plane.data : stack.data);
        assert_int_equal(views[i].memory, LUMIK_MEMORY_HOST);
    }
}

static void allocated_images_hold_their_pixels(void) {
    const Image image = random_call((Recipe){COPY, .rank = 3}).image;
    for (int64_t memory = 0; memory < memory_count(); memory++) {
        lumik_view view = {NULL, image.type, 99, 3, .strides = {-1, 0, 7}};
        for (int axis = 0; axis < 3; axis++)
            view.shape[axis] = image.shape[axis];
        assert_ok(lumik_allocate(harness.context, &view, (lumik_memory)memory, &view));
        assert_same_form(&view, &image);
        assert_int_equal(view.memory, memory);

        const Image back = image_like(&image, image.type);
        assert_ok(lumik_copy(harness.context, &image, &view));
        assert_ok(lumik_copy(harness.context, &view, &back));
        assert_same_pixels(&back, &image);
        lumik_free(&view);
        assert_null(view.data);
        lumik_free(&view);
    }
}

static Layout random_layout_in(int64_t memory, int64_t type) {
    Layout layout = random_layout(type);
    layout.memory = (lumik_memory)memory;
    if (memory == LUMIK_MEMORY_CUDA) {
        layout.offset = round_up(layout.offset, lumik_type_size(type));
        layout.padding = round_up(layout.padding, lumik_type_size(type));
    }
    return layout;
}

static void copy_between_all_types_and_memories(void) {
    int64_t number = harness.trial;
    Recipe recipe = {COPY, .type = next_type(&number)};
    recipe.out_type = next_type(&number);
    recipe.rank = one_in(2) ? 2 : random_int(1, LUMIK_MAX_RANK);
    const Call call = random_call(recipe);
    Placement placement = {0};
    placement.image = random_layout_in(next_digit(&number, memory_count()), recipe.type);
    placement.out = random_layout_in(next_digit(&number, memory_count()), recipe.out_type);
    const Image out = run_placed(&call, &placement);
    assert_matches_reference(&call, &out);
}

/* Where adding a half and truncating, or converting through i32, goes wrong. */
static void copy_rounds_hard_values(void) {
    static const double values[] = {
        0.5,      -0.5,      1.5,       -1.5,     2.5,          0x1.fffffep-2, 0x1.fffffffffffffp-2,
        -0.50001, 127.5,     -128.5,    254.5,    255.5,        32767.5,       -32768.5,
        65534.5,  65535.5,   8388609,   -8388609, 2147483520,   2147483647.5,  -2147483648.5,
        0x1p31,   3e9 + 0.5, 0x1p32,    1e30,     4294967295.5, -1e30,         1e300,
        NAN,      INFINITY,  -INFINITY,
    };
    int64_t number = harness.trial;
    Call call = {COPY, .out_type = next_type(&number)};
    call.image = image_2d(LUMIK_F32 + next_digit(&number, 2), 2, 3 * COUNT(values));
    for (int64_t i = 0; i < pixel_count(&call.image); i++)
        set_pixel(&call.image, i, values[i % COUNT(values)]);
    const Image out = run(&call);
    assert_matches_reference(&call, &out);
}

static void input_rows_may_repeat(void) {
    const Image row = ROW(LUMIK_U16, 1, 2, 3), out = image_2d(LUMIK_U16, 2, 3);
    const Image expected = image_of(LUMIK_U16, 2, 3, (double[]){1, 2, 3, 1, 2, 3});
    const lumik_view repeated = {row.data, LUMIK_U16, LUMIK_MEMORY_HOST, 2, {2, 3}, {0, 2}};
    assert_ok(lumik_copy(harness.context, &repeated, &out));
    assert_same_pixels(&out, &expected);
}

static void balls_hold_the_points_within_their_radius(void) {
    static const struct {
        double radius;
        int64_t rank, points;
    } balls[] = {
        {0, 2, 1},   {0.9, 2, 1},     {1, 2, 5}, {1.5, 2, 9}, {2.5, 2, 21}, {5, 2, 81},
        {7, 2, 149}, {100, 2, 31417}, {3, 1, 7}, {1, 3, 7},   {2, 3, 33},   {3, 3, 123},
    };
    for (int64_t i = 0; i < COUNT(balls); i++) {
        const double radius = balls[i].radius;
        const int64_t reach = (int64_t)radius, side = 2 * reach + 1;
        const Image expected = image_new(LUMIK_U8, balls[i].rank, (int64_t[]){side, side, side});
        int64_t points = 0;
        for (int64_t index = 0; index < pixel_count(&expected); index++) {
            int64_t rest = index, square = 0;
            for (int64_t axis = 0; axis < expected.rank; axis++) {
                const int64_t distance = next_digit(&rest, side) - reach;
                square += distance * distance;
            }
            const bool inside = (double)square <= radius * radius;
            set_pixel(&expected, index, inside);
            points += inside;
        }
        assert_int_equal(points, balls[i].points);

        lumik_view ball;
        assert_ok(lumik_ball(harness.context, radius, balls[i].rank, &ball));
        assert_int_equal(ball.memory, LUMIK_MEMORY_HOST);
        assert_same_form(&ball, &expected);
        assert_same_pixels(&ball, &expected);
        lumik_free(&ball);
    }
}

const Test memory_tests[] = {
    TEST(types_have_sizes_and_names),
    TEST(view_makers_give_compact_strides),
    TEST(allocated_images_hold_their_pixels),
    PROPERTY(copy_between_all_types_and_memories, 9 * TYPE_COUNT * TYPE_COUNT),
    PROPERTY(copy_rounds_hard_values, 2 * TYPE_COUNT),
    TEST(input_rows_may_repeat),
    TEST(balls_hold_the_points_within_their_radius),
    {0},
};
