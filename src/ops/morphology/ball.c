#include <inttypes.h>
#include <math.h>

#include <lumik/lumik.h>

#include "core/view.h"

lumik_status lumik_ball(lumik_context *context, double radius, int64_t rank,
                        lumik_view *footprint) {
    LK_TRY(lk_begin(context));
    if (!footprint)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "footprint is required");
    if (rank < 1 || rank > LUMIK_MAX_RANK)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "rank is %" PRId64 ", but must be from 1 to %d", rank, LUMIK_MAX_RANK);
    const double longest_side =
        fmin(LUMIK_MAX_KERNEL_SIDE, pow(LUMIK_MAX_KERNEL_AREA + 0.5, 1 / (double)rank));
    const double limit = floor((longest_side + 1) / 2);
    if (!(radius >= 0 && radius < limit))
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "radius is %g, but must be at least 0 and below %g", radius, limit);

    const int64_t reach = (int64_t)radius, side = 2 * reach + 1;
    lumik_view like = {.type = LUMIK_U8, .rank = rank};
    for (int axis = 0; axis < rank; axis++)
        like.shape[axis] = side;
    LK_TRY(lumik_allocate(context, &like, LUMIK_MEMORY_HOST, footprint));
    uint8_t *pixel = footprint->data;
    for (int64_t row = 0; row < lk_pixel_count(&like) / side; row++) {
        int64_t squares = 0;
        for (int64_t axis = 1, rest = row; axis < rank; axis++, rest /= side)
            squares += (rest % side - reach) * (rest % side - reach);
        for (int64_t x = -reach; x <= reach; x++)
            *pixel++ = (double)(squares + x * x) <= radius * radius;
    }
    return LUMIK_OK;
}
