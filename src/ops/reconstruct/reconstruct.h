#ifndef LK_OPS_RECONSTRUCT_RECONSTRUCT_H
#define LK_OPS_RECONSTRUCT_RECONSTRUCT_H

#include "core/operation.h"

extern const lk_operation lk_reconstruct, lk_fill_holes, lk_h_maxima, lk_h_minima;

extern const char *const lk_connectivity_names[], *const lk_reconstruction_names[];

#endif
