/* Matrices of numbers in plain text, such as kernels. */
#ifndef LK_IO_MATRIX_H
#define LK_IO_MATRIX_H

#include "io/file.h"

typedef struct lk_matrix {
    double *values; /* row after row; the caller frees them, even after a failure */
    int64_t rows, columns;
} lk_matrix;

/* A row a line, with cells split by semicolons, tabs, commas or spaces. Empty lines and
 * comments are skipped. */
bool lk_matrix_read(lk_matrix *matrix, lk_file *file);

/* The form typed on a command line, where semicolons end rows. An error is left in `source`. */
bool lk_matrix_parse(lk_matrix *matrix, const char *text, lk_file *source);

#endif
