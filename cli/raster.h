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

typedef struct lk_colouring {
    lk_colour_map map;
    double low, high;
} lk_colouring;

/* Sets `low` and `high` so that they span 99% of the values, or all where those are one value. */
lk_exit lk_choose_contrast(const float *values, int64_t pixels, lk_colouring *colours);

/* An image of the picture's height, from column `left` on. NaN is left out. */
void lk_raster_paint(const lk_raster *picture, int64_t left, const float *values, int64_t width,
                     const lk_colouring *colours);

/* Whether the file could be made, so that a long run does not fail at its end. */
lk_exit lk_raster_check(const char *path);

lk_exit lk_raster_save(const lk_raster *picture, const char *path);

/* None of them is NaN. */
void lk_sort_floats(float *values, int64_t count);

#endif
