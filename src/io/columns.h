/* Planes from an array in column-major order, where each is spread over all of the file. */
#ifndef LK_IO_COLUMNS_H
#define LK_IO_COLUMNS_H

#include "io/layout.h"

/* It starts as zeros. */
typedef struct lk_columns {
    lk_file sorted; /* a temporary file with the planes apart, each still column by column */
    char *plane;
} lk_columns;

/* The first call reads all the samples, of `size` bytes each, from where the file stands. Planes
 * count in the file's order. */
bool lk_columns_read(lk_columns *columns, lk_file *file, const lk_layout *layout, int64_t size,
                     int64_t plane, char *pixels);
void lk_columns_close(lk_columns *columns);

#endif
