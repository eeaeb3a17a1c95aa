/* A program that ranks the pixels under a footprint, for a column of outputs. It has no branches,
 * so the lanes of a vector or a warp run it together, each for its own column. Shared by C and CUDA
 * code.
 *
 * It works on the keys of morphology/key.h, in lists that are sorted and lie in numbered slots. */
#ifndef LK_OPS_RANK_STEPS_H
#define LK_OPS_RANK_STEPS_H

#include "core/util.h"

/* The most keys that a step holds in registers. */
#define LK_HELD_KEYS 16

/* The most outputs of a program. */
#define LK_MAX_RANK_ROWS 32

/* A pixel, from the corner of the first output's window. */
typedef struct __attribute__((aligned(8))) lk_tap {
    uint16_t z, y, x;
} lk_tap;

typedef enum lk_rank_action {
    LK_SORT,  /* of the taps `a`, into the slots from `to` on */
    LK_MERGE, /* of two lists, likewise; only the places from `first` to `end` come out sorted */
    LK_PICK,  /* the key at the place `first` of that merge is the output of row `to` */
} lk_rank_action;

typedef struct __attribute__((aligned(16))) lk_rank_step {
    lk_rank_action action;
    int to;
    int a, a_count, b, b_count;
    int first, end;
} lk_rank_step;

typedef struct lk_rank_program {
    lk_rank_step *steps;
    lk_tap *taps; /* first the whole footprint, then those of the steps */
    int step_count, tap_count;
    int area, rows, slots;
} lk_rank_program;

/* The index that is wanted among so many numbers in rising order. */
LK_INLINE int lk_rank_among(int count, double percent) {
    return (int)lk_min((int64_t)(count * percent / 100), count - 1);
}

/* The boxes whose medians have a network of their own. */
typedef enum lk_small_box {
    LK_NO_BOX,
    LK_BOX_3X3,
    LK_BOX_5X5,
    LK_BOX_3X3X3,
    LK_BOX_7X7
} lk_small_box;

#endif
