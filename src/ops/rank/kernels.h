/* The CPU kernels of medians and percentiles, for keys of one size. */
#ifndef LK_OPS_RANK_KERNELS_H
#define LK_OPS_RANK_KERNELS_H

#include "ops/rank/plan.h"
#include "ops/stencil/stage.h"

/* Rows that the kernel of a box makes at a time. */
#define LK_BOX_ROWS(box) ((box) == LK_BOX_3X3 ? 4 : 8)

/* The bytes of a row that go through a program together. */
#define LK_RANKED_BYTES (2 * LK_LINE)

/* A stretch of a batch of rows, in whole cache lines. Offsets are in bytes. */
typedef struct lk_rank_rows {
    const lk_ranking *ranking;
    char *const *rows; /* of the window */
    int64_t layer_pitch;
    char *outs[LK_MAX_RANK_ROWS]; /* get pixels, not keys */
    int wanted;                   /* of those rows */
    int64_t begin, end;
    bool stream;
    char *slots; /* room for the program's, and for the keys of a footprint */
    lk_prefetch source;
} lk_rank_rows;

typedef void (*lk_rank_kernel)(const lk_rank_rows *work);

/* By lk_small_box; the first runs programs. NULL where a box has none of its own. */
typedef struct lk_rank_kernels {
    lk_rank_kernel of_box[LK_BOX_7X7 + 1];
    int vector_bytes;
} lk_rank_kernels;

LK_DECLARE_TABLES(lk_rank_kernels, lk_rank_8);
LK_DECLARE_TABLES(lk_rank_kernels, lk_rank_16);
LK_DECLARE_TABLES(lk_rank_kernels, lk_rank_32);
LK_DECLARE_TABLES(lk_rank_kernels, lk_rank_64);

#endif
