/* The order in which the chords of a footprint are applied.
 *
 * The maximum over a chord of length n is that over a shorter one, taken of a row that has been
 * spread sideways. So chords are taken longest first, as in Horner's rule: a running row is spread
 * by the step down to the next length, and takes in the chords of that length. This is the
 * transpose of the chord tables of Urbach and Wilkinson, and needs two rows instead of a table for
 * each length. */
#ifndef LK_OPS_MORPHOLOGY_CHORDS_H
#define LK_OPS_MORPHOLOGY_CHORDS_H

#include "ops/stencil/footprint.h"

/* A row of the window, or the result of the sweep before, from column x on. */
typedef struct lk_operand {
    int32_t y, x;
} lk_operand;

#define LK_PREVIOUS (-1)

/* One pass along a row: the maximum of its operands. The last sweep makes the output. */
typedef struct lk_sweep {
    int32_t operands; /* how many; they follow those of the sweep before */
    int32_t extra;    /* columns that it makes beyond the output's */
} lk_sweep;

typedef struct lk_sweeps {
    lk_sweep *sweeps;
    lk_operand *operands;
    int count, operand_count;
} lk_sweeps;

/* What an lk_part_of() the footprint holds of its chords, longest first. Only one of a single
 * layer has parts of less than its height. */
lumik_status lk_sort_chords(lumik_context *context, const lk_footprint *footprint, lk_extent part,
                            lk_chord **chords, int *count);

/* Sweeps start up to `alignment` - 1 columns early, so as to read their first chord aligned. */
lumik_status lk_plan_sweeps(lumik_context *context, const lk_chord *chords, int count,
                            int alignment, lk_sweeps *plan);

#endif
