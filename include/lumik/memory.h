/* Images that lumik allocates, on the host or the GPU, and copies between views. */
#ifndef LUMIK_MEMORY_H
#define LUMIK_MEMORY_H

#include "context.h"
#include "view.h"

/* Makes `*image` a new, compact, uninitialised image with the type and shape of `like`, whose
 * data, memory and strides are not read. The two may be the same view. */
LUMIK_API lumik_status lumik_allocate(lumik_context *context, const lumik_view *like,
                                      lumik_memory memory, lumik_view *image);

/* Frees an image from lumik_allocate() and clears its data pointer. Accepts one already cleared. */
LUMIK_API void lumik_free(lumik_view *image);

/* Copies between views of one shape, in any memory and of any types. An integer `out` is rounded
 * half up and saturated, and gets 0 for NaN. */
LUMIK_API lumik_status lumik_copy(lumik_context *context, const lumik_view *image,
                                  const lumik_view *out);

#endif
