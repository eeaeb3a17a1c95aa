/* Launchers of flat morphology. */
#ifndef LK_OPS_MORPHOLOGY_FLAT_LAUNCH_H
#define LK_OPS_MORPHOLOGY_FLAT_LAUNCH_H

#include "cuda/gpu.h"
#include "ops/stencil/extent.h"

/* The largest window that lk_launch_chords() takes. */
#define LK_WIDEST_CHORDS 129
LK_EXTERN int lk_tallest_chords(const lk_gpu *gpu, lumik_type type);

/* Steps travel as the kernel's arguments, so this many at most. */
#define LK_MOST_STEPS 512

typedef struct lk_gpu_flat {
    lk_extent extent;
    lumik_border border;
    lk_pixel constant;
    uint64_t flip; /* see key.h */
} lk_gpu_flat;

/* One step of the method of chords.h. The running row takes in itself from `spread` columns further
 * on, and then perhaps the chord that starts at (y, x). */
typedef struct lk_gpu_step {
    uint8_t spread, has_chord, y, x;
} lk_gpu_step;

typedef struct lk_gpu_chords {
    bool is_box; /* then the running row starts as the maximum of all rows, and steps only spread */
    bool accumulates; /* `out` holds the result of another part of the footprint */
    int count;
    lk_gpu_step steps[LK_MOST_STEPS];
} lk_gpu_chords;

/* Both stacks have one type. */
LK_EXTERN cudaError_t lk_launch_chords(const lk_gpu *gpu, const lk_stack *image,
                                       const lk_stack *out, const lk_gpu_flat *work,
                                       const lk_gpu_chords *chords);

/* A box one pixel wide, of any height. */
LK_EXTERN cudaError_t lk_launch_columns(const lk_gpu *gpu, const lk_stack *image,
                                        const lk_stack *out, const lk_gpu_flat *work);

/* A centred 3x3 box or cross on 8-bit rows that are aligned to 16 bytes, and a multiple as long. */
LK_EXTERN cudaError_t lk_launch_bytes(const lk_gpu *gpu, const lk_stack *image, const lk_stack *out,
                                      const lk_gpu_flat *work, bool is_box);

#endif
