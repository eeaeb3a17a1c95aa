#ifndef LK_OPS_FILTER_SEPARATE_H
#define LK_OPS_FILTER_SEPARATE_H

#include "ops/stencil/weighted.h"

/* One layer, with a slice for each weight but 0, from the plane `first` on. */
lumik_status lk_weigh_slices(lumik_context *context, const double *weights, int depth, int first,
                             lk_layers *layers);

/* Makes one layer of a kernel's planes if all are multiples of one, or else of those that are
 * equal. Drops those that are all zero. */
lumik_status lk_form_layers(lumik_context *context, lk_weighting *weighting);

/* Splits the window into a column and a row, if it is their product to within the rounding of
 * the arithmetic, and if that saves time. */
lumik_status lk_separate(lumik_context *context, lk_weighting *weighting);

#endif
