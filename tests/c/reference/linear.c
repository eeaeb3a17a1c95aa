/* correlate, convolve, gaussian and mean. */
#include <float.h>
#include <math.h>

#include "reference.h"

typedef struct Sum {
    double value;
    double magnitude; /* the sum of |weight * pixel|, which bounds the rounding error */
} Sum;

typedef struct Linear {
    const Call *call;
    Stack stack;
    Window window;
    /* A Gaussian's `window` covers z and y, and holds sums along the rows. */
    Window row_window;
    Sum *row_sums;
    bool *known;
    double divisor;
    double relative_error, absolute_error;
} Linear;

static Sum sum_pixels(const Linear *linear, const Window *window, Point at) {
    const Call *call = linear->call;
    Sum sum = {0, 0};
    for (const Tap *tap = window->taps; tap < window->taps + window->count; tap++) {
        Point source;
        const double pixel = window_source(window, tap, at, &source)
                                 ? get_pixel(&call->image, index_of(linear->stack, source))
                                 : call->constant;
        sum.value += tap->weight * pixel;
        sum.magnitude += fabs(tap->weight * pixel);
    }
    return sum;
}

static Sum row_sum(const Linear *linear, Point at) {
    if (!linear->known)
        return sum_pixels(linear, &linear->row_window, at);
    const int64_t index = index_of(linear->stack, at);
    if (!linear->known[index])
        linear->row_sums[index] = sum_pixels(linear, &linear->row_window, at);
    linear->known[index] = true;
    return linear->row_sums[index];
}

static Sum sum_rows(const Linear *linear, Point at) {
    const Window *window = &linear->window;
    const Sum outside = {linear->call->constant, fabs(linear->call->constant)};
    Sum sum = {0, 0};
    for (const Tap *tap = window->taps; tap < window->taps + window->count; tap++) {
        Point source;
        const Sum row = window_source(window, tap, at, &source) ? row_sum(linear, source) : outside;
        sum.value += tap->weight * row.value;
        sum.magnitude += tap->weight * row.magnitude;
    }
    return sum;
}

static Expected linear_at(const void *state, Point at) {
    const Linear *linear = state;
    const Sum sum = linear->call->operation == GAUSSIAN ? sum_rows(linear, at)
                                                        : sum_pixels(linear, &linear->window, at);
    const double error = linear->relative_error * sum.magnitude / linear->divisor;
    return (Expected){sum.value / linear->divisor, error + linear->absolute_error};
}

static Image gaussian_row(double sigma) {
    const int64_t reach = (int64_t)floor(4 * sigma + 0.5), length = 2 * reach + 1;
    const Image weights = image_2d(LUMIK_F64, 1, length);
    double *values = weights.data, total = 0;
    for (int64_t i = 0; i < length; i++) {
        const double distance = i == reach ? 0 : (double)(i - reach) / sigma;
        values[i] = exp(-0.5 * distance * distance);
        total += values[i];
    }
    for (int64_t i = 0; i < length; i++)
        values[i] /= total;
    return weights;
}

static void make_gaussian(Linear *linear, lumik_border border) {
    const int64_t axes = linear->call->axes;
    const double *sigma = linear->call->sigma;
    const Image along_z = gaussian_row(axes > 2 ? sigma[axes - 3] : 0);
    const Image along_y = gaussian_row(axes > 1 ? sigma[axes - 2] : 0);
    const Image along_x = gaussian_row(sigma[axes - 1]);
    const int64_t height = width_of(&along_y);
    const Image both = image_new(LUMIK_F64, 3, (int64_t[]){width_of(&along_z), height, 1});
    for (int64_t i = 0; i < pixel_count(&both); i++)
        set_pixel(&both, i, get_pixel(&along_z, i / height) * get_pixel(&along_y, i % height));
    linear->window = window_new(&both, &both, false, linear->stack, border);
    linear->row_window = window_new(&along_x, &along_x, false, linear->stack, border);
}

static bool sums_in_f64(int64_t type) {
    return type == LUMIK_U32 || type == LUMIK_I32 || type == LUMIK_F64;
}

static bool must_be_exact(const Call *call) {
    if (is_float(call->image.type))
        return false;
    if (call->border == LUMIK_BORDER_CONSTANT && call->constant != floor(call->constant))
        return false;
    if (call->operation == MEAN)
        return !is_float(call->out_type);
    return call->dyadic && lumik_type_size(call->image.type) <= 2;
}

static void set_error_bound(Linear *linear) {
    const Call *call = linear->call;
    if (must_be_exact(call))
        return;
    const bool wide = sums_in_f64(call->image.type) || sums_in_f64(call->out_type);
    const double epsilon = wide ? DBL_EPSILON : FLT_EPSILON;
    const double taps = (double)(linear->window.count + linear->row_window.count);
    /* The worst case, an epsilon a tap, would let anything pass under a large kernel. The errors of
     * random weights add up like a random walk, and stay far below this. */
    const double roundings = takes_weights(call->operation) ? fmin(taps, 16 * sqrt(taps)) : taps;
    linear->relative_error = (roundings + 2) * epsilon;
    if (call->separable)
        linear->relative_error += 4 * (call->kernel.type == LUMIK_F32 ? FLT_EPSILON : epsilon);
    /* Each axis has weights down to exp(-32), which magnifies the rounding of its argument. */
    if (call->operation == GAUSSIAN)
        linear->relative_error += 200 * DBL_EPSILON;
    linear->absolute_error = taps * (wide ? DBL_MIN : FLT_MIN); /* underflow */
}

Reference linear_reference(const Call *call) {
    const lumik_border border = call->border ? call->border : LUMIK_BORDER_NEAREST;
    const Stack stack = stack_of(call);
    Linear *linear = scratch(sizeof *linear);
    *linear = (Linear){.call = call, .stack = stack, .divisor = 1};
    if (call->operation == GAUSSIAN) {
        const int64_t count = pixel_count(&call->image);
        make_gaussian(linear, border);
        linear->known = new_flags(count);
        linear->row_sums = linear->known ? scratch(count * (int64_t)sizeof(Sum)) : NULL;
    } else if (call->operation == MEAN) {
        linear->window = window_new(&call->kernel, &(Image){0}, false, stack, border);
        linear->divisor = (double)linear->window.count;
    } else {
        const bool flipped = call->operation == CONVOLVE;
        linear->window = window_new(&call->kernel, &call->kernel, flipped, stack, border);
    }
    set_error_bound(linear);
    const int64_t taps = linear->window.count, row_taps = linear->row_window.count;
    return (Reference){linear_at, linear, taps + row_taps, taps * (1 + row_taps), false};
}
