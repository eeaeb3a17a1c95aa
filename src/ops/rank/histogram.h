/* Ranks 8-bit pixels in a box of any size in constant time, after Perreault and Hébert, "Median
 * filtering in constant time" (2007). */
#ifndef LK_OPS_RANK_HISTOGRAM_H
#define LK_OPS_RANK_HISTOGRAM_H

#include "ops/rank/plan.h"
#include "ops/stencil/stage.h"

/* A key's upper four bits are its bucket. */
#define LK_BUCKETS 16

/* Of the keys in a column of the box: how many are at most 0, 1 ... 15 in four of their bits. */
typedef uint16_t lk_tally __attribute__((vector_size(LK_BUCKETS * sizeof(uint16_t))));

/* For each column of a tile, a tally of buckets, and one within each bucket. */
typedef struct lk_tallies {
    lk_tally *of_buckets, *in_buckets;
    int64_t pitch; /* from one bucket's tallies to the next's */
} lk_tallies;

typedef struct lk_histogram_kernels {
    void (*add)(lk_tallies columns, const uint8_t *keys, int64_t count);
    void (*remove)(lk_tallies columns, const uint8_t *keys, int64_t count);
    /* The pixel with that rank in each run of `side` columns. */
    void (*rank)(lk_tallies columns, int side, int rank, uint8_t flip, uint8_t *out, int64_t count);
} lk_histogram_kernels;

LK_DECLARE_TABLES(lk_histogram_kernels, lk_histogram);

/* As in lk_job. Infinite for other pixels and footprints. */
double lk_histogram_cost(const lk_ranking *ranking);

/* `pass` says how to load rows. */
lumik_status lk_rank_by_histograms(lumik_context *context, const lk_ranking *ranking, lk_pass pass,
                                   const lk_stack *image, const lk_stack *out);

#endif
