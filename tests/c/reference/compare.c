#include <inttypes.h>
#include <math.h>

#include "harness/random.h"
#include "reference.h"

/* In taps: what one comparison may spend, and the overhead of a pixel. */
#define BUDGET 600000
#define PIXEL_COST 6

#define FEWEST_SAMPLES 16

/* Wider than any vector, so that samples fall in a row's first and last whole vector too. */
#define EDGE_WIDTH 70

static Expected copy_at(const void *state, Point at) {
    const Call *call = state;
    return (Expected){get_pixel(&call->image, index_of(stack_of(call), at)), 0};
}

static Reference reference_for(const Call *call) {
    if (call->operation == COPY)
        return (Reference){copy_at, call, 1, 1, true};
    if (is_rank(call->operation))
        return rank_reference(call);
    return is_morphology(call->operation) ? morphology_reference(call) : linear_reference(call);
}

static bool is_allowed(double actual, Expected expected, int64_t type, bool signed_zeros) {
    if (!isfinite(expected.value) || expected.error == 0) {
        const double pixel = as_pixel(type, expected.value);
        if (isnan(pixel))
            return isnan(actual);
        return actual == pixel && (!signed_zeros || !signbit(actual) == !signbit(pixel));
    }
    return actual >= as_pixel(type, expected.value - expected.error) &&
           actual <= as_pixel(type, expected.value + expected.error);
}

static void check_pixel(const Reference *reference, const Image *out, Stack stack, Point at) {
    const Expected expected = reference->at(reference->state, at);
    const double actual = get_pixel(out, index_of(stack, at));
    if (!is_allowed(actual, expected, out->type, reference->signed_zeros))
        fail_trial("plane %" PRId64 ", y %" PRId64 ", x %" PRId64
                   " is %.17g, not the rounding of %.17g +- %.3g",
                   at.plane, at.y, at.x, actual, expected.value, expected.error);
}

static int64_t random_position(int64_t length) {
    if (!one_in(4))
        return random_int(0, length - 1);
    const int64_t depth = one_in(2) ? 0 : random_int(0, smaller(EDGE_WIDTH, length - 1));
    return one_in(2) ? depth : length - 1 - depth;
}

static void check_sample(const Reference *reference, const Image *out, Stack stack) {
    for (int corner = 0; corner < 4; corner++) {
        const Point at = {corner & 1 ? stack.planes - 1 : 0, corner & 2 ? stack.height - 1 : 0,
                          corner & 1 ? stack.width - 1 : 0};
        check_pixel(reference, out, stack, at);
    }
    /* A sample also pays for its random numbers and its cache misses. */
    const int64_t samples = BUDGET / (reference->lone_cost + 4 * (int64_t)PIXEL_COST);
    for (int64_t i = 0; i < larger(samples, FEWEST_SAMPLES); i++) {
        Point at = {.plane = random_int(0, stack.planes - 1)};
        at.y = random_position(stack.height);
        at.x = random_position(stack.width);
        check_pixel(reference, out, stack, at);
    }
}

void assert_matches_reference(const Call *call, const Image *out) {
    const int64_t count = pixel_count(out);
    if (count == 0)
        return;
    Call typed = *call;
    typed.out_type = out->type;
    const Reference reference = reference_for(&typed);
    const Stack stack = stack_of(call);
    if (count * (reference.cost + PIXEL_COST) >
        larger(BUDGET, FEWEST_SAMPLES * reference.lone_cost)) {
        check_sample(&reference, out, stack);
        return;
    }
    for (int64_t plane = 0; plane < stack.planes; plane++)
        for (int64_t y = 0; y < stack.height; y++)
            for (int64_t x = 0; x < stack.width; x++)
                check_pixel(&reference, out, stack, (Point){plane, y, x});
}
