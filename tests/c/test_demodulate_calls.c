/* Demodulation as a call: refusals, optional arguments, progress and memory. */
#include <math.h>
#include <string.h>

#include "harness/allocations.h"
#include "reference/demodulate.h"
#include "tests.h"

#define UNTOUCHED 77

/* Each refusal starts from this valid call, and spoils one thing. */
static Cycle cycle;
static Image canvas, out;
static const lumik_view *frames, *outs;
static int64_t frame_count, out_count;

static void start(void) {
    cycle = random_frames(LUMIK_U16, 4, 2, 5);
    canvas = image_filled(LUMIK_F32, 6, 5, UNTOUCHED);
    out = lumik_view_compact(canvas.data, LUMIK_F32, 3, (int64_t[]){3, 2, 5});
    frames = &cycle.frames, outs = &out;
    frame_count = out_count = 1;
}

static lumik_status call(lumik_averages *averages) {
    const lumik_demodulate_options options = options_of(&cycle);
    return lumik_demodulate(harness.context, frames, frame_count, outs, out_count, &options,
                            averages);
}

static void assert_failed(lumik_status status, lumik_status expected, const char *words, int line) {
    const char *message = lumik_context_error(harness.context);
    if (status != expected || !strstr(message, words))
        fail_trial("line %d: status %d, \"%s\"; expected \"%s\"", line, status, message, words);
    const Image untouched = image_filled(LUMIK_F32, 6, 5, UNTOUCHED);
    assert_same_pixels(&canvas, &untouched);
    start();
}

#define REFUSED_AS(status, spoil, words)                                                           \
    ((spoil), assert_failed(call(NULL), status, words, __LINE__))
#define REFUSED(spoil, words) REFUSED_AS(LUMIK_ERROR_ARGUMENT, spoil, words)

static Image list_of(Image row) {
    return lumik_view_compact(row.data, row.type, 1, &row.shape[1]);
}

#define ANGLES(...) list_of(ROW(LUMIK_F64, __VA_ARGS__))

static void demodulate_refuses_bad_images(void) {
    start();
    const Image u8 = image_2d(LUMIK_U8, 2, 5), f32 = image_2d(LUMIK_F32, 2, 5);
    const Image types[] = {u8, u8, f32}, shapes[] = {u8, u8, image_2d(LUMIK_U8, 5, 2)};
    const Image twice[] = {f32, image_2d(LUMIK_F32, 2, 5), f32};
    REFUSED(frames = NULL, "frames is required");
    REFUSED(frame_count = 0, "the number of frames is 0");
    REFUSED(frame_count = -1, "frames has -1 images");
    REFUSED(cycle.frames.shape[0] = 2, "frames is 2, but must be from 3 to 65536");
    REFUSED(cycle.frames.shape[0] = LUMIK_MAX_CYCLE + 1, "frames is 65537");
    REFUSED((cycle.frames.rank = 4, cycle.frames.shape[3] = 1), "a frame has shape (2, 5, 1)");
    REFUSED((frames = shapes, frame_count = 3), "(5, 2), but must have the first's, (2, 5)");
    REFUSED_AS(LUMIK_ERROR_TYPE, (frames = types, frame_count = 3), "frame 2 is f32, but frame 0");
    REFUSED(out.shape[0] = 2, "out has shape (2, 2, 5), but must have the result's, (3, 2, 5)");
    REFUSED(outs = &f32, "out has 1 images, but there are 3 outputs");
    REFUSED_AS(LUMIK_ERROR_TYPE, out.type = LUMIK_U8, "out is u8, but must be f32");
    REFUSED(cycle.frames.data = out.data, "out overlaps frames");
    REFUSED((outs = twice, out_count = 3), "out overlaps another output");
    REFUSED(out.strides[0] = 0, "out overlaps itself");
    REFUSED(cycle.maps[MAP_DARK] = shapes[2], "dark has shape (5, 2), but must have the frame's");
    REFUSED(cycle.maps[MAP_MASK] = lumik_view_2d(out.data, LUMIK_U8, 2, 5), "out overlaps mask");
}

static void demodulate_refuses_bad_options(void) {
    start();
    lumik_demodulate_options *options = &cycle.options;
    REFUSED(options->harmonic = 2, "harmonic is 2, but must be below half of the 4 frames");
    REFUSED(options->harmonic = -1, "harmonic is -1");
    REFUSED(options->phase_sign = 2, "phase_sign is 2, but must be 1 or -1");
    REFUSED(options->phase_offset = NAN, "phase_offset is nan");
    REFUSED(options->saturation = -1, "saturation is -1");
    REFUSED(options->convention = 3, "cosine or four-bucket");
    REFUSED((options->convention = 2, cycle.frames.shape[0] = 3), "needs 4 frames");
    REFUSED((options->convention = 2, cycle.steps = ANGLES(0, 1, 2, 3)), "takes no steps");
    REFUSED(cycle.steps = ANGLES(0, 1, 2), "steps has 3 angles, but there are 4 frames");
    REFUSED(cycle.steps = ANGLES(0, 1, NAN, 3), "steps has nan");
    REFUSED(cycle.steps = ANGLES(0, PI, 2 * PI, 3 * PI), "three different angles");
    REFUSED(cycle.steps = ANGLES(1, 1, 1, 1), "three different angles");
    REFUSED(cycle.outputs[0] = 13, "modulation_lifetime or valid");
    REFUSED(cycle.outputs[0] = cycle.outputs[1] = 3, "outputs names phase twice");
    REFUSED(cycle.outputs[0] = LUMIK_QUANTITY_DISTANCE, "distance needs the frequency");
    REFUSED(cycle.maps[MAP_DARK] = ANGLES(INFINITY), "dark is inf");
    REFUSED(cycle.maps[MAP_MODULATION] = ANGLES(0), "reference_modulation is 0");
    REFUSED(options->reference_lifetime = 4e-9, "reference_lifetime needs the frequency");
    REFUSED(options->reference_lifetime = options->reference_distance = 1, "not both");
    REFUSED(options->frequency = options->reference_distance = 1, "needs the reference_phase");
    cycle.maps[MAP_PHASE] = ANGLES(1);
    REFUSED((options->frequency = 8e7, options->reference_lifetime = 4), "is 4 seconds");
}

