/* The CPU's kernels. They work on chunks: plain arrays of pixels, few enough to stay in cache,
 * whose count is a multiple of LK_CYCLE_BLOCK. */
#ifndef LK_OPS_DEMODULATE_KERNELS_H
#define LK_OPS_DEMODULATE_KERNELS_H

#include "core/isa.h"
#include "core/types.h"
#include "ops/demodulate/pixel.h"

#define LK_CYCLE_CHUNK 2048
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
    const void *sources[4]; /* the frames, or else the arrays of an lk_projection */
    float *mean, *amplitude;
    /* Any of these may be NULL. */
    const float *dark, *mask, *correction[2];
    float *phase, *phasor[2], *valid;
} lk_chunk;

/* Fills in the chunk's outputs, and adds its pixels to `sums`. */
typedef void (*lk_polar)(const lk_chunk *chunk, lk_lane_sums *sums);

typedef struct lk_polar_kernels {
    lk_polar of_three[LK_TYPE_END], of_four[LK_TYPE_END];
    lk_polar of_projected_integers, of_projected_floats;
} lk_polar_kernels;

/* A line longer than a chunk, so that buffers do not share their cache sets. */
typedef float lk_floats[LK_CYCLE_CHUNK + LK_LINE / sizeof(float)];

/* What weighted frames come to. */
typedef struct lk_projection {
    lk_floats mean, real, imaginary;
    lk_floats peaks; /* the largest magnitude of a sample, for floats or to find saturation */
    double totals[3 * LK_CYCLE_CHUNK]; /* from one group of frames to the next */
} lk_projection;

typedef struct lk_frame_group {
    const void *frames[LK_GROUP_FRAMES];
    uintptr_t next[LK_GROUP_FRAMES]; /* to prefetch */
    const lk_weights *weights;
    const lk_pixel_rules *rules;
    int64_t frame_count, pixels;
    bool is_first, is_last;
} lk_frame_group;

typedef struct lk_chunk_kernels {
    /* For u8, u16, i16, f32 and f64. */
    void (*project[LK_TYPE_END])(const lk_frame_group *group, lk_projection *projection);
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
