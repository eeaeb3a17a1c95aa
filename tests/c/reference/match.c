/* Every score is summed alone, and a correlation about means that were found first. */
#include "match.h"

#include <inttypes.h>
#include <math.h>

typedef struct Score {
    double value, bound;
    bool flat;
} Score;

static bool counts(const Pattern *pattern, int64_t i) {
    return !pattern->mask.rank || get_pixel(&pattern->mask, i) != 0;
}

/* The pixels that count, of the frame and of the template. */
static int64_t gather(const Image *frame, const Pattern *pattern, int64_t top, int64_t left,
                      double (*pairs)[2]) {
    const int64_t width = width_of(&pattern->pixels);
    int64_t count = 0;
    for (int64_t y = 0, i = 0; y < height_of(&pattern->pixels); y++) {
        for (int64_t x = 0; x < width; x++, i++) {
            if (!counts(pattern, i))
                continue;
            pairs[count][0] = get_pixel(frame, (top + y) * width_of(frame) + left + x);
            pairs[count++][1] = get_pixel(&pattern->pixels, i);
        }
    }
    return count;
}

static Score correlation_of(double (*pairs)[2], int64_t count) {
    double means[2] = {0}, spreads[2] = {0}, products = 0;
    for (int64_t i = 0; i < count; i++)
        for (int side = 0; side < 2; side++)
            means[side] += (pairs[i][side] - pairs[0][side]) / (double)count;
    for (int64_t i = 0; i < count; i++) {
        const double a = pairs[i][0] - pairs[0][0] - means[0],
                     b = pairs[i][1] - pairs[0][1] - means[1];
        products += a * b, spreads[0] += a * a, spreads[1] += b * b;
    }
    if (!isfinite(spreads[0]))
        return (Score){.value = NAN};
    const bool flat = spreads[0] == 0 || spreads[1] == 0;
    return (Score){flat ? 0 : products / sqrt(spreads[0]) / sqrt(spreads[1]), flat ? 0 : 1e-7,
                   flat};
}

static Score score_of(double (*pairs)[2], int64_t count, int64_t metric, bool exact) {
    if (metric <= LUMIK_METRIC_ZNCC)
        return correlation_of(pairs, count);
    long double sum = 0;
    double size = 0;
    for (int64_t i = 0; i < count; i++) {
        const double a = pairs[i][0], b = pairs[i][1];
        const double term = metric == LUMIK_METRIC_CC    ? a * b
                            : metric == LUMIK_METRIC_SSD ? (a - b) * (a - b)
                                                         : fabs(a - b);
        sum += term, size += fabs(term);
    }
    return (Score){isfinite(size) ? (double)sum : NAN, exact ? 0 : 1e-12 * size, false};
}

static bool fits(const Image *frame, const Pattern *pattern, int64_t y, int64_t x) {
    const lumik_window *window = &pattern->window;
    return y >= 0 && y < window->rows && x >= 0 && x < window->columns && window->top + y >= 0 &&
           window->left + x >= 0 &&
           window->top + y + height_of(&pattern->pixels) <= height_of(frame) &&
           window->left + x + width_of(&pattern->pixels) <= width_of(frame);
}

static bool same(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

void assert_matched(const Image *frame, const Pattern *pattern, const lumik_match_options *options,
                    const double *scores, const lumik_match *match) {
    const lumik_window *window = &pattern->window;
    const int64_t positions = window->rows * window->columns;
    const double sense = options->metric >= LUMIK_METRIC_SSD ? -1 : 1;
    double(*pairs)[2] = scratch(pixel_count(&pattern->pixels) * (int64_t)sizeof *pairs);
    int64_t best = -1, status = 0;
    bool flat = false;
    for (int64_t i = 0; i < positions; i++) {
        const int64_t y = i / window->columns, x = i % window->columns;
        const bool tried = fits(frame, pattern, y, x);
        const Score expected =
            tried
                ? score_of(pairs, gather(frame, pattern, window->top + y, window->left + x, pairs),
                           options->metric, frame->type <= LUMIK_I16)
                : (Score){.value = NAN};
        if (!same(scores[i], expected.value) &&
            !(fabs(scores[i] - expected.value) <= expected.bound))
            fail_trial("the score at (%" PRId64 ", %" PRId64 ") is %.17g, not %.17g", y, x,
                       scores[i], expected.value);
        assert_false(options->metric <= LUMIK_METRIC_ZNCC && fabs(scores[i]) > 1);
        status |= tried ? 0 : LUMIK_MATCH_CLIPPED;
        if (tried && (best < 0 || sense * scores[i] > sense * scores[best] ||
                      (isnan(scores[best]) && !isnan(scores[i]))))
            best = i, flat = expected.flat;
    }
    const int64_t y = best / window->columns, x = best % window->columns;
    const int64_t radius = options->peak_radius ? options->peak_radius : 2;
    double runner_up = NAN;
    for (int64_t i = 0; i < positions; i++)
        if (imaxabs(i / window->columns - y) > radius || imaxabs(i % window->columns - x) > radius)
            runner_up = fmax(runner_up, sense * scores[i]);
    for (int side = -1; side <= 1; side += 2)
        if ((window->rows > 1 && !fits(frame, pattern, y + side, x)) ||
            (window->columns > 1 && !fits(frame, pattern, y, x + side)))
            status |= LUMIK_MATCH_EDGE;
    status |= (flat ? LUMIK_MATCH_FLAT : 0) | (isnan(scores[best]) ? LUMIK_MATCH_NO_SCORE : 0);

    assert_int_equal(match->y, window->top + y);
    assert_int_equal(match->x, window->left + x);
    assert_int_equal(match->status, status);
    assert_true(same(match->score, scores[best]) && same(match->runner_up, sense * runner_up));
    assert_true(fabs(match->subpixel_y - (double)match->y) < 1 &&
                fabs(match->subpixel_x - (double)match->x) < 1);
    assert_int_equal(match->found, !flat && !isnan(match->score) &&
                                       (isnan(pattern->threshold) ||
                                        sense * match->score >= sense * pattern->threshold));
}
