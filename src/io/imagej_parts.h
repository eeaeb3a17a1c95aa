/* The private tags in which ImageJ keeps labels, lookup tables, display ranges and overlays. One
 * holds a header and these parts, and the other the length of each. */
#ifndef LK_IO_IMAGEJ_PARTS_H
#define LK_IO_IMAGEJ_PARTS_H

#include "io/layout.h"

enum { LK_TAG_PART_LENGTHS = 50838, LK_TAG_PARTS = 50839 };

/* In the machine's byte order. The caller frees both arrays. */
typedef struct lk_imagej_parts {
    uint32_t *lengths, count;
    uint8_t *bytes;
    int64_t size;
} lk_imagej_parts;

/* A label for each plane where the channels have names, or else the parts of the extras, if any. */
bool lk_make_imagej_parts(const lk_layout *layout, lk_imagej_parts *parts, lk_file *file);

#endif
