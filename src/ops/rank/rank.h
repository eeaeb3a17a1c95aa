#ifndef LK_OPS_RANK_RANK_H
#define LK_OPS_RANK_RANK_H

#include "ops/stencil/parameters.h"

/* Options end a list of parameters, so it takes the place of the first. */
enum { LK_AT_PERCENT = LK_AT_BORDER };

extern const lk_operation lk_median, lk_percentile;

#endif
