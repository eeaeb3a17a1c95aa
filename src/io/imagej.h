/* The `key=value` lines in which ImageJ describes a TIFF. */
#ifndef LK_IO_IMAGEJ_H
#define LK_IO_IMAGEJ_H

#include "io/layout.h"

typedef struct lk_imagej {
    int64_t images;     /* 0 where the description is not ImageJ's */
    bool biased_signed; /* 16-bit samples stand for their value minus 32768 */
} lk_imagej;

/* Also fills in the hyperstack axes and the lines. */
lk_imagej lk_imagej_parse(const char *description, lk_metadata *metadata, lk_extras *extras);

/* Adds the lines that set these keys, a list that ends with NULL, to `imagej_lines`. */
void lk_imagej_keep_lines(const char *description, const char *const *keys, lk_metadata *metadata);

/* The number that a description, or `imagej_lines`, gives a key; or NaN. */
double lk_imagej_number(const char *description, const char *key);

/* The same as text, cut to fit. False where it is absent or empty. */
bool lk_imagej_text(const char *description, const char *key, char *text, size_t size);

LK_FORMAT(2) void lk_imagej_add_line(lk_metadata *metadata, const char *format, ...);

void lk_imagej_describe(const lk_layout *layout, FILE *description);

#endif
