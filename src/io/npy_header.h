/* The start of NumPy's .npy: a signature, a version, the length of a Python dict, and that dict. */
#ifndef LK_IO_NPY_HEADER_H
#define LK_IO_NPY_HEADER_H

#include "io/layout.h"
#include "io/samples.h"

#define LK_MAX_NPY_HEADER_BYTES 10000 /* as NumPy */

/* It points into itself, so it must not move. */
typedef struct lk_npy_header {
    char text[LK_MAX_NPY_HEADER_BYTES + 1];
    const char *descr; /* starts with a dtype in quotes, or with a list of fields */
    bool column_major;
    int rank;
    int64_t shape[LK_MAX_FILE_RANK];
} lk_npy_header;

typedef struct lk_npy_dtype {
    lk_sample sample;
    bool swapped;
} lk_npy_dtype;

/* Leaves the file at the first sample. */
bool lk_npy_read_header(lk_file *file, lk_npy_header *header);

/* From text such as '<u2', with its quote. False unless that is an integer or a real float. */
bool lk_npy_parse_dtype(const char *text, lk_npy_dtype *dtype);

#endif
