/* What must hold between calls, whatever the right pixels are. */
#include <math.h>
#include <string.h>

#include "harness/random.h"
#include "harness/recipe.h"
#include "tests.h"

static void same_bytes_for_any_thread_count(void) {
    int64_t number = harness.trial;
    Recipe recipe = {.operation = next_operation(&number)};
    const bool wide = next_digit(&number, 2);
    recipe.out_type = one_in(2) ? LUMIK_F32 : 0; /* which shows any change in the order of a sum */
    recipe.height = wide ? random_int(130, 150) : random_int(700, 800);
    recipe.width = wide ? random_int(2050, 2300) : random_int(400, 450);
    const Call call = random_call(recipe);
    const Image alone = run(&call);
    for (int64_t threads = 2; threads <= 7; threads += 5) {
        assert_ok(lumik_context_set_threads(harness.context, threads));
        const Image shared = run(&call);
        assert_same_pixels(&shared, &alone);
        if (memcmp(shared.data, alone.data, (size_t)(alone.strides[0] * alone.shape[0])) != 0)
            fail_trial("the bits of a NaN or a zero differ");
    }
}

static void nans_keep_their_signs_for_any_thread_count(void) {
    const lumik_type type = harness.trial % 2 ? LUMIK_F64 : LUMIK_F32;
    const Call call = {CORRELATE, image_2d(type, 745, 420),
                       .kernel = random_weights(WEIGHTS_DENSE, 7, 5)};
    for (int64_t i = 0; i < pixel_count(&call.image); i++)
        set_pixel(&call.image, i, one_in(2) ? NAN : -NAN);
    const Image alone = run(&call);
    assert_ok(lumik_context_set_threads(harness.context, 2 + harness.trial));
    assert_memory_equal(run(&call).data, alone.data, alone.strides[0] * alone.shape[0]);
}

static void same_bytes_for_any_layout(void) {
    int64_t number = harness.trial;
    Recipe recipe = {.operation = next_operation(&number), .rank = random_int(1, 3)};
    recipe.out_type = one_in(2) ? LUMIK_F32 : 0;
    if (one_in(20)) {
        recipe.height = random_int(66, 80);
        recipe.width = random_int(2050, 2200);
    }
    const Call call = random_call(recipe);
    const Image compact = run(&call);
    for (recipe.overlap = OVERLAP_NONE; recipe.overlap <= OVERLAP_PARTLY; recipe.overlap++) {
        const Placement placement = random_placement(&call, &recipe);
        const Image out = run_placed(&call, &placement);
        assert_same_pixels(&out, &compact);
    }
}

/* Other borders invent pixels, and then neither law need hold. */
static void opening_and_closing_are_bounded_and_idempotent(void) {
    const bool opens = harness.trial % 2;
    Recipe recipe = {opens ? OPENING : CLOSING, .relief = RELIEF_FLAT};
    recipe.type = recipe.out_type = random_int(LUMIK_U8, LUMIK_I32);
    recipe.border = one_in(3) ? LUMIK_BORDER_WRAP : LUMIK_BORDER_IGNORE;
    Call call = random_call(recipe);
    const Image once = run(&call);
    for (int64_t i = 0; i < pixel_count(&once); i++) {
        const double change = get_pixel(&once, i) - get_pixel(&call.image, i);
        if (opens ? change > 0 : change < 0)
            fail_trial("pixel %ld changed by %g", (long)i, change);
    }
    call.image = once;
    const Image twice = run(&call);
    assert_same_pixels(&twice, &once);
}

const Test invariant_tests[] = {
    CPU_PROPERTY(same_bytes_for_any_thread_count, 2 * FILTER_COUNT),
    CPU_PROPERTY(nans_keep_their_signs_for_any_thread_count, 4),
    CPU_PROPERTY(same_bytes_for_any_layout, 16 * FILTER_COUNT),
    PROPERTY(opening_and_closing_are_bounded_and_idempotent, 100),
    {0},
};
