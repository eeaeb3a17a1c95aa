/* The images that pieces are drawn into. */
#ifndef LK_CLI_RENDER_CANVAS_H
#define LK_CLI_RENDER_CANVAS_H

#include "grid.h"

/* For colour by z, the second layer is the first with each point weighted by its z. */
enum { LK_WEIGHT_LAYER, LK_Z_LAYER };

typedef struct lk_canvas {
    const lk_request *request;
    const lk_plan *plan;
    lk_grid grid;
    float *layers[LK_MAX_CHANNELS]; /* each (z, y, x); one a channel, where they are split */
    bool drawn_on[LK_MAX_CHANNELS];
    int layer_count;
    lk_piece *scratch;
    int64_t drawn, outside, skipped;
} lk_canvas;

/* Adds layers of zeros until there are `count`. */
lk_exit lk_canvas_grow(lk_canvas *canvas, int count);

/* May change the piece. */
lk_exit lk_canvas_draw(lk_canvas *canvas, lumik_context *context, lk_piece *piece,
                       int channel_count);

/* For an axis with no column of sigmas. */
double lk_constant_sigma(const lk_canvas *canvas, int axis);

void lk_canvas_free(lk_canvas *canvas);

#endif
