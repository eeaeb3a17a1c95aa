/* Small cases whose results do not come from the reference. Most are faults that users have met in
 * other libraries. */
#include <math.h>
#include <sys/mman.h>

#include "harness/recipe.h"
#include "tests.h"

static void expect(Call call, Image expected) {
    const Image out = run(&call);
    assert_same_pixels(&out, &expected);
}

static void integers_round_half_up_and_saturate(void) {
    expect((Call){CORRELATE, ROW(LUMIK_U8, 1, 3, 5, 7), .kernel = ROW(LUMIK_F64, 0.5)},
           ROW(LUMIK_U8, 1, 2, 3, 4));
    expect((Call){CORRELATE, ROW(LUMIK_I16, -1, -3, -5, -7), .kernel = ROW(LUMIK_F64, 0.5)},
           ROW(LUMIK_I16, 0, -1, -2, -3));
    expect((Call){CORRELATE, ROW(LUMIK_U8, 200), .kernel = ROW(LUMIK_F64, 2)}, ROW(LUMIK_U8, 255));
    expect((Call){CORRELATE, ROW(LUMIK_U8, 200), .kernel = ROW(LUMIK_F64, -2)}, ROW(LUMIK_U8, 0));
}

/* Factoring this kernel by its largest weight gives thirds, which miss the ties. */
static void binomial_kernel_rounds_ties_up(void) {
    const double binomial[] = {1, 3, 3, 1};
    const Image kernel = image_2d(LUMIK_F32, 4, 4);
    for (int i = 0; i < 16; i++)
        set_pixel(&kernel, i, binomial[i / 4] * binomial[i % 4] / 64);
    const Image stripes = image_2d(LUMIK_U16, 6, 70);
    for (int level = 0; level < 65535; level += 1021) {
        for (int i = 0; i < 6 * 70; i++)
            set_pixel(&stripes, i, level + i % 2);
        expect((Call){CORRELATE, stripes, .kernel = kernel, .border = LUMIK_BORDER_WRAP},
               image_filled(LUMIK_U16, 6, 70, level + 1));
    }
}

static void gaussian_keeps_constant_images(void) {
    for (int level = 0; level < 256; level++) {
        const Image flat = image_filled(LUMIK_U8, 9, 37, level);
        expect((Call){GAUSSIAN, flat, .sigma = {3, 3}, .axes = 2}, flat);
    }
}

static void one_nan_spoils_only_its_kernel(void) {
    const Image image = image_filled(LUMIK_F32, 64, 64, 1);
    set_pixel(&image, 30 * 64 + 33, NAN);
    const Call calls[] = {
        {CORRELATE, image, .kernel = random_weights(WEIGHTS_DENSE, 13, 13)},
        {CONVOLVE, image, .kernel = random_weights(WEIGHTS_SEPARABLE, 13, 13)},
        {MEAN, image, .kernel = image_filled(LUMIK_U8, 13, 13, 1)},
        {GAUSSIAN, image, .sigma = {1.5, 1.5}, .axes = 2},
    };
    for (int64_t i = 0; i < COUNT(calls); i++) {
        const Image out = run(&calls[i]);
        int spoiled = 0;
        for (int j = 0; j < 64 * 64; j++)
            spoiled += isnan(get_pixel(&out, j)) != 0;
        assert_int_equal(spoiled, 169);
    }
}

/* A running sum would never recover from the large value. */
static void mean_forgets_a_huge_value(void) {
    const double values[] = {1, 1e20, 1, 1, 1, 1, 1, 1};
    for (int64_t type = LUMIK_F32; type <= LUMIK_F64; type++) {
        for (int64_t vertical = 0; vertical < 2; vertical++) {
            const Call call = {MEAN, image_of(type, vertical ? 8 : 1, vertical ? 1 : 8, values),
                               .kernel =
                                   image_filled(LUMIK_U8, vertical ? 3 : 1, vertical ? 1 : 3, 1)};
            const Image out = run(&call);
            for (int i = 3; i < 8; i++)
                assert_true(get_pixel(&out, i) == 1);
        }
    }
}

static void even_footprint_opens_in_place(void) {
    const Image image = ROW(LUMIK_U8, 0, 0, 9, 9, 0, 0);
    expect((Call){OPENING, image, .kernel = ROW(LUMIK_U8, 1, 1)}, image);
}

/* This test and the next hold scipy.ndimage's results, and so pin the reference's conventions. */
static void even_kernels_centre_as_in_scipy(void) {
    const Image image = ROW(LUMIK_I16, 1, 5, 2, 8), kernel = ROW(LUMIK_U8, 1, 10);
    const lumik_border border = LUMIK_BORDER_NEAREST;
    expect((Call){CORRELATE, image, .kernel = kernel}, ROW(LUMIK_I16, 11, 51, 25, 82));
    expect((Call){CONVOLVE, image, .kernel = kernel}, ROW(LUMIK_I16, 15, 52, 28, 88));
    expect((Call){ERODE, image, .kernel = kernel, .border = border}, ROW(LUMIK_I16, 1, 1, 2, 2));
    expect((Call){DILATE, image, .kernel = kernel, .border = border}, ROW(LUMIK_I16, 5, 5, 8, 8));
    expect((Call){ERODE, image, .structure = kernel, .border = border},
           ROW(LUMIK_I16, -9, -5, -8, -2));
    expect((Call){DILATE, image, .structure = kernel, .border = border},
           ROW(LUMIK_I16, 11, 15, 12, 18));
}

