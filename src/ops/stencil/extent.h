/* The plain facts of a stencil, which C and CUDA code share. */
#ifndef LK_OPS_STENCIL_EXTENT_H
#define LK_OPS_STENCIL_EXTENT_H

/* The output at (y, x) reads the rows from y - top and the columns from x - left. The centre need
 * not lie inside the window. */
typedef struct lk_extent {
    int height, width;
    int top, left;
} lk_extent;

/* How a window's weights and the pixels under them make a result. */
typedef enum lk_rule {
    LK_SUM,        /* the sum of weight * pixel; a weight of zero is no tap */
    LK_MAX,        /* the greatest weight + pixel; a weight of NaN is no tap */
    LK_MAX_NUMBER, /* the same where pixels may be NaN: skips them, and is NaN if all are */
} lk_rule;

#endif
