/* A flat footprint as chords, the runs of pixels in its rows, and the sweeps that apply them.
 *
 * The maximum over a chord of length n is that over a shorter one, taken of a row that has been
 * spread sideways. So chords are taken longest first, as in Horner's rule: a running row is spread
 * by the step down to the next length, and takes in the chords of that length. This is the
 * transpose of the chord tables of Urbach and Wilkinson, and needs two rows instead of a table for
 * each length. */
#ifndef LK_OPS_MORPHOLOGY_CHORDS_H
#define LK_OPS_MORPHOLOGY_CHORDS_H

#include "ops/stencil/window.h"

typedef struct lk_chord {
    int32_t y, x; /* of its first pixel in the window */
    int32_t length;
} lk_chord;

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

/* Those within a part of the footprint that has the same centre, longest first. */
lumik_status lk_find_chords(lumik_context *context, const lk_window *footprint, lk_extent part,
                            lk_chord **chords, int *count);

/* Sweeps start up to `alignment` - 1 columns early, so as to read their first chord aligned. */
lumik_status lk_plan_sweeps(lumik_context *context, const lk_chord *chords, int count,
                            int alignment, lk_sweeps *plan);

#endif