static void demodulator_refuses_other_frames(void) {
    start();
    lumik_demodulator *prepared;
    assert_ok(lumik_demodulator_create(harness.context, frames, NULL, &prepared));
#define RUN(status, spoil, words)                                                                  \
    ((spoil),                                                                                      \
     assert_failed(lumik_demodulator_run(harness.context, prepared, frames, 1, outs, 1, NULL),     \
                   status, words, __LINE__))
    RUN(LUMIK_ERROR_ARGUMENT, cycle.frames.shape[0] = 3, "was made for 4");
    RUN(LUMIK_ERROR_ARGUMENT, cycle.frames.shape[2] = 4, "the demodulator's, (2, 5)");
    RUN(LUMIK_ERROR_TYPE, cycle.frames.type = LUMIK_I16, "was made for u16");
    lumik_demodulator_destroy(prepared);
    RUN(LUMIK_ERROR_ARGUMENT, prepared = NULL, "demodulator is required");
}

static void demodulate_needs_no_images_and_can_mark_pixels_in_bytes(void) {
    start();
    cycle.options.min_amplitude = 1;
    lumik_averages with = {.size = sizeof with}, without = with, older = {16, .amplitude = -1};
    assert_ok(call(&with));
    out_count = 0;
    assert_ok(call(&without));
    assert_ok(call(&older));
    assert_memory_equal(&with, &without, sizeof with);
    assert_true(older.size == 16 && older.mean == with.mean && older.amplitude == -1);

    const Image valid = image_2d(LUMIK_U8, 2, 5);
    cycle.outputs[0] = LUMIK_QUANTITY_VALID;
    outs = &valid, out_count = 1;
    assert_ok(call(NULL));
    for (int64_t i = 0; i < 10; i++)
        assert_true(get_pixel(&valid, i) == (get_pixel(&canvas, 10 + i) >= 1));
}

static int watch(void *user, double done) {
    double *latest = user;
    assert_true(done >= latest[0]);
    latest[0] = done;
    return done > latest[1];
}

static void demodulate_reports_progress_and_can_be_cancelled(void) {
    start();
    cycle.frames = image_new(LUMIK_U8, 3, (int64_t[]){4, 2000, 2000});
    out_count = 0;
    double watched[] = {0, 2};
    lumik_context_set_progress(harness.context, watch, watched);
    assert_ok(call(NULL));
    assert_true(watched[0] == 1);
    watched[0] = 0, watched[1] = 0.1;
    assert_int_equal(call(NULL), LUMIK_ERROR_CANCELLED);
    assert_true(watched[0] < 0.6);
}

static void demodulator_copies_its_options_and_then_allocates_nothing(void) {
    cycle = random_frames(LUMIK_U16, 4 + harness.trial % 3, 70, 90);
    add_random_options(&cycle);
    Cycle given = cycle;
    const Image dark = cycle.maps[MAP_DARK] = image_filled(LUMIK_U8, 70, 90, 9);
    Demodulation result = {image_new(LUMIK_F32, 3, (int64_t[]){output_count(&cycle), 70, 90}),
                           {.size = sizeof result.averages}};
    lumik_status status = LUMIK_ERROR_MEMORY;
    for (int successes = 0; status; successes++) {
        given.maps[MAP_DARK] = image_filled(LUMIK_U8, 70, 90, get_pixel(&dark, 0));
        const lumik_demodulate_options options = options_of(&given);
        lumik_context *context = lumik_context_create();
        lumik_demodulator *prepared;
        fail_allocation_after(successes);
        status = lumik_demodulator_create(context, &cycle.frames, &options, &prepared);
        fail_allocation_after(-1);
        assert_true(status ? status == LUMIK_ERROR_MEMORY && !prepared : prepared != NULL);
        memset(given.maps[MAP_DARK].data, 0, 70 * 90);
        const int64_t before = allocation_count();
        assert_true(status || !lumik_demodulator_run(context, prepared, &cycle.frames, 1,
                                                     &result.images, 1, &result.averages));
        assert_int_equal(allocation_count(), before);
        lumik_demodulator_destroy(prepared);
        lumik_context_destroy(context);
    }
    assert_demodulated(&cycle, &result);
}

const Test demodulate_call_tests[] = {
    TEST(demodulate_refuses_bad_images),
    TEST(demodulate_refuses_bad_options),
    TEST(demodulator_refuses_other_frames),
    TEST(demodulate_needs_no_images_and_can_mark_pixels_in_bytes),
    TEST(demodulate_reports_progress_and_can_be_cancelled),
    CPU_PROPERTY(demodulator_copies_its_options_and_then_allocates_nothing, 12),
    {0},
};
