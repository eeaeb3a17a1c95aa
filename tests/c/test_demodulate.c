/* What demodulation computes. */
#include <math.h>
#include <string.h>

#include "harness/random.h"
#include "reference/demodulate.h"
#include "tests.h"

static void assert_close(double actual, double expected, int line) {
    if (!(fabs(actual - expected) <= 2e-7 * fabs(expected) + 1e-6))
        fail_trial("line %d: %.9g is not %.9g", line, actual, expected);
}

#define CLOSE(actual, expected) assert_close(actual, expected, __LINE__)

static Demodulation assert_reads(const Cycle *cycle, double mean, double amplitude, double phase) {
    const Demodulation result = demodulate(cycle);
    const double expected[] = {mean, amplitude, phase};
    const double averages[] = {result.averages.mean, result.averages.amplitude,
                               result.averages.phase};
    for (int i = 0; i < 3; i++) {
        CLOSE(get_pixel(&result.images, i), expected[i]);
        CLOSE(averages[i], expected[i]);
        if (expected[i] == floor(expected[i]) && !cycle->options.phase_offset)
            assert_true(get_pixel(&result.images, i) == expected[i]);
    }
    return result;
}

#define READS(samples, ...) assert_reads((Cycle[]){samples}, __VA_ARGS__)

static void demodulate_gives_known_values(void) {
    READS(SAMPLES(LUMIK_U8, 70, 60, 130, 140), 100, 50, -2.214297);
    READS(SAMPLES(LUMIK_U16, 0, 0, 65535, 65535), 32767.5, 46340.24, -3 * PI / 4);
    READS(SAMPLES(LUMIK_I16, -32768, 0, 32767, 0), -0.25, 32767.5, PI);
    for (int64_t type = LUMIK_U16; type <= LUMIK_F64; type++) {
        READS(SAMPLES(type, 150, 75, 75), 100, 50, 0);
        READS(SAMPLES(type, 150, 125, 75, 50, 75, 125), 100, 50, 0);
        READS(SAMPLES(type, 50, 75, 125, 150, 125, 75), 100, 50, PI);
        READS(SAMPLES(type, 9, 1, 9, 1, 9, 1), 5, 0, 0);
        READS(SAMPLES(type, 0, 0, 0, 0), 0, 0, 0);
    }
    READS(SAMPLES(LUMIK_F32, -0.0, -0.0, 0, 0), 0, 0, 0);
}

static void demodulate_follows_convention_sign_and_offset(void) {
    Cycle cycle = SAMPLES(LUMIK_U8, 70, 60, 130, 140);
    cycle.options.convention = LUMIK_CONVENTION_FOUR_BUCKET;
    assert_reads(&cycle, 100, 100, atan2(60, -80));
    cycle.options.phase_sign = -1;
    cycle.options.phase_offset = 1;
    assert_reads(&cycle, 100, 100, 1 - atan2(60, -80));

    cycle = SAMPLES(LUMIK_U8, 150, 100, 50, 100);
    cycle.options.phase_offset = -PI;
    assert_reads(&cycle, 100, 50, PI);
    cycle.frames = SAMPLES(LUMIK_U8, 7, 7, 7, 7).frames;
    assert_reads(&cycle, 7, 0, 0);
}

static void demodulate_fits_uneven_steps(void) {
    Cycle cycle = SAMPLES(LUMIK_U8, 10, 10, 10);
    cycle.steps = image_new(LUMIK_F64, 1, (int64_t[]){3});
    memcpy(cycle.steps.data, (double[]){0, PI / 2, PI}, 3 * sizeof(double));
    assert_reads(&cycle, 10, 0, 0);
    cycle.frames = SAMPLES(LUMIK_U8, 130, 140, 70).frames;
    assert_reads(&cycle, 100, 50, atan2(40, 30));
}

static void demodulate_gives_distance_and_lifetime(void) {
    Cycle cycle = SAMPLES(LUMIK_I16, 0, 100, 0, -100);
    cycle.options.frequency = 37.5e6;
    memcpy(cycle.outputs, (int64_t[]){1, 2, 3, LUMIK_QUANTITY_DISTANCE}, 4 * sizeof(int64_t));
    Demodulation result = assert_reads(&cycle, 0, 100, PI / 2);
    CLOSE(get_pixel(&result.images, 3), 0.999308);
    CLOSE(result.averages.distance, 0.999308);

    /* A single decay with a tangent of 2 has the phasor (0.2, 0.4). */
    cycle.frames = SAMPLES(LUMIK_U8, 120, 140, 80, 60).frames;
    cycle.options.frequency = 1 / (2 * PI);
    result = demodulate(&cycle);
    CLOSE(result.averages.g, 0.2);
    CLOSE(result.averages.s, 0.4);
    CLOSE(result.averages.modulation, sqrt(0.2));
    CLOSE(result.averages.lifetime, 2);
    CLOSE(result.averages.modulation_lifetime, 2);
}