static void kernel_larger_than_the_image_as_in_scipy(void) {
    /* Each weight is a decimal digit, so the result spells the nine pixels that it covers. */
    static const double digits[][3] = {
        [LUMIK_BORDER_NEAREST] = {111112333, 111123333, 111233333},
        [LUMIK_BORDER_REFLECT] = {332112332, 321123321, 211233211},
        [LUMIK_BORDER_MIRROR] = {123212321, 232123212, 321232123},
        [LUMIK_BORDER_WRAP] = {312312312, 123123123, 231231231},
        [LUMIK_BORDER_CONSTANT] = {777712377, 777123777, 771237777},
    };
    const double weights[] = {1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}, pixels[] = {1, 2, 3};
    for (int border = LUMIK_BORDER_NEAREST; border <= LUMIK_BORDER_CONSTANT; border++) {
        Call call = {CORRELATE, .border = (lumik_border)border, .constant = 7};
        call.image = image_of(LUMIK_I32, 1, 3, pixels);
        call.kernel = image_of(LUMIK_F64, 1, 9, weights);
        expect(call, image_of(LUMIK_I32, 1, 3, digits[border]));
        call.image = image_of(LUMIK_I32, 3, 1, pixels);
        call.kernel = image_of(LUMIK_F64, 9, 1, weights);
        expect(call, image_of(LUMIK_I32, 3, 1, digits[border]));
    }
}

static void morphology_skips_nan_and_orders_zeros(void) {
    const Image image = ROW(LUMIK_F32, NAN, NAN, NAN, -0.0, 0, -0.0, 4);
    const Image line = ROW(LUMIK_U8, 1, 1, 1);
    expect((Call){DILATE, image, .kernel = line}, ROW(LUMIK_F32, NAN, NAN, -0.0, 0, 0, 4, 4));
    expect((Call){ERODE, image, .kernel = line},
           ROW(LUMIK_F32, NAN, NAN, -0.0, -0.0, -0.0, -0.0, -0.0));
}

static void footprint_off_the_image_gives_the_identity(void) {
    const Image left = ROW(LUMIK_U8, 1, 0, 0);
    expect((Call){ERODE, ROW(LUMIK_I16, 4, 6), .kernel = left}, ROW(LUMIK_I16, 32767, 4));
    expect((Call){DILATE, ROW(LUMIK_I16, 4, 6), .kernel = left}, ROW(LUMIK_I16, 6, -32768));
    expect((Call){DILATE, ROW(LUMIK_F32, 4, 6), .kernel = left}, ROW(LUMIK_F32, 6, -INFINITY));
}

/* Offsets pass 2^32. Only the pages under the rows are accessible. */
static void rows_a_gibibyte_apart(void) {
    const int64_t stride = INT64_C(1) << 30, height = 5, width = 64, page = 1 << 16;
    uint8_t *pages =
        mmap(NULL, height * stride, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(pages != MAP_FAILED);
    for (int64_t y = 0; y < height; y++)
        assert_int_equal(mprotect(pages + y * stride, page, PROT_READ | PROT_WRITE), 0);
    if (harness.backend != BACKEND_CPU)
        assert_ok(lumik_context_set_device(harness.context, LUMIK_DEVICE_CUDA));

    for (Operation operation = FIRST_FILTER; operation <= COPY; operation++) {
        Call call = random_call(
            (Recipe){operation, LUMIK_U16, LUMIK_U16, .height = height, .width = width});
        const Image compact = run(&call), out = image_like(&compact, LUMIK_U16);
        lumik_view far_image = call.image, far_out = call.image;
        far_image.data = pages;
        far_out.data = pages + page / 2;
        far_image.strides[0] = far_out.strides[0] = stride;
        copy_pixels(&call.image, &far_image);
        call.image = far_image;

        assert_ok(invoke(harness.context, &call, &out));
        assert_same_pixels(&out, &compact);
        assert_ok(invoke(harness.context, &call, &far_out));
        copy_pixels(&far_out, &out);
        assert_same_pixels(&out, &compact);
    }
    munmap(pages, height * stride);
}

const Test known_value_tests[] = {
    TEST(integers_round_half_up_and_saturate),
    TEST(binomial_kernel_rounds_ties_up),
    TEST(gaussian_keeps_constant_images),
    TEST(one_nan_spoils_only_its_kernel),
    TEST(mean_forgets_a_huge_value),
    TEST(even_footprint_opens_in_place),
    TEST(even_kernels_centre_as_in_scipy),
    TEST(kernel_larger_than_the_image_as_in_scipy),
    TEST(morphology_skips_nan_and_orders_zeros),
    TEST(footprint_off_the_image_gives_the_identity),
    TEST(rows_a_gibibyte_apart),
    {0},
};
