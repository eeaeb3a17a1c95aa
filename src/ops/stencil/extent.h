/* The plain facts of a stencil, which C and CUDA code share. */
#ifndef LK_OPS_STENCIL_EXTENT_H
#define LK_OPS_STENCIL_EXTENT_H

#include "core/util.h"

/* The output at (y, x) reads the rows from y - top and the columns from x - left. The centre need
 * not lie inside the window. */
typedef struct lk_extent {
    int height, width;
    int top, left;
} lk_extent;

/* Turned by half a turn about its centre. */
LK_INLINE lk_extent lk_flipped(lk_extent extent) {
    extent.top = extent.height - 1 - extent.top;
    extent.left = extent.width - 1 - extent.left;
    return extent;
}

/* At most `height` rows from row y on, and likewise columns. The centre stays where it is. */
LK_INLINE lk_extent lk_part_of(lk_extent extent, int y, int x, int height, int width) {
    extent.height = (int)lk_min(height, extent.height - y);
    extent.width = (int)lk_min(width, extent.width - x);
    extent.top -= y;
    extent.left -= x;
    return extent;
}

/* How far a window reads from a pixel along one axis, either way: borders turn one side into the
 * other. */
LK_INLINE int64_t lk_reach(int length, int centre) {
    return lk_max(centre, length - 1 - centre);
}

/* The size of the fewest parts of `length` that are nearly equal and at most `longest`. */
LK_INLINE int lk_equal_part(int length, int longest) {
    return (int)lk_divide_up(length, lk_divide_up(length, longest));
}

/* How a window's weights and the pixels under them make a result. */
typedef enum lk_rule {
    LK_SUM,        /* the sum of weight * pixel; a weight of zero is no tap */
    LK_MAX,        /* the greatest weight + pixel; a weight of NaN is no tap */
    LK_MAX_NUMBER, /* the same where pixels may be NaN: skips them, and is NaN if all are */
} lk_rule;

#endif
