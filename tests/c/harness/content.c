#include "content.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "random.h"

/* Long images repeat, to save time. A prime period lines up with no row, vector or tile. */
#define PERIOD 30011

typedef enum Pattern {
    NOISE, /* the whole range */
    DIM,   /* a few values round zero, which makes ties and suits every output type */
    /* Under a large footprint the extremes of noise are the same everywhere. Those of these two
     * depend on its exact outline. */
    SPIKES,
    RAMP,
    PATTERN_COUNT,
} Pattern;

static double random_extreme(int64_t type, bool summable) {
    if (!is_float(type)) {
        const double step = (double)random_int(0, 1);
        return one_in(2) ? type_lowest(type) + step : type_highest(type) - step;
    }
    const bool single = type == LUMIK_F32;
    const double largest = single ? FLT_MAX : DBL_MAX;
    const double values[] = {
        NAN, NAN, INFINITY, 0, summable ? 1e25 : largest, single ? FLT_TRUE_MIN : DBL_TRUE_MIN,
    };
    const double value = PICK(values);
    return one_in(2) ? value : -value;
}

static double dim_value(int64_t type) {
    const double value = (double)random_int(type_lowest(type) < 0 ? -3 : 0, 9);
    if (!is_float(type))
        return value;
    return one_in(2) ? copysign(0, value - 3) : value / 2;
}

static void fill_pattern(const Image *image, Pattern pattern, int64_t count, int64_t taps) {
    const int64_t type = image->type, width = width_of(image), height = height_of(image);
    const double lowest = is_float(type) ? -1000 : type_lowest(type);
    const double range = is_float(type) ? 3000 : type_highest(type) - lowest;
    const double tilt = random_real(0, 1);
    const bool leftward = one_in(2), upward = one_in(2);
    for (int64_t i = 0; i < count; i++) {
        double level = random_real(0, 1);
        if (pattern == SPIKES && !one_in(1 + taps / 2)) {
            level = 0.5 + (level - 0.5) / 32;
        } else if (pattern == RAMP) {
            const double x = (double)(i % width) / (double)width;
            const double y = (double)(i / width % height) / (double)height;
            level = level / 64 + tilt * (leftward ? 1 - x : x) + (1 - tilt) * (upward ? 1 - y : y);
        }
        set_pixel(image, i, pattern == DIM ? dim_value(type) : lowest + range * level);
    }
}

/* A block of NaN that a small footprint cannot see out of. */
static void cut_hole(const Image *image) {
    const int64_t width = width_of(image), rows = pixel_count(image) / width;
    const int64_t top = one_in(2) ? 0 : random_int(0, rows - 1);
    const int64_t left = one_in(2) ? 0 : random_int(0, width - 1);
    for (int64_t y = top; y < smaller(top + 9, rows); y++)
        for (int64_t x = left; x < smaller(left + 12, width); x++)
            set_pixel(image, y * width + x, NAN);
}

void fill_randomly(const Image *image, Content content) {
    static const char *const names[] = {"noise", "dim noise", "spikes", "a ramp"};
    const int64_t count = pixel_count(image), size = lumik_type_size(image->type);
    if (count == 0)
        return;
    const bool shaped = !content.summable && content.taps > 100;
    const Pattern pattern = (Pattern)random_int(shaped ? SPIKES : NOISE, PATTERN_COUNT - 1);
    const int64_t period = pattern == RAMP && count < 200000 ? count : smaller(count, PERIOD);
    fill_pattern(image, pattern, period, content.taps);

    const bool extremes = one_in(3);
    const int64_t spacing = one_in(4) ? 2 : 1 + 2 * content.taps;
    for (int64_t i = 0; extremes && i <= period / spacing; i++) {
        const double value = random_extreme(image->type, content.summable);
        set_pixel(image, random_int(0, period - 1), value);
    }
    uint8_t *bytes = image->data;
    for (int64_t i = period; i < count; i += period)
        memcpy(bytes + i * size, bytes, smaller(period, count - i) * size);
    if (extremes && is_float(image->type) && one_in(2))
        cut_hole(image);
    note("  pixels: %s%s\n", names[pattern], extremes ? " with extreme values" : "");
}
