/* Rows of host pixels of any type, stride and alignment. */
#ifndef LK_OPS_PIXELS_ROWS_H
#define LK_OPS_PIXELS_ROWS_H

#include "ops/pixels/convert.h"

/* Pixels that pass through a buffer on the stack at a time. */
#define LK_CHUNK 512

typedef struct lk_row {
    char *data;
    lumik_type type;
    int64_t stride;
} lk_row;

static inline lk_row lk_packed_row(void *data, lumik_type type) {
    return (lk_row){data, type, lk_size_of(type)};
}

/* Whether the row is a plain C array. */
static inline bool lk_is_packed(lk_row row) {
    return row.stride == lk_size_of(row.type) && !((intptr_t)row.data & (row.stride - 1));
}

static inline lk_row lk_row_from(lk_row row, int64_t x) {
    row.data += x * row.stride;
    return row;
}

/* Runs an lk_import whose results take `size` bytes each. */
void lk_import_row(lk_import import, uint64_t flip, char *to, int64_t size, lk_row from,
                   int64_t count);

void lk_convert_row(const lk_converters *converters, lk_row to, lk_row from, int64_t count);

/* a - b, rounded and saturated only as it is stored. */
void lk_subtract_rows(const lk_converters *converters, lk_row to, lk_row a, lk_row b,
                      int64_t count);

#endif
