/* libtiff reading an lk_file, with nothing printed. */
#ifndef LK_IO_TIFF_HANDLE_H
#define LK_IO_TIFF_HANDLE_H

#include <tiffio.h>

#include "io/file.h"

typedef struct lk_tiff {
    TIFF *tiff;
    lk_file *file;
    char complaint[200]; /* libtiff's latest error, which it may have got over */
} lk_tiff;

/* The handle must not move until it is closed. */
bool lk_tiff_open(lk_tiff *handle, lk_file *file);
void lk_tiff_close(lk_tiff *handle);

/* Passes on the result of a libtiff call, and gives the file an error if it failed. Also fails
 * after a short read that libtiff went on from, as it does for a tag that is cut off. */
bool lk_tiff_check(lk_tiff *handle, bool succeeded);

#endif
