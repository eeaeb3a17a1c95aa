/* The scale bar and the key to the colours, drawn over the bottom of a picture. Each is left out
 * where the picture is too small for it. */
#ifndef LK_CLI_RENDER_LEGEND_H
#define LK_CLI_RENDER_LEGEND_H

#include "raster.h"
#include "scale.h"

/* At the right. `pixel` and `length` are in the scale's unit; a length of 0 asks for a round one.
 */
lk_exit lk_draw_scale_bar(const lk_raster *picture, const lk_scale *scale, double pixel,
                          double length);

/* At the left. */
void lk_draw_colour_key(const lk_raster *picture, const lk_scale *scale, const lk_colour *palette,
                        const double range[2]);

#endif
