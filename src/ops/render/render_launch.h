/* The GPU's steps. A batch is counted, sorted into square bins, and drawn in jobs: a block takes a
 * bounded share of one bin's entries. Shared by C and CUDA code. */
#ifndef LK_OPS_RENDER_RENDER_LAUNCH_H
#define LK_OPS_RENDER_RENDER_LAUNCH_H

#include "cuda/gpu.h"
#include "ops/render/plan.h"

#define LK_BIN_BITS 6
#define LK_BIN_SIDE (1 << LK_BIN_BITS)

/* The rows that a block sorts. */
#define LK_CHUNK_ROWS 4096

/* Up to this many bins, a block gathers its entries for each into a run. */
#define LK_MAX_BINS_IN_RUNS 4096

/* The most for which four blocks fit on a multiprocessor. */
#define LK_JOB_ENTRIES 2816

/* Drawing may read, and ignore, this many entries past the last. */
#define LK_ENTRIES_OVERREAD 224

/* In pixels, from the pixel at the centre of the bin. */
typedef struct lk_bin_entry {
    float x, y, sigma, intensity;
} __attribute__((aligned(16))) lk_bin_entry;

typedef struct lk_bin_run {
    unsigned offset; /* from the start of the bin */
    unsigned length;
} __attribute__((aligned(8))) lk_bin_run;

typedef struct lk_bin_job {
    unsigned bin, first, count;
} lk_bin_job;

typedef struct lk_bin_totals {
    unsigned long long entries, jobs, drawn, skipped;
} lk_bin_totals;

/* Bins are numbered by slice, then row, then column. */
typedef struct lk_bins {
    unsigned across, down, count;
    lk_bin_totals *totals;
    unsigned
        copies; /* of the cursors, which chunks take in turn, lest all wait for a crowded bin */
    unsigned *cursors; /* for each bin: first its count, then a place in `entries` */
    lk_bin_run *runs;  /* for each chunk and bin; NULL where there are too many bins */
    lk_bin_job *jobs;
    unsigned job_room, entry_room;
    lk_bin_entry *entries;
    float *sigmas_y; /* for each entry; NULL where they are those along x */
} lk_bins;

/* The plan's columns are on the GPU, and its rows are those of a batch that is not empty. */

/* Needs totals and cursors of zero. Fills them, the runs and as many jobs as have room. */
LK_EXTERN cudaError_t lk_launch_count(const lk_gpu *gpu, const lk_render_plan *plan,
                                      const lk_bins *bins);

/* Fills the entries if they all have room, and otherwise does nothing. */
LK_EXTERN cudaError_t lk_launch_file(const lk_gpu *gpu, const lk_render_plan *plan,
                                     const lk_bins *bins);

/* Adds to the plan's image. */
LK_EXTERN cudaError_t lk_launch_draw(const lk_gpu *gpu, const lk_render_plan *plan,
                                     const lk_bins *bins, unsigned jobs);

LK_EXTERN cudaError_t lk_launch_clear(const lk_gpu *gpu, const lk_stack *image);

#endif
