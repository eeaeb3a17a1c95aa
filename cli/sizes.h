/* Sizes along each axis, in pixels or in a unit of length. */
#ifndef LK_CLI_SIZES_H
#define LK_CLI_SIZES_H

#include "flags.h"
#include "io/calibration.h"
#include "messages.h"

typedef struct lk_sizes {
    int rank;               /* 0 for text that is no sizes */
    double pixels[LK_AXES]; /* to the end of (z, y, x) */
    bool is_converted;
} lk_sizes;

/* Whether the flag is for such sizes, and its own end in a unit. */
bool lk_has_unit(const lk_flag *flag);

/* X, X,Y or X,Y,Z, as in 3 or 0.2,0.2,0.6um. A lone number stands for `lone_rank` axes. Without a
 * calibration, any length counts as one pixel: that lets the rest of a call be checked. */
lk_exit lk_parse_sizes(const lk_flag *flag, const char *separators, int lone_rank,
                       const lk_calibration *calibration, lk_sizes *sizes);

#endif
