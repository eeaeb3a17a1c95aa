/* The JSON in which tifffile describes an array, such as {"shape": [4, 5, 9, 11], "axes": "TZYX"}.
 */
#ifndef LK_IO_SHAPED_H
#define LK_IO_SHAPED_H

#include "io/layout.h"

/* Fills in the axes of a layout that has all the rest. Returns the number of planes that the
 * description has, or 0 where it is not tifffile's. */
int64_t lk_shaped_parse(const char *description, lk_layout *layout);

#endif
