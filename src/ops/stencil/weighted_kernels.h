/* The CPU kernels of weighted stencils.
 *
 * They keep a line of output vectors in registers, and take the taps a comb at a time: a few taps
 * with the spacing of those outputs. Each vector that is loaded then serves every tap of the comb.
 * Every pixel gets its taps in the same order, wherever it lies in a tile. */
#ifndef LK_OPS_STENCIL_WEIGHTED_KERNELS_H
#define LK_OPS_STENCIL_WEIGHTED_KERNELS_H

#include "ops/stencil/stage.h"

#define LK_MAX_BATCH 12

/* `count` like combs, the first at (y, x) in the window and each next one a column further;
 * or, in a window that is one column, below the one before. */
typedef struct lk_comb {
    int32_t y, x, taps, count;
} lk_comb;

typedef struct lk_combs {
    const lk_comb *combs;
    int64_t count;
    const void *weights; /* comb after comb */
} lk_combs;

typedef struct lk_weighted_rows {
    const lk_combs *combs; /* running down the columns */
    const char *const *rows;
    char *out[LK_MAX_BATCH];
    int64_t count; /* pixels a row */
    double divisor;
    bool stream; /* all of `out` are aligned alike, and are to pass the caches by */
    lk_prefetch source, target;
} lk_weighted_rows;

typedef struct lk_weighted_kernels {
    int batch;                /* rows that `window` makes at a time */
    int lanes;                /* the spacing of the taps in a comb for `row` */
    int longest, row_longest; /* taps in a comb */
    void (*window[LK_MAX_NUMBER + 1])(const lk_weighted_rows *work);
    void (*column)(const lk_weighted_rows *work); /* a sum over a window that is one column */
    /* Sums along one row. `to` is aligned, and is written up to four vectors past `count`. */
    void (*row)(char *to, const char *from, int64_t count, const lk_combs *combs,
                const lk_prefetch *source);
    lk_merge merge[LK_TYPE_END]; /* weighted sums, for some types of pixel */
} lk_weighted_kernels;

LK_DECLARE_TABLES(lk_weighted_kernels, lk_weighted_32);
LK_DECLARE_TABLES(lk_weighted_kernels, lk_weighted_64);

static inline const lk_weighted_kernels *lk_weighted_kernels_for(lumik_type real, lk_isa isa) {
    return real == LUMIK_F32 ? LK_PICK_TABLE(lk_weighted_32, isa)
                             : LK_PICK_TABLE(lk_weighted_64, isa);
}

#endif
