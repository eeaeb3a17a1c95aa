/* The GPU's kernel, over a band of rows. It reads and writes pinned host memory directly, so the
 * bus works both ways while it computes. */
#ifndef LK_OPS_DEMODULATE_LAUNCH_H
#define LK_OPS_DEMODULATE_LAUNCH_H

#include "cuda/gpu.h"
#include "ops/demodulate/pixel.h"

/* This many frames travel with the launch. */
#define LK_STEPS_IN_LAUNCH 16

#define LK_BAND_THREADS 256
#define LK_BAND_BLOCK_PIXELS (4 * LK_BAND_THREADS)

typedef struct lk_band_plane {
    char *data; /* may be NULL */
    int64_t row_stride, pixel_stride;
    lumik_type type;
} lk_band_plane;

typedef struct lk_band_step {
    lk_band_plane frame;
    lk_weights weights;
} lk_band_step;

typedef struct lk_band {
    lk_pixel_rules rules;
    unsigned width, pixels;
    int step_count;
    bool weighted;
    bool bare;     /* the usual outputs, with no maps and no limits */
    bool in_quads; /* every four pixels of every plane are one aligned vector */
    lk_sums *sums; /* one for each block; may be NULL */
    lk_band_plane outputs[LK_QUANTITIES], maps[LK_MAPS];
    const lk_band_step *table; /* on the GPU, for steps too many for the array */
    lk_band_step steps[LK_STEPS_IN_LAUNCH];
} lk_band;

LK_EXTERN cudaError_t lk_launch_demodulate(const lk_gpu *gpu, const lk_band *band, unsigned blocks);

/* Adds up each LK_BAND_THREADS of the parts. */
LK_EXTERN cudaError_t lk_launch_fold_sums(const lk_gpu *gpu, const lk_sums *parts, unsigned count,
                                          lk_sums *to);

#endif
