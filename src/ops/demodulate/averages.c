#include "ops/demodulate/method.h"

static double over_mean(double value, double mean) {
    return mean <= 0 ? 0 : value / mean;
}

lumik_averages lk_averages_of(const lk_method *method, const lk_sums *sums) {
    const double count = sums->valid ? (double)sums->valid : NAN;
    lumik_averages averages = {
        .size = sizeof(averages),
        .mean = sums->mean / count,
        .amplitude = sums->amplitude / count,
        /* Adding 0 turns -0, for which atan2 has answers of its own, into 0. */
        .real = sums->real / count + 0.0,
        .imaginary = sums->imaginary / count + 0.0,
        .valid = sums->valid,
        .saturated = sums->saturated,
        .weak = sums->weak,
    };
    const double angle = atan2(averages.imaginary, averages.real);
    averages.phase = angle == -LK_PI ? LK_PI : angle;
    averages.modulation = over_mean(averages.amplitude, averages.mean);
    averages.g = over_mean(averages.real, averages.mean);
    averages.s = over_mean(averages.imaginary, averages.mean);

    const double tangent = averages.imaginary == 0 ? 0 : averages.imaginary / averages.real;
    const double depth = hypot(averages.g, averages.s);
    averages.distance = (angle < 0 ? angle + 2 * LK_PI : angle) * lk_metres_per_radian(method);
    averages.lifetime = tangent / method->radians_per_second;
    averages.modulation_lifetime =
        (depth > 1 ? 0 : sqrt(1 - depth * depth) / depth) / method->radians_per_second;
    return averages;
}
