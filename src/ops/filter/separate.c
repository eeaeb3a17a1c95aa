#include "ops/filter/separate.h"

#include <float.h>

/* What the second pass costs, in taps. */
#define SECOND_PASS_TAPS 4

/* Roundings between a weight and the product of its factors, both made by the user and here. */
#define ROUNDINGS 4

#define LARGEST_WHOLE_FACTOR 65536

/* The row is divided by this. Small whole numbers are best where they exist: sums with them are
 * exact, so that ties round as they would with the whole kernel. */
static double unit_of(const double *row, int width, double largest) {
    double divisor = largest;
    for (int x = 0; x < width; x++) {
        for (double rest = fabs(row[x]); rest != 0;) {
            const double next = fmod(divisor, rest);
            divisor = rest;
            rest = next;
            if (divisor * LARGEST_WHOLE_FACTOR < largest)
                return largest;
        }
    }
    return divisor;
}

lumik_status lk_separate(lumik_context *context, lk_weighting *weighting) {
    const lk_window *window = &weighting->window;
    const lk_extent extent = window->extent;
    const bool is_long_row = extent.height == 1 && extent.width > SECOND_PASS_TAPS;
    if (!is_long_row &&
        lk_count_taps(window, LK_SUM) <= extent.height + extent.width + SECOND_PASS_TAPS)
        return LUMIK_OK;

    int64_t pivot = 0;
    for (int64_t i = 0; i < lk_window_area(window); i++)
        if (fabs(window->values[i]) > fabs(window->values[pivot]))
            pivot = i;
    const int64_t pivot_x = pivot % extent.width;
    const double *pivot_row = window->values + (pivot - pivot_x);
    const double unit = unit_of(pivot_row, extent.width, fabs(pivot_row[pivot_x]));

    double *row, *column;
    LK_SCRATCH(context, row, extent.width);
    LK_SCRATCH(context, column, extent.height);
    for (int x = 0; x < extent.width; x++)
        row[x] = pivot_row[x] / unit;
    const double tolerance = ROUNDINGS * (weighting->real == LUMIK_F32 ? FLT_EPSILON : DBL_EPSILON);
    for (int y = 0; y < extent.height; y++) {
        column[y] = lk_window_at(window, y, pivot_x) / row[pivot_x];
        for (int x = 0; x < extent.width; x++) {
            const double weight = lk_window_at(window, y, x);
            if (!(fabs(column[y] * row[x] - weight) <= tolerance * fabs(weight)))
                return LUMIK_OK;
        }
    }
    weighting->row = (lk_window){{1, extent.width, 0, extent.left}, row};
    weighting->window = (lk_window){{extent.height, 1, extent.top, 0}, column};
    return LUMIK_OK;
}
