#ifndef LK_OPS_DEMODULATE_DEMODULATE_H
#define LK_OPS_DEMODULATE_DEMODULATE_H

#include "core/operation.h"

extern const lk_operation lk_demodulate, lk_demodulator_create, lk_demodulator_run,
    lk_demodulator_pool;

/* From LUMIK_QUANTITY_MEAN and LUMIK_CONVENTION_COSINE on, in the form of `choices`. */
extern const char *const lk_quantity_names[];
extern const char *const lk_convention_names[];

#endif
