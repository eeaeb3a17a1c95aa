/* Which planes of a file make up a volume. */
#ifndef LK_IO_DEPTH_H
#define LK_IO_DEPTH_H

#include "io/layout.h"

/* A file that says nothing of its axes is one volume. Refuses planes that are all channels or time
 * points, and volumes that are not whole. */
bool lk_find_volumes(const lk_layout *layout, lk_file *file, lk_depth *depth);

#endif
