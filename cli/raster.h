/* Pictures to look at. */
#ifndef LK_CLI_RASTER_H
#define LK_CLI_RASTER_H

#include "colours.h"
#include "messages.h"

/* Contrast is chosen from at most this many pixels. */
#define LK_CONTRAST_SAMPLES (1 << 17)

typedef struct lk_raster {
    lk_colour *pixels;
    int64_t width, height;
} lk_raster;

lk_exit lk_raster_save(const lk_raster *picture, const char *path);

/* None of them is NaN. */
void lk_sort_floats(float *values, int64_t count);

#endif
