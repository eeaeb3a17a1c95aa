/* Launchers of medians and percentiles. Their two stacks have one type. */
#ifndef LK_OPS_RANK_LAUNCH_H
#define LK_OPS_RANK_LAUNCH_H

#include "ops/morphology/flat_launch.h"
#include "ops/rank/steps.h"

LK_EXTERN cudaError_t lk_launch_box_median(const lk_gpu *gpu, const lk_stack *image,
                                           const lk_stack *out, const lk_gpu_flat *work,
                                           lk_small_box box, double percent);

/* A program reads words of keys from a copy of the image that has its borders in place. Keys of 8
 * and 16 bits go two to a word, from the left and the right half of a row. */
typedef struct lk_gpu_ranking {
    lk_gpu_flat window;
    int front; /* planes from the window's first to the output's */
    double percent;
    lk_rank_program program; /* in GPU memory; a tap's z counts planes */
    lk_stack words;
    int columns; /* of words in a row of results */
    int warps;
    void *slots; /* of all warps; NULL if shared memory holds them */
} lk_gpu_ranking;

#define LK_WARP 32

LK_EXTERN cudaError_t lk_launch_rank_program(const lk_gpu *gpu, const lk_stack *image,
                                             const lk_stack *out, const lk_gpu_ranking *work);

#endif
