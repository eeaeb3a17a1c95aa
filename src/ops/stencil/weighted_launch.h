/* Launchers of the weighted stencils. */
#ifndef LK_OPS_STENCIL_WEIGHTED_LAUNCH_H
#define LK_OPS_STENCIL_WEIGHTED_LAUNCH_H

#include "cuda/gpu.h"
#include "ops/stencil/extent.h"

/* Rows of weights are padded to a multiple of this with values that are no taps. */
#define LK_WEIGHT_CHUNK 16

/* The pixel types that sums are compiled for. All other stencils read their own real type. */
LK_INLINE bool lk_sums_directly(lumik_type real, lumik_type type) {
    return type == LUMIK_U16 || (real == LUMIK_F32 && (type == LUMIK_U8 || type == LUMIK_I16));
}

/* `out` has the image's type or the real type. */
typedef struct lk_gpu_weighting {
    lk_stack image, out;
    lumik_type real;
    lk_rule rule;
    lumik_border border;
    double constant, sign, divisor;
    lk_extent extent;
    /* On the GPU. Each row starts with `lead` values of padding, which bring its first column to a
     * multiple of four pixels in the image. A separable filter has one row, then its column. */
    const void *weights;
    int lead, pitch;
    bool has_gaps; /* some weights within the extent are no taps */
} lk_gpu_weighting;

LK_EXTERN cudaError_t lk_launch_dense(const lk_gpu *gpu, const lk_gpu_weighting *work);

/* Whether both passes of a separable filter fit in one launch. */
LK_EXTERN bool lk_separable_fits(const lk_gpu *gpu, const lk_gpu_weighting *work);
LK_EXTERN cudaError_t lk_launch_separable(const lk_gpu *gpu, const lk_gpu_weighting *work);

#endif
