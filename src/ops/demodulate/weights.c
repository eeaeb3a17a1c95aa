#include "ops/demodulate/weights.h"

/* The variance of the steps' points on the unit circle, along their narrowest direction, is about
 * this at the least. Below it the fit would multiply noise by a million. */
#define NARROWEST 1e-12

/* So that quarter turns are exact. */
static double without_residue(double value) {
    return fabs(value) < 8 * DBL_EPSILON ? 0 : value;
}

static lk_weights on_circle(double angle) {
    return (lk_weights){without_residue(cos(angle)), without_residue(sin(angle))};
}

lk_turn lk_make_turn(bool four_bucket, double sign, double angle, double gain) {
    const lk_weights unit = on_circle(angle);
    const double cosine = gain * unit.real, sine = gain * unit.imaginary;
    /* Four buckets give the phasor times -2i. */
    if (four_bucket)
        return (lk_turn){{{2 * sign * sine, 2 * cosine}, {-2 * sign * cosine, 2 * sine}}};
    return (lk_turn){{{cosine, -sign * sine}, {sine, sign * cosine}}};
}

void lk_equal_weights(int64_t count, int64_t harmonic, lk_weights *weights) {
    const double share = 1 / (double)count;
    for (int64_t k = 0; k < count; k++) {
        const int64_t step = harmonic * k % count, nearest = 2 * step > count ? step - count : step;
        const lk_weights unit = on_circle(2 * LK_PI * (double)nearest * share);
        weights[k] = (lk_weights){2 * share * unit.real, 2 * share * unit.imaginary};
    }
}

/* With the points taken about their centre, the mean drops out of the normal equations. */
bool lk_fit_weights(const double *angles, int64_t count, int64_t harmonic, lk_weights *weights,
                    lk_weights *bias) {
    const double share = 1 / (double)count;
    double centre_x = 0, centre_y = 0;
    for (int64_t k = 0; k < count; k++) {
        weights[k] = on_circle((double)harmonic * angles[k]);
        centre_x += share * weights[k].real;
        centre_y += share * weights[k].imaginary;
    }
    double xx = 0, xy = 0, yy = 0;
    for (lk_weights *point = weights; point < weights + count; point++) {
        const double x = point->real -= centre_x, y = point->imaginary -= centre_y;
        xx += share * x * x;
        xy += share * x * y;
        yy += share * y * y;
    }
    const double determinant = xx * yy - xy * xy;
    if (!(determinant > NARROWEST * (xx + yy) && xx + yy > NARROWEST))
        return false;
    for (lk_weights *point = weights; point < weights + count; point++) {
        const double real = share * (yy * point->real - xy * point->imaginary) / determinant;
        const double imaginary = share * (xx * point->imaginary - xy * point->real) / determinant;
        *point = (lk_weights){real, imaginary};
    }
    *bias = (lk_weights){-centre_x, -centre_y};
    return true;
}

static lk_weights turned(const lk_turn *turn, lk_weights point, double scale) {
    return (lk_weights){
        scale * (turn->rows[0][0] * point.real + turn->rows[0][1] * point.imaginary),
        scale * (turn->rows[1][0] * point.real + turn->rows[1][1] * point.imaginary)};
}

void lk_turn_weights(const lk_turn *turn, lk_weights *weights, int64_t count,
                     lk_pixel_rules *rules) {
    double size = 0, real_sum = 0, imaginary_sum = 0;
    for (lk_weights *weight = weights; weight < weights + count; weight++) {
        *weight = turned(turn, *weight, 1);
        real_sum += weight->real;
        imaginary_sum += weight->imaginary;
        size += fabs(weight->real) + fabs(weight->imaginary);
    }
    /* The sums would be 0 but for rounding. */
    rules->noise = (double)count * DBL_EPSILON * size + fabs(real_sum) + fabs(imaginary_sum);
    /* A turn keeps products of vectors, but for the square of its gain. */
    const double gain = hypot(turn->rows[0][0], turn->rows[0][1]);
    rules->bias = turned(turn, rules->bias, 1 / (gain * gain));
}

void lk_difference_matrix(const lk_turn *turn, int64_t count, float matrix[2][2]) {
    const double scales[] = {count == 4 ? 0.5 : 1.0 / 3, count == 4 ? 0.5 : 1 / sqrt(3)};
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++)
            matrix[row][column] = (float)(turn->rows[row][column] * scales[column]);
}
