/* Copies that may change the pixel type. */
#ifndef LK_OPS_DRIVER_COPY_H
#define LK_OPS_DRIVER_COPY_H

#include "core/view.h"
#include "ops/driver/tiles.h"

/* Replaces a stack on the GPU by a copy in host scratch. */
lumik_status lk_host_stack(lumik_context *context, const char *name, lk_stack *stack);

/* The same for a checked view of one or two axes. */
lumik_status lk_host_plane(lumik_context *context, const char *name, const lumik_view *view,
                           lk_plane *plane);

/* The one row of such a view, as doubles. */
lumik_status lk_read_numbers(lumik_context *context, const char *name, const lumik_view *view,
                             double *numbers);

#endif
