#ifndef LK_OPS_FILTER_SEPARATE_H
#define LK_OPS_FILTER_SEPARATE_H

#include "ops/stencil/weighted.h"

/* Splits the window into a column and a row, if it is their product to within the rounding of
 * the arithmetic, and if that saves time. */
lumik_status lk_separate(lumik_context *context, lk_weighting *weighting);

#endif
