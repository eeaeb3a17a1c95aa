/* A canvas as a PNG to look at. */
#ifndef LK_CLI_RENDER_PICTURE_H
#define LK_CLI_RENDER_PICTURE_H

#include "canvas.h"
#include "colours.h"

/* What the shades and colours stand for. */
typedef struct lk_picture_report {
    double white[LK_CHANNEL_COLOURS]; /* of each channel */
    double z_range[2];
} lk_picture_report;

lk_exit lk_picture_save(const lk_canvas *canvas, lk_picture_report *report);

#endif
