/* A method that owns all that it points to. */
#ifndef LK_OPS_DEMODULATE_DEMODULATOR_H
#define LK_OPS_DEMODULATE_DEMODULATOR_H

#include "ops/demodulate/plan.h"

lumik_status lk_prepare_demodulator(lumik_context *context, const lumik_view *cycle,
                                    const lumik_demodulate_options *options, void **demodulator);

lumik_status lk_run_demodulator(lumik_context *context, const lumik_demodulator *demodulator,
                                const lk_views *frames, const lk_views *outs, void *averages);

/* The averages of a frame, from those of its parts. */
lumik_averages lk_pool_averages(const lumik_demodulator *demodulator, const lumik_averages *parts,
                                int64_t count);

#endif
