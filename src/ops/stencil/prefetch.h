/* Kernels fetch the rows that will be needed next from inside their loops, column for column. Main
 * memory then works while the core computes. */
#ifndef LK_OPS_STENCIL_PREFETCH_H
#define LK_OPS_STENCIL_PREFETCH_H

#include "core/util.h"

/* The address is an integer, as fetches may pass the end of the image. All zero fetches nothing. */
typedef struct lk_prefetch {
    intptr_t first;
    int64_t row_stride, pixel_stride;
    bool near; /* into the first-level cache, not just the second */
} lk_prefetch;

LK_ALWAYS_INLINE void lk_prefetch_bytes(intptr_t address, int64_t bytes, bool near) {
    if (near) {
        for (int64_t at = 0; at < bytes; at += LK_LINE)
            __builtin_prefetch((const void *)(address + at), 0, 3);
    } else {
        for (int64_t at = 0; at < bytes; at += LK_LINE)
            __builtin_prefetch((const void *)(address + at), 0, 2);
    }
}

/* The same rows from column x on. */
LK_ALWAYS_INLINE lk_prefetch lk_prefetch_from(lk_prefetch rows, int64_t x) {
    rows.first += x * rows.pixel_stride;
    return rows;
}

/* Fetches the start of the first row, and moves on to the next. */
LK_ALWAYS_INLINE void lk_prefetch_row(lk_prefetch *rows, int64_t bytes) {
    if (rows->first)
        lk_prefetch_bytes(rows->first, bytes, rows->near);
    rows->first += rows->row_stride;
}

#endif
