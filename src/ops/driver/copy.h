/* Copies that may change the pixel type. */
#ifndef LK_OPS_DRIVER_COPY_H
#define LK_OPS_DRIVER_COPY_H

#include "core/view.h"
#include "ops/driver/tiles.h"

/* A checked view of one or two axes in host memory: itself, or a copy if it is on the GPU. */
lumik_status lk_host_plane(lumik_context *context, const char *name, const lumik_view *view,
                           lk_plane *plane);

/* The one row of such a view, as doubles. */
lumik_status lk_read_numbers(lumik_context *context, const char *name, const lumik_view *view,
                             double *numbers);

#endif
