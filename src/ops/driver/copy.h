/* Copies that may change the pixel type. */
#ifndef LK_OPS_DRIVER_COPY_H
#define LK_OPS_DRIVER_COPY_H

#include "core/context.h"
#include "core/view.h"

/* Copies a checked view of one or two axes, from any memory, into compact host scratch of f64. */
lumik_status lk_read_doubles(lumik_context *context, const char *name, const lumik_view *view,
                             double **values);

#endif
