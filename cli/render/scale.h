/* The one unit that all lengths are brought to: that of the table's x. */
#ifndef LK_CLI_RENDER_SCALE_H
#define LK_CLI_RENDER_SCALE_H

#include "io/table/units.h"
#include "messages.h"

typedef struct lk_scale {
    lk_unit unit;
    double camera_pixel; /* in nanometres, or 0 */
} lk_scale;

/* The size of the unit, or 0 where that is not known. */
double lk_scale_nanometres(const lk_scale *scale);

/* What to multiply by, for a length that `what` gives in the unit `from`. */
lk_exit lk_scale_factor(const lk_scale *scale, lk_unit from, const char *what, double *factor);

#endif
