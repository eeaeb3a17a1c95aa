#ifndef LK_OPS_FILTER_FILTER_H
#define LK_OPS_FILTER_FILTER_H

#include "core/operation.h"

extern const lk_operation lk_correlate, lk_convolve, lk_gaussian, lk_mean;

#endif
