/* The CPU's kernels. They work on chunks: plain arrays of pixels, few enough to stay in the
 * first-level cache, whose count is a multiple of LK_CYCLE_BLOCK. */
#ifndef LK_OPS_DEMODULATE_KERNELS_H
#define LK_OPS_DEMODULATE_KERNELS_H

#include "core/isa.h"
#include "core/types.h"
#include "ops/demodulate/pixel.h"

#define LK_CYCLE_CHUNK 1024
#define LK_CYCLE_BLOCK 64
#define LK_GROUP_FRAMES 8
#define LK_MOST_LANES 16

/* lk_sums, with the first four apart for each lane of a vector. */
typedef struct lk_lane_sums {
    double lanes[4][LK_MOST_LANES];
    lk_sums rest;
} lk_lane_sums;

typedef struct lk_chunk {
    const lk_pixel_rules *rules;
    int64_t count;
    const void *sources[4];            /* frames, or the mean and the phasor from lk_totals */
    const float *dark, *correction[2]; /* may be NULL */
    /* The phase may be NULL, and so may the phasor unless the chunk is judged. */
    float *mean, *amplitude, *phase, *real, *imaginary;
} lk_chunk;

/* Fills in the chunk's outputs. Where `sums` is given and all pixels are finite, adds them to it
 * and returns true. */
typedef bool (*lk_polar)(const lk_chunk *chunk, lk_lane_sums *sums);

typedef struct lk_polar_kernels {
    lk_polar of_three[LK_TYPE_END], of_four[LK_TYPE_END], of_totals;
    /* Marks the valid pixels of a finished chunk, and adds them to `sums`. `peaks` and `mask` may
     * be NULL. */
    void (*judge)(const lk_chunk *chunk, const float *peaks, const float *mask, float *valid,
                  lk_lane_sums *sums);
} lk_polar_kernels;

/* The weighted samples of the frames so far. */
typedef struct lk_totals {
    double mean[LK_CYCLE_CHUNK + 8], real[LK_CYCLE_CHUNK + 8], imaginary[LK_CYCLE_CHUNK + 8];
} lk_totals;

typedef struct lk_frame_group {
    const void *frames[LK_GROUP_FRAMES];
    const void *next[LK_GROUP_FRAMES]; /* to prefetch */
    int count;                         /* the last frame repeats beyond it */
    bool is_first;                     /* so there is nothing to add to */
    int64_t pixels;
} lk_frame_group;

/* Frames are u8, u16, i16, f32 or f64. */
typedef struct lk_chunk_kernels {
    void (*add_frames[LK_TYPE_END])(const lk_frame_group *group, const lk_weights *weights,
                                    lk_totals *totals);
    /* Keeps the largest magnitude of each pixel. */
    void (*add_peaks[LK_TYPE_END])(const lk_frame_group *group, float *peaks);
    /* The noise is a share of `peaks`, or of 1 where that is NULL. */
    void (*round_totals)(const lk_totals *totals, double noise, const float *peaks, int64_t count,
                         float *mean, float *real, float *imaginary);
    /* Either map may be NULL. */
    void (*find_corrections)(const float *phases, const float *modulations, int64_t count,
                             float *real, float *imaginary);
    /* A quantity that a finished chunk does not hold. */
    void (*derive)(const lk_chunk *chunk, int quantity, float *to);
    /* Copies past the caches, to a place of any alignment. */
    void (*stream)(char *to, const char *from, int64_t bytes);
} lk_chunk_kernels;

LK_DECLARE_TABLES(lk_polar_kernels, lk_polar_kernels);
LK_DECLARE_TABLES(lk_chunk_kernels, lk_chunk_kernels);

#endif
