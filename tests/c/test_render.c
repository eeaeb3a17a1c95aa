/* The renderer's results: known values first, then random scenes against the reference. */
#include <math.h>

#include "harness/random.h"
#include "reference/render.h"
#include "tests.h"

static Scene scene_of(lumik_model model, int64_t side, Image x, Image y, Image sigma) {
    return (Scene){
        {x, y, [SIGMA_X] = sigma}, image_filled(LUMIK_F32, side, side, 7), {.model = model}};
}

static double at(const Rendering *result, int64_t y, int64_t x) {
    return get_pixel(&result->image, y * width_of(&result->image) + x);
}

static double total(const Rendering *result) {
    double sum = 0;
    for (int64_t i = 0; i < pixel_count(&result->image); i++)
        sum += get_pixel(&result->image, i);
    return sum;
}

#define assert_near(actual, expected, error)                                                       \
    do {                                                                                           \
        if (!(fabs((actual) - (expected)) <= (error)))                                             \
            fail_trial("line %d: %.9g is not %.9g", __LINE__, actual, (double)(expected));         \
    } while (0)

static void assert_counts(const Rendering *result, int drawn, int outside, int skipped) {
    assert_int_equal(result->counts.drawn, drawn);
    assert_int_equal(result->counts.outside, outside);
    assert_int_equal(result->counts.skipped, skipped);
}

static void render_peak_reaches_four_sigmas(void) {
    const Scene scene = scene_of(LUMIK_MODEL_DEFAULT, 30, COLUMN(12), COLUMN(15), COLUMN(1.5));
    const Rendering result = render(&scene);
    assert_near(at(&result, 15, 12), 1, 0);
    assert_near(at(&result, 16, 12), exp(-1 / 4.5), 1e-6);
    assert_near(at(&result, 9, 18), exp(-16), 1e-12);
    assert_near(at(&result, 21, 6), exp(-16), 1e-12);
    assert_near(at(&result, 15, 19) + at(&result, 8, 12), 0, 0);
}

static void render_flux_keeps_narrow_points_whole(void) {
    const Scene scene = scene_of(LUMIK_MODEL_FLUX, 9, COLUMN(1, 5.5), COLUMN(2, 6.5), COLUMN(0.1));
    const Rendering result = render(&scene);
    assert_near(at(&result, 2, 1), 0.999999, 1e-6);
    for (int i = 0; i < 4; i++)
        assert_near(at(&result, 6 + i / 2, 5 + i % 2), 0.25, 5e-7);
}

static void render_flux_is_symmetric(void) {
    const Scene scene = scene_of(LUMIK_MODEL_FLUX, 15, COLUMN(7), COLUMN(7), COLUMN(1));
    const Rendering result = render(&scene);
    assert_near(at(&result, 7, 7), 0.1466315, 5e-7);
    for (int i = 0; i < 15 * 15; i++) {
        assert_near(at(&result, i / 15, i % 15), at(&result, 14 - i / 15, 14 - i % 15), 1e-8);
        assert_near(at(&result, i / 15, i % 15), at(&result, i % 15, i / 15), 3e-8);
    }
}

static void render_flux_keeps_its_mass_at_any_sigma(void) {
    const double sigma = 1e-4 * pow(1.3, (double)(harness.trial % 48));
    Scene scene = scene_of(LUMIK_MODEL_FLUX, 250, random_column(LUMIK_F64, 50, 120, 130),
                           random_column(LUMIK_F64, 50, 120, 130), COLUMN(sigma));
    const Rendering result = render(&scene);
    assert_near(total(&result), 50, 50 * 4e-5);
    for (int64_t i = 0; i < pixel_count(&result.image); i++)
        assert_true(get_pixel(&result.image, i) >= 0);
}

static void render_skips_and_counts_bad_sigmas(void) {
    Scene scene = scene_of(LUMIK_MODEL_PEAK, 20, COLUMN(5, 14.5, 5, 5), COLUMN(5, 15, 5, 5),
                           COLUMN(1, 0, NAN, -1));
    Rendering result = render(&scene);
    assert_counts(&result, 1, 0, 3);
    assert_near(total(&result), 2 * M_PI, 1e-3);
    scene.options.model = LUMIK_MODEL_FLUX;
    result = render(&scene);
    assert_counts(&result, 2, 0, 2);
    assert_near(at(&result, 15, 15), 1, 0);
    scene.options.model = LUMIK_MODEL_HISTOGRAM;
    result = render(&scene);
    assert_counts(&result, 4, 0, 0);
    assert_near(at(&result, 5, 5), 3, 0);
}

static void render_draws_tails_from_outside(void) {
    const Scene scene = scene_of(LUMIK_MODEL_PEAK, 8, COLUMN(-1, 1e30, 3, -1e300, 12),
                                 COLUMN(4, 4, -1e30, 4, 4), COLUMN(1));
    const Rendering result = render(&scene);
    assert_counts(&result, 1, 4, 0);
    assert_near(at(&result, 4, 0), exp(-0.5), 1e-6);
    assert_near(at(&result, 4, 7), 0, 0);
}

static void render_histogram_edges_belong_to_the_next_pixel(void) {
    const Image edges = random_column(LUMIK_F64, 100, 0, 0);
    for (int i = 0; i < 100; i++)
        set_pixel(&edges, i, 49.0 * i);
    Scene scene = scene_of(LUMIK_MODEL_HISTOGRAM, 99, edges, edges, (Image){0});
    scene.options.pixel_size = (double[]){49, 49};
    const Rendering result = render(&scene);
    assert_counts(&result, 99, 1, 0);
    for (int i = 0; i < 99; i++)
        assert_near(at(&result, i, i), 1, 0);
}

