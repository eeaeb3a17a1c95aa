/* The GPU's kernel: one launch matches every template in a frame, and picks the peaks. */
#ifndef LK_OPS_MATCH_LAUNCH_H
#define LK_OPS_MATCH_LAUNCH_H

#include "cuda/gpu.h"
#include "ops/match/plan.h"

typedef struct lk_match_launch {
    lk_match_rules rules;
    lk_match_state state;
    lk_stack frame;
    char *records; /* aligned */
    int64_t record_stride;
    double *scores; /* a copy for the caller; may be NULL */
} lk_match_launch;

LK_EXTERN cudaError_t lk_launch_match(const lk_gpu *gpu, const lk_match_launch *launch);

#endif
