#include <inttypes.h>
#include <math.h>

#include <lumik/lumik.h>

#include "core/view.h"

static lumik_status check_call(lumik_context *context, const double *radii, int64_t rank,
                               const lumik_view *footprint) {
    LK_TRY(lk_begin(context));
    if (!footprint || !radii)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "%s is required",
                       radii ? "footprint" : "radii");
    if (rank < 1 || rank > LUMIK_MAX_RANK)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "rank is %" PRId64 ", but must be from 1 to %d", rank, LUMIK_MAX_RANK);
    return LUMIK_OK;
}

static lumik_status check_radius(lumik_context *context, double radius, double longest_side) {
    const double limit = floor((fmin(LUMIK_MAX_KERNEL_SIDE, longest_side) + 1) / 2);
    if (!(radius >= 0 && radius < limit))
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "radius is %g, but must be at least 0 and below %g", radius, limit);
    return LUMIK_OK;
}

/* The sum of (d / radius)^2 over some axes, as a fraction: whole radii then keep their rim. */
typedef struct distance {
    double above, below;
} distance;

static distance add_axis(distance sum, int64_t d, double radius) {
    const double square = radius * radius;
    if (!d)
        return sum;
    if (square == sum.below || !sum.above)
        return (distance){sum.above + (double)(d * d), square};
    return (distance){sum.above * square + (double)(d * d) * sum.below, sum.below * square};
}

lumik_status lumik_ellipsoid(lumik_context *context, const double *radii, int64_t rank,
                             lumik_view *footprint) {
    LK_TRY(check_call(context, radii, rank, footprint));
    lumik_view like = {.type = LUMIK_U8, .rank = rank};
    double pixels = 1;
    for (int axis = 0; axis < rank; axis++) {
        LK_TRY(check_radius(context, radii[axis], INFINITY));
        like.shape[axis] = 2 * (int64_t)radii[axis] + 1;
        pixels *= (double)like.shape[axis];
    }
    if (pixels > LUMIK_MAX_KERNEL_AREA)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "radii give the shape %s, but it may have at most %d pixels",
                       lk_format_shape(&like).text, LUMIK_MAX_KERNEL_AREA);

    LK_TRY(lumik_allocate(context, &like, LUMIK_MEMORY_HOST, footprint));
    const int64_t width = like.shape[rank - 1];
    uint8_t *pixel = footprint->data;
    for (int64_t row = 0; row < (int64_t)pixels / width; row++) {
        distance of_row = {0, 1};
        for (int64_t axis = rank - 2, rest = row; axis >= 0; rest /= like.shape[axis--])
            of_row = add_axis(of_row, rest % like.shape[axis] - like.shape[axis] / 2, radii[axis]);
        for (int64_t x = 0; x < width; x++) {
            const distance sum = add_axis(of_row, x - width / 2, radii[rank - 1]);
            *pixel++ = sum.above <= sum.below;
        }
    }
    return LUMIK_OK;
}

lumik_status lumik_ball(lumik_context *context, double radius, int64_t rank,
                        lumik_view *footprint) {
    double radii[LUMIK_MAX_RANK];
    for (int axis = 0; axis < LUMIK_MAX_RANK; axis++)
        radii[axis] = radius;
    LK_TRY(check_call(context, radii, rank, footprint));
    LK_TRY(check_radius(context, radius, pow(LUMIK_MAX_KERNEL_AREA + 0.5, 1 / (double)rank)));
    return lumik_ellipsoid(context, radii, rank, footprint);
}