static void render_keeps_precision_in_a_crowd(void) {
    const int64_t rows = 1200000;
    const Image same = random_column(LUMIK_F32, rows, 2.25, 2.25);
    const Scene scene = scene_of(LUMIK_MODEL_PEAK, 5, same, same, COLUMN(0.5));
    const Rendering result = render(&scene);
    assert_near(at(&result, 2, 2) / (double)rows, exp(-0.25), 1e-4);
}

static void render_loses_no_faint_point_beside_a_bright_one(void) {
    Scene scene =
        scene_of(LUMIK_MODEL_PEAK, 30, COLUMN(4, 14, 24, 4), COLUMN(4, 4, 4, 24), COLUMN(1));
    scene.columns[INTENSITY] = COLUMN(3e38, 1, -1e-9, 1e-30);
    const Rendering result = render(&scene);
    for (int i = 0; i < 4; i++)
        assert_near(at(&result, 4 + i / 3 * 20, 5 + i % 3 * 10) /
                        get_pixel(&scene.columns[INTENSITY], i),
                    exp(-0.5), 1e-5);
}

static void render_has_no_seams_between_halves(void) {
    Scene scene =
        scene_of(LUMIK_MODEL_PEAK + harness.trial % 3, 150, random_column(LUMIK_F32, 3000, -5, 155),
                 random_column(LUMIK_F32, 3000, -5, 155), random_column(LUMIK_F32, 3000, 0.3, 4));
    const Rendering whole = render(&scene);
    scene.canvas = image_filled(LUMIK_F32, 150, 75, 7);
    for (int64_t left = 0; left < 150; left += 75) {
        scene.options.origin = (double[]){0, (double)left};
        const Rendering half = render(&scene);
        for (int i = 0; i < 150 * 75; i++)
            assert_near(at(&half, i / 75, i % 75), at(&whole, i / 75, left + i % 75), 2e-5);
    }
}

static void check(const Scene *scene) {
    const Rendering result = render_in_random_layouts(scene);
    assert_rendered(scene, &result);
}

static void render_few_points(void) {
    const Scene scene = random_scene(random_int(0, 70), one_in(2) ? 20 : 300);
    check(&scene);
}

static void render_many_points(void) {
    const Scene scene = random_scene(random_int(3000, 12000), 40);
    check(&scene);
}

/* Large enough for the largest tiles, for streaming stores, and for a GPU's counters in memory. */
static void render_large_images(void) {
    static const int64_t shapes[][2] = {{1300, 2500}, {3, 300000}, {270000, 2}};
    const int64_t height = shapes[harness.trial % 3][0], width = shapes[harness.trial % 3][1];
    const Scene scene = {
        {random_column(LUMIK_F64, 9000, -3, (double)width + 3),
         random_column(LUMIK_F64, 9000, -3, (double)height + 3),
         [SIGMA_X] = random_column(LUMIK_F32, 9000, 0.2, 3)},
        image_filled(LUMIK_F32, height, width, 1),
        {.model = random_int(LUMIK_MODEL_PEAK, LUMIK_MODEL_FLUX), .add = harness.trial / 3 % 2},
    };
    set_pixel(&scene.columns[SIGMA_X], 77, 50000);
    const Rendering result = render(&scene);
    assert_rendered(&scene, &result);
}

/* More entries than a batch has room for: each point reaches all the slices. */
static void render_splits_batches_of_wide_points(void) {
    const int64_t rows = harness.backend == BACKEND_CPU ? 4300 : 68000, slices = 1000;
    const Image zeros = random_column(LUMIK_F32, rows, 0, 0);
    const Scene scene = {{zeros, zeros, zeros, [SIGMA_Z] = COLUMN(400)},
                         .canvas = image_new(LUMIK_F32, 3, (int64_t[]){slices, 1, 1})};
    const Rendering result = render(&scene);
    assert_counts(&result, (int)rows, 0, 0);
    for (int64_t z = 0; z < slices; z++)
        assert_near(at(&result, z, 0) / (double)rows, exp((double)(z * z) / -320000), 1e-4);
}

static void render_is_the_same_for_any_threads(void) {
    Scene scene = random_scene(60000, 500);
    scene.options.sigma_max = 2 * (scene.options.pixel_size ? scene.options.pixel_size[0] : 1);
    scene.options.sigma_min = 0;
    assert_ok(lumik_context_set_threads(harness.context, 1));
    const Rendering alone = render(&scene);
    assert_ok(lumik_context_set_threads(harness.context, random_int(2, 7)));
    const Rendering together = render(&scene);
    assert_same_pixels(&together.image, &alone.image);
}

const Test render_tests[] = {
    TEST(render_peak_reaches_four_sigmas),
    TEST(render_flux_keeps_narrow_points_whole),
    TEST(render_flux_is_symmetric),
    PROPERTY(render_flux_keeps_its_mass_at_any_sigma, 48),
    TEST(render_skips_and_counts_bad_sigmas),
    TEST(render_draws_tails_from_outside),
    TEST(render_histogram_edges_belong_to_the_next_pixel),
    TEST(render_keeps_precision_in_a_crowd),
    TEST(render_loses_no_faint_point_beside_a_bright_one),
    PROPERTY(render_has_no_seams_between_halves, 3),
    PROPERTY(render_few_points, 400),
    PROPERTY(render_many_points, 24),
    PROPERTY(render_large_images, 6),
    TEST(render_splits_batches_of_wide_points),
    CPU_PROPERTY(render_is_the_same_for_any_threads, 6),
    {0},
};
