/* The kernels, footprints and sigmas that flags stand for. */
#ifndef LK_CLI_ARRAYS_H
#define LK_CLI_ARRAYS_H

#include "sizes.h"

/* By the flag's form. `array` starts as zeros, and needs lumik_free() whether or not this
 * succeeds. */
lk_exit lk_make_array(lumik_context *context, const lk_flag *flag,
                      const lk_calibration *calibration, lumik_view *array);

#endif
