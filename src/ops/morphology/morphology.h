#ifndef LK_OPS_MORPHOLOGY_MORPHOLOGY_H
#define LK_OPS_MORPHOLOGY_MORPHOLOGY_H

#include "core/operation.h"

extern const lk_operation lk_erode, lk_dilate, lk_opening, lk_closing, lk_white_tophat,
    lk_black_tophat, lk_morphological_gradient;

#endif
