/* The CPU's kernels. */
#ifndef LK_OPS_MATCH_KERNELS_H
#define LK_OPS_MATCH_KERNELS_H

#include "core/isa.h"
#include "core/stack.h"
#include "ops/match/plan.h"
#include "ops/pixels/convert.h"

/* A thread's own memory, for any kernel. */
#define LK_MATCH_MEMORY (192 << 10)

typedef struct lk_share_work {
    const lk_match_rules *rules;
    const lk_converters *converters;
    const lk_template *pattern;
    const char *store;
    const lk_stack *frame;
    lk_positions tile; /* within the frame, and not empty */
    int first_row, end_row;
    void *memory;
    /* Where the window's first position goes: its score, or else its sums. */
    double *scores;
    lk_position_sums *partials;
} lk_share_work;

typedef struct lk_match_kernels {
    void (*run_share)(const lk_share_work *work);
} lk_match_kernels;

/* For u8 in 16-bit lanes, and for any pixels as doubles. */
LK_DECLARE_TABLES(lk_match_kernels, lk_match_16);
LK_DECLARE_TABLES(lk_match_kernels, lk_match_64);

#ifdef __x86_64__
/* For u8 as bytes, with VNNI. It has only products and box sums. */
extern const lk_match_kernels lk_match_8_avx512;
#endif

#endif
