/* Which device `auto` chooses, and why. */
#ifndef LK_OPS_DRIVER_CHOICE_H
#define LK_OPS_DRIVER_CHOICE_H

#include "ops/driver/work.h"

/* For work whose arguments are all in host memory. Leaves its reasons in the context. */
bool lk_trip_pays(lumik_context *context, const lk_demand *demand);

/* After work that succeeded. */
void lk_time_trial(lumik_context *context);

#endif
