#include <stddef.h>

#include "ops/filter/filter.h"
#include "ops/morphology/morphology.h"
#include "ops/render/render.h"

const lk_operation *const lk_operations[] = {
    &lk_correlate,
    &lk_convolve,
    &lk_gaussian,
    &lk_mean,
    &lk_erode,
    &lk_dilate,
    &lk_opening,
    &lk_closing,
    &lk_white_tophat,
    &lk_black_tophat,
    &lk_morphological_gradient,
    &lk_render,
    NULL,
};
