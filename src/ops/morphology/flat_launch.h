/* Launchers of flat morphology. */
#ifndef LK_OPS_MORPHOLOGY_FLAT_LAUNCH_H
#define LK_OPS_MORPHOLOGY_FLAT_LAUNCH_H

#include "cuda/gpu.h"
#include "ops/stencil/extent.h"

/* The largest window that lk_launch_chords() takes. */
#define LK_WIDEST_CHORDS 129
LK_EXTERN int lk_tallest_chords(const lk_gpu *gpu, lumik_type type);

/* Both stacks have one type. */
typedef struct lk_gpu_flat {
    lk_stack image, out;
    lk_extent extent;
    lumik_border border;
    lk_pixel constant;
    uint64_t flip; /* see key.h */
} lk_gpu_flat;

/* One step of the method of chords.h. The running row takes in itself from `spread` columns further
 * on, and then, unless y is negative, the chord that starts at (y, x). */
typedef struct lk_gpu_step {
    int16_t spread, y, x, unused;
} lk_gpu_step;

typedef struct lk_gpu_chords {
    const lk_gpu_step *steps; /* on the GPU */
    int count;
    bool is_box; /* then the running row starts as the maximum of all rows, and steps only spread */
    bool accumulates; /* `out` holds the result of another part of the footprint */
} lk_gpu_chords;

LK_EXTERN cudaError_t lk_launch_chords(const lk_gpu *gpu, const lk_gpu_flat *work,
                                       const lk_gpu_chords *chords);

/* A box one pixel wide, of any height. */
LK_EXTERN cudaError_t lk_launch_columns(const lk_gpu *gpu, const lk_gpu_flat *work);

/* A centred 3x3 box or cross on 8-bit rows that are aligned to 16 bytes, and as long. */
LK_EXTERN cudaError_t lk_launch_bytes(const lk_gpu *gpu, const lk_gpu_flat *work, bool is_box);

#endif
