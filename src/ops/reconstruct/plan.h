/* Reconstruction works on the keys of morphology/key.h, so every type and both methods are one
 * dilation of unsigned integers, with 0 in the margins. Shared by C and CUDA code. */
#ifndef LK_OPS_RECONSTRUCT_PLAN_H
#define LK_OPS_RECONSTRUCT_PLAN_H

#include "ops/morphology/key.h"
#include "ops/solver/schedule.h"

typedef enum lk_marker_source {
    LK_MARKER_GIVEN,
    LK_MARKER_FROM_EDGE,
    LK_MARKER_FROM_H
} lk_marker_source;

typedef struct lk_reconstruction {
    lk_stack marker, mask; /* volumes of one layout */
    int axes;
    bool erodes, diagonals;
    lk_marker_source source;
    double h;
    int64_t cap;
} lk_reconstruction;

LK_INLINE uint64_t lk_whole_h(const lk_reconstruction *plan) {
    const int64_t size = lk_min(plan->mask.pixel_stride, 4);
    return (uint64_t)fmin(plan->h, (double)(((int64_t)1 << 8 * size) - 1));
}

LK_INLINE bool lk_row_is_on_edge(const lk_reconstruction *plan, int64_t z, int64_t y) {
    return (plan->axes > 2 && (z == 0 || z == plan->mask.planes - 1)) ||
           (plan->axes > 1 && (y == 0 || y == plan->mask.height - 1));
}

#ifndef __CUDACC__
#include "ops/solver/problem.h"

typedef struct lk_reconstructor {
    /* Turns both volumes into keys, and makes the marker if none is given. Finds the first pixel
     * where that is beyond the mask. */
    lumik_status (*make_keys)(lumik_context *context, const lk_reconstruction *plan,
                              uint64_t *first_beyond);
    lumik_status (*settle)(const lk_problem *problem, const lk_reconstruction *plan,
                           lk_outcome *outcome);
    /* Turns the marker back into pixels. */
    lumik_status (*make_pixels)(lumik_context *context, const lk_reconstruction *plan);
} lk_reconstructor;

extern const lk_reconstructor lk_reconstruct_on_cuda;

LK_DECLARE_TABLES(lk_reconstructor, lk_reconstructor_8);
LK_DECLARE_TABLES(lk_reconstructor, lk_reconstructor_16);
LK_DECLARE_TABLES(lk_reconstructor, lk_reconstructor_32);
LK_DECLARE_TABLES(lk_reconstructor, lk_reconstructor_64);
#endif

#endif
