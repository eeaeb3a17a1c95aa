/* Fetches rows that will soon be needed, a few cache lines at a time, from inside a kernel's loop.
 * Main memory then works while the core computes. */
#ifndef LK_OPS_STENCIL_PREFETCH_H
#define LK_OPS_STENCIL_PREFETCH_H

#include "core/util.h"

/* Addresses are integers, as the last fetch of a row may pass its end. All zero fetches nothing. */
typedef struct lk_prefetch {
    intptr_t next, row_end;
    int64_t row_bytes, row_stride;
    int rows;  /* still to start */
    int lines; /* at a time */
} lk_prefetch;

/* Paces the fetches so that they last for `calls` calls. */
static inline void lk_spread_prefetch(lk_prefetch *prefetch, int64_t calls) {
    const int64_t calls_per_row = lk_max(1, calls / lk_max(1, prefetch->rows));
    prefetch->lines = (int)lk_divide_up(prefetch->row_bytes, LK_LINE * calls_per_row);
}

LK_ALWAYS_INLINE void lk_prefetch_some(lk_prefetch *prefetch) {
    if (prefetch->next >= prefetch->row_end) {
        if (!prefetch->rows)
            return;
        prefetch->rows--;
        prefetch->row_end += prefetch->row_stride;
        prefetch->next = prefetch->row_end - prefetch->row_bytes;
    }
    intptr_t next = prefetch->next;
    for (int i = 0; i < prefetch->lines; i++, next += LK_LINE)
        __builtin_prefetch((const void *)next, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
    prefetch->next = next;
}

#endif
