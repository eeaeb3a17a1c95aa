/* From sums to scores, and from scores to a match. Shared by C and CUDA code. */
#ifndef LK_OPS_MATCH_SCORE_H
#define LK_OPS_MATCH_SCORE_H

#include <float.h>
#include <math.h>

#include "ops/match/plan.h"

/* Up to this many pixels, a count times a sum of 16-bit products fits 63 bits. */
#define LK_SMALL_COUNT 32768

/* A variance of floats below this share of their mean square is only rounding. */
#define LK_FLAT_SHARE 1e-13

/* The ZNCC of a flat patch. It compares as 0, and the sign tells it from a true 0. */
#define LK_FLAT_SCORE (-0.0)

LK_INLINE void lk_add_position_sums(lk_position_sums *total, lk_position_sums part, bool exact) {
    if (exact) {
        total->main.exact += part.main.exact;
        total->pixels.exact += part.pixels.exact;
        total->squares.exact += part.squares.exact;
    } else {
        total->main.real += part.main.real;
        total->pixels.real += part.pixels.real;
        total->squares.real += part.squares.real;
    }
}

/* count * products - a * b, rounded once if the sums are exact. */
LK_INLINE double lk_centred(int64_t count, lk_total products, lk_total a, lk_total b, bool exact) {
    if (!exact)
        return (double)count * products.real - a.real * b.real;
    if (count <= LK_SMALL_COUNT)
        return (double)(count * products.exact - a.exact * b.exact);
    return (double)((__int128)count * products.exact - (__int128)a.exact * b.exact);
}

LK_INLINE double lk_spread_of(int64_t count, lk_total sum, lk_total squares, bool exact) {
    const double spread = lk_centred(count, squares, sum, sum, exact);
    return !exact && spread <= LK_FLAT_SHARE * (double)count * squares.real ? 0 : spread;
}

/* NaN unless it is finite. */
LK_INLINE __attribute__((always_inline)) double
lk_score_of(lk_position_sums sums, const lk_template *pattern, bool is_zncc, bool exact) {
    if (!exact && !(fabs(sums.main.real) + sums.squares.real <= DBL_MAX))
        return NAN;
    if (!is_zncc)
        return exact ? (double)sums.main.exact : sums.main.real;
    const double spreads =
        lk_spread_of(pattern->count, sums.pixels, sums.squares, exact) * pattern->spread;
    const double score =
        lk_centred(pattern->count, sums.main, sums.pixels, pattern->sum, exact) / sqrt(spreads);
    return spreads == 0 ? LK_FLAT_SCORE : score > 1 ? 1 : score < -1 ? -1 : score + 0.0;
}

/* A score times this is higher the better it is. */
LK_INLINE double lk_sense_of(lumik_metric metric) {
    return metric >= LUMIK_METRIC_SSD ? -1 : 1;
}

/* Of a parabola through three merits, or for SAD of two lines of equal and opposite slope. 0 where
 * a neighbour is missing. */
LK_INLINE double lk_peak_offset(double before, double peak, double after, bool pointed) {
    const double fall =
        pointed ? peak - (before < after ? before : after) : 2 * peak - before - after;
    const double offset = (after - before) / (2 * fall);
    return fabs(offset) <= 0.5 ? offset : 0;
}

/* Fits a quadric to the 3x3 merits round a peak, which for a correlation are taken as a Gaussian.
 * The term across the axes halves the error on a slanted peak. */
LK_INLINE void lk_refine_peak(double merits[9], lumik_metric metric, double *dy, double *dx) {
    bool as_gaussian = metric < LUMIK_METRIC_SSD;
    for (int i = 0; i < 9; i++)
        as_gaussian &= !(merits[i] <= 0);
    for (int i = 0; as_gaussian && i < 9; i++)
        merits[i] = log(merits[i]);
    *dy = lk_peak_offset(merits[1], merits[4], merits[7], metric == LUMIK_METRIC_SAD);
    *dx = lk_peak_offset(merits[3], merits[4], merits[5], metric == LUMIK_METRIC_SAD);

    const double y = (merits[7] - merits[1]) / 2, yy = merits[7] + merits[1] - 2 * merits[4];
    const double x = (merits[5] - merits[3]) / 2, xx = merits[5] + merits[3] - 2 * merits[4];
    const double xy = (merits[8] + merits[0] - merits[2] - merits[6]) / 4;
    const double determinant = xx * yy - xy * xy;
    const double joint_y = (xy * x - xx * y) / determinant,
                 joint_x = (xy * y - yy * x) / determinant;
    if (metric != LUMIK_METRIC_SAD && determinant > 0 && fabs(joint_y) < 1 && fabs(joint_x) < 1) {
        *dy = joint_y;
        *dx = joint_x;
    }
}

LK_INLINE bool lk_is_on_edge(int place, int first, int end, int length) {
    return length > 1 && (place == first || place == end - 1);
}

/* `around` holds the 3x3 scores about the best position (y, x), with NaN where there is none. */
LK_INLINE lk_match_record lk_record_of(lumik_metric metric, const lk_template *pattern,
                                       lk_positions tried, int y, int x, double around[9],
                                       double runner_up) {
    const double score = around[4], sense = lk_sense_of(metric);
    const bool is_zncc = metric == LUMIK_METRIC_ZNCC;
    const bool flat = is_zncc && score == 0 && signbit(score);
    const bool perfect = is_zncc ? score >= 1 - 1e-12 : sense < 0 && score == 0;
    const bool on_edge = lk_is_on_edge(y, tried.top, tried.bottom, pattern->rows) ||
                         lk_is_on_edge(x, tried.left, tried.right, pattern->columns);
    const bool clipped =
        tried.bottom - tried.top < pattern->rows || tried.right - tried.left < pattern->columns;
    double dy = 0, dx = 0;
    for (int i = 0; i < 9; i++)
        around[i] *= sense;
    if (!flat && !perfect)
        lk_refine_peak(around, metric, &dy, &dx);
    const int64_t top = (int64_t)pattern->top + y, left = (int64_t)pattern->left + x;
    const lk_match_record record = {
        top,
        left,
        (double)top + dy,
        (double)left + dx,
        score + 0.0,
        runner_up + 0.0,
        !flat && !isnan(score) && !(sense * score < sense * pattern->threshold),
        flat * LUMIK_MATCH_FLAT | on_edge * LUMIK_MATCH_EDGE | clipped * LUMIK_MATCH_CLIPPED |
            (isnan(score) ? LUMIK_MATCH_NO_SCORE : 0),
    };
    return record;
}

#endif
