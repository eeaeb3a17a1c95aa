/* The maps that the flags name, and those measured of a reference. */
#ifndef LK_CLI_DEMODULATE_CALIBRATION_H
#define LK_CLI_DEMODULATE_CALIBRATION_H

#include "request.h"

/* Makes the demodulator for stacks like `cycle`. */
lk_exit lk_calibrate(lumik_context *context, const lk_cycle_request *request,
                     const lumik_view *cycle, lumik_demodulator **demodulator);

#endif
