/* Kernels fetch the rows that will be needed next from inside their loops, column for column. Main
 * memory then works while the core computes. */
#ifndef LK_OPS_STENCIL_PREFETCH_H
#define LK_OPS_STENCIL_PREFETCH_H

#include "core/util.h"

/* The address is an integer, as fetches may pass the end of the image. 0 fetches nothing. */
typedef struct lk_prefetch {
    intptr_t first;
    int64_t row_stride, pixel_stride;
} lk_prefetch;

/* `bytes` bytes from column x on, in each of `rows` rows. */
LK_ALWAYS_INLINE void lk_prefetch_at(const lk_prefetch *ahead, int64_t x, int rows, int64_t bytes) {
    if (!ahead->first)
        return;
    intptr_t address = ahead->first + x * ahead->pixel_stride;
    for (int row = 0; row < rows; row++, address += ahead->row_stride)
        for (int64_t at = 0; at < bytes; at += LK_LINE)
            __builtin_prefetch((const void *)(address + at), 0, 2);
}

#endif
