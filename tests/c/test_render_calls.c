/* The renderer as a call: refusals, struct sizes, progress and memory. */
#include <math.h>
#include <string.h>

#include "harness/allocations.h"
#include "reference/render.h"
#include "tests.h"

#define UNTOUCHED 77

/* Each refusal starts from this valid call, and spoils one thing. */
static Scene scene;
static Image out;

static void start(void) {
    out = image_filled(LUMIK_F32, 4, 6, UNTOUCHED);
    scene = (Scene){{COLUMN(1, 2, 3), COLUMN(3, 2, 1)}, .canvas = out};
}

static void assert_refused(lumik_status expected, const char *words, int line) {
    const lumik_status status = invoke_scene(harness.context, &scene, &out, NULL);
    const char *message = lumik_context_error(harness.context);
    if (status != expected || !strstr(message, words))
        fail_trial("line %d: status %d, \"%s\"; expected \"%s\"", line, status, message, words);
    const Image untouched = image_filled(LUMIK_F32, 4, 6, UNTOUCHED);
    assert_same_pixels(&scene.canvas, &untouched);
    start();
}

#define REFUSED_AS(status, spoil, words) ((spoil), assert_refused(status, words, __LINE__))
#define REFUSED(spoil, words) REFUSED_AS(LUMIK_ERROR_ARGUMENT, spoil, words)

static void render_refuses_bad_columns(void) {
    start();
    REFUSED(scene.columns[COLUMN_Y].rank = 0, "y is required");
    REFUSED(scene.columns[COLUMN_Y] = COLUMN(1), "y has 1 values, but x has 3");
    REFUSED(scene.columns[SIGMA_Y] = COLUMN(1, 2), "sigma_y has 2 values");
    REFUSED(scene.columns[COLUMN_X] = ROW(LUMIK_F32, 1, 2, 3), "x has shape (1, 3)");
    REFUSED_AS(LUMIK_ERROR_TYPE, scene.columns[COLUMN_X].type = LUMIK_I32, "x is i32");
    REFUSED(scene.columns[SIGMA_X] = COLUMN(0), "sigma is 0, but must be above 0");
    REFUSED(scene.columns[SIGMA_Y] = COLUMN(-2), "sigma_y is -2");
    REFUSED(scene.columns[INTENSITY] = COLUMN(NAN), "intensity is nan");
    REFUSED(scene.columns[SIGMA_Z] = COLUMN(1), "sigma_z is given, but z is not");
    REFUSED(scene.columns[COLUMN_Y].data = out.data, "out overlaps y");
}

static void render_refuses_bad_options(void) {
    start();
    REFUSED(scene.columns[COLUMN_Z] = COLUMN(1, 2, 3), "3 axes for points with a z");
    REFUSED_AS(LUMIK_ERROR_TYPE, out.type = LUMIK_U16, "out is u16, but must be f32");
    REFUSED((out.shape[0] = LUMIK_MAX_RENDER_SIDE + 1), "at most 1048576 pixels a side");
    REFUSED(scene.options.model = 4, "peak, flux or histogram");
    REFUSED(scene.options.add = 2, "add is 2");
    REFUSED(scene.options.cutoff = 12.5, "cutoff is 12.5, but must be above 0 and at most 12");
    REFUSED(scene.options.cutoff = NAN, "cutoff is nan");
    REFUSED(scene.options.sigma_scale = -1, "sigma_scale is -1");
    REFUSED(scene.options.sigma_min = INFINITY, "sigma_min is inf");
    REFUSED((scene.options.sigma_min = 2, scene.options.sigma_max = 1), "sigma_max is only 1");
    REFUSED(scene.options.pixel_size = COLUMN(1, 0).data, "pixel_size is 0");
    REFUSED(scene.options.origin = COLUMN(INFINITY, 0).data, "origin is inf, but must be finite");
}

static void render_fills_the_counts_that_the_caller_has(void) {
    start();
    lumik_render_counts older = {16, -1, -1, -1}, unset = {0};
    assert_ok(invoke_scene(harness.context, &scene, &out, &older));
    assert_true(older.size == 16 && older.drawn == 3 && older.outside == -1);
    assert_int_equal(invoke_scene(harness.context, &scene, &out, &unset), LUMIK_ERROR_ARGUMENT);
    out.shape[1] = 0;
    lumik_render_counts counts = {.size = sizeof counts};
    assert_ok(invoke_scene(harness.context, &scene, &out, &counts));
    assert_int_equal(counts.outside, 3);
}

static Scene long_scene(int64_t rows) {
    return (Scene){{random_column(LUMIK_F32, rows, 0, 300), random_column(LUMIK_F32, rows, 0, 300)},
                   .canvas = image_2d(LUMIK_F32, 300, 300)};
}

typedef struct Watcher {
    double done, cancels_after;
    bool fell;
} Watcher;

static int watch(void *user, double done) {
    Watcher *watcher = user;
    watcher->fell |= !(done >= watcher->done);
    watcher->done = done;
    return done > watcher->cancels_after;
}

static void render_reports_progress_and_can_be_cancelled(void) {
    scene = long_scene(1100000);
    Watcher watcher = {.cancels_after = 2};
    lumik_context_set_progress(harness.context, watch, &watcher);
    assert_ok(invoke_scene(harness.context, &scene, &scene.canvas, NULL));
    assert_true(watcher.done == 1 && !watcher.fell);

    assert_ok(lumik_context_set_threads(harness.context, 1));
    watcher = (Watcher){.cancels_after = 0.1};
    assert_int_equal(invoke_scene(harness.context, &scene, &scene.canvas, NULL),
                     LUMIK_ERROR_CANCELLED);
    assert_true(watcher.done < 0.2);
}

static void render_allocates_once_and_survives_failures(void) {
    scene = long_scene(500);
    Rendering result = {scene.canvas, {.size = sizeof result.counts}};
    lumik_status status = LUMIK_ERROR_MEMORY;
    for (int successes = 0; status; successes++) {
        lumik_context *context = lumik_context_create();
        fail_allocation_after(successes);
        status = invoke_scene(context, &scene, &scene.canvas, NULL);
        fail_allocation_after(-1);
        const lumik_status second = invoke_scene(context, &scene, &scene.canvas, NULL);
        const int64_t before = allocation_count();
        const lumik_status third = invoke_scene(context, &scene, &scene.canvas, &result.counts);
        const int64_t later = allocation_count() - before;
        lumik_context_destroy(context);
        assert_true((status == LUMIK_OK || status == LUMIK_ERROR_MEMORY) && !second && !third);
        assert_int_equal(later, 0);
        assert_rendered(&scene, &result);
    }
}

const Test render_call_tests[] = {
    TEST(render_refuses_bad_columns),
    TEST(render_refuses_bad_options),
    TEST(render_fills_the_counts_that_the_caller_has),
    CPU_TEST(render_reports_progress_and_can_be_cancelled),
    CPU_TEST(render_allocates_once_and_survives_failures),
    {0},
};
