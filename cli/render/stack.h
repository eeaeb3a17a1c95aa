/* A canvas as a file of float planes, calibrated as ImageJ does it. */
#ifndef LK_CLI_RENDER_STACK_H
#define LK_CLI_RENDER_STACK_H

#include "canvas.h"

/* Starts the canvas from the image of --add, which also gives its size. */
lk_exit lk_stack_load(lk_canvas *canvas);

/* `names` has one for each layer, or is NULL. */
lk_exit lk_stack_save(const lk_canvas *canvas, const char *const *names);

#endif