static void demodulate_averages_phasors(void) {
    const Cycle cycle = {.frames = image_new(LUMIK_F32, 3, (int64_t[]){4, 1, 2})};
    for (int i = 0; i < 8; i++)
        set_pixel(&cycle.frames, i,
                  9 + cos(PI / 2 * floor(i / 2.0) - (i % 2 ? 179 : -179) * PI / 180));
    CLOSE(demodulate(&cycle).averages.phase, PI);
}

static void demodulate_finds_saturation_before_taking_the_dark_level(void) {
    Cycle cycle = {.frames = image_new(LUMIK_U16, 3, (int64_t[]){4, 1, 2}),
                   .maps[MAP_DARK] = ROW(LUMIK_F32, 100),
                   .outputs = {LUMIK_QUANTITY_VALID},
                   .options.saturation = 4095};
    cycle.frames.data = ROW(LUMIK_U16, 4095, 900, 3000, 600, 1000, 300, 2000, 600).data;
    const Demodulation result = demodulate(&cycle);
    assert_true(get_pixel(&result.images, 0) == 0 && get_pixel(&result.images, 1) == 1);
    assert_true(result.averages.valid == 1 && result.averages.saturated == 1);
    assert_true(result.averages.mean == 500 && result.averages.amplitude == 300);
}

static int64_t random_steps(void) {
    return one_in(2) ? random_int(3, 4) : one_in(6) ? random_int(17, 40) : random_int(5, 16);
}

static int64_t random_type(void) {
    static const int64_t tuned[] = {LUMIK_U8, LUMIK_U16, LUMIK_I16, LUMIK_F32};
    return one_in(4) ? random_int(1, TYPE_COUNT) : PICK(tuned);
}

static void demodulate_agrees_with_the_reference(void) {
    const int64_t width = one_in(2) ? 64 * random_int(1, 2) : random_int(0, one_in(9) ? 5000 : 90);
    const int64_t height = random_int(1, 1 + 5000 / (width + 64)), type = random_type();
    Cycle cycle = random_frames(type, random_steps(), height, width);
    add_random_options(&cycle);
    const Demodulation result = demodulate_in_random_ways(&cycle);
    assert_demodulated(&cycle, &result);
}

/* Large enough for streaming stores, and for several bands on their way to a GPU. */
static void demodulate_takes_large_images(void) {
    Cycle cycle = random_frames(LUMIK_U16, 4 + harness.trial % 2, 530, random_int(510, 513));
    cycle.options.frequency = 1e7;
    for (int i = 0; i < QUANTITY_COUNT; i++)
        cycle.outputs[i] = i + 1;
    assert_ok(lumik_context_set_threads(harness.context, 3));
    const Demodulation result = demodulate_in_random_ways(&cycle);
    assert_demodulated(&cycle, &result);
}

static void demodulate_takes_the_longest_cycle(void) {
    Cycle cycle = random_frames(LUMIK_U16, LUMIK_MAX_CYCLE, 1, 5);
    cycle.options.harmonic = LUMIK_MAX_CYCLE / 2 - 1;
    const Demodulation result = demodulate(&cycle);
    assert_demodulated(&cycle, &result);
}

static void demodulate_is_within_a_microradian_for_every_8_bit_phasor(void) {
    const int64_t side = 511, pixels = side * side;
    const Cycle cycle = {.frames = image_new(LUMIK_U8, 3, (int64_t[]){4, side, side})};
    for (int64_t i = 0; i < 4 * pixels; i++) {
        const int64_t k = i / pixels, difference = (k % 2 ? i % pixels / side : i % side) - 255;
        set_pixel(&cycle.frames, i, (double)(k < 2 ? difference : -difference));
    }
    const Demodulation result = demodulate(&cycle);
    assert_true(assert_demodulated(&cycle, &result) < 1e-6);
}

static void demodulate_gives_the_same_bytes_for_any_threads(void) {
    Cycle cycle = random_frames(random_type(), 3 + harness.trial % 3, random_int(790, 800), 700);
    add_random_options(&cycle);
    const Demodulation alone = demodulate(&cycle);
    assert_ok(lumik_context_set_threads(harness.context, 7));
    const Demodulation shared = demodulate(&cycle);
    assert_demodulated(&cycle, &shared);
    assert_same_pixels(&shared.images, &alone.images);
    assert_memory_equal(&shared.averages, &alone.averages, sizeof alone.averages);
}

const Test demodulate_tests[] = {
    TEST(demodulate_gives_known_values),
    TEST(demodulate_follows_convention_sign_and_offset),
    TEST(demodulate_fits_uneven_steps),
    TEST(demodulate_gives_distance_and_lifetime),
    TEST(demodulate_averages_phasors),
    TEST(demodulate_finds_saturation_before_taking_the_dark_level),
    PROPERTY(demodulate_agrees_with_the_reference, 500),
    PROPERTY(demodulate_takes_large_images, 4),
    TEST(demodulate_takes_the_longest_cycle),
    TEST(demodulate_is_within_a_microradian_for_every_8_bit_phasor),
    PROPERTY(demodulate_gives_the_same_bytes_for_any_threads, 3),
    {0},
};
