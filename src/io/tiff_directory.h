/* Writes a TIFF's header and directories, in the machine's byte order. */
#ifndef LK_IO_TIFF_DIRECTORY_H
#define LK_IO_TIFF_DIRECTORY_H

#include "io/file.h"

#define LK_MAX_TIFF_FIELDS 20

/* TIFF's numbers. An offset is a LONG8 in BigTIFF, else a LONG, and is given as an int64_t. */
typedef enum lk_field_type {
    LK_TIFF_BYTE = 1,
    LK_TIFF_ASCII,
    LK_TIFF_SHORT,
    LK_TIFF_LONG,
    LK_TIFF_RATIONAL,
    LK_TIFF_OFFSET = 16,
} lk_field_type;

typedef struct lk_field {
    uint16_t tag;
    lk_field_type type;
    int64_t count;
    const void *values; /* NULL for `count` times `number` */
    int64_t number;
} lk_field;

/* Its fields are in the order of their tags. */
typedef struct lk_directory {
    bool is_big;
    int count;
    lk_field fields[LK_MAX_TIFF_FIELDS];
} lk_directory;

/* With the values that follow it. Always even. */
int64_t lk_directory_bytes(const lk_directory *directory);

/* `at` is where the stream stands, and `next` is 0 for the last. */
bool lk_write_directory(lk_file *file, const lk_directory *directory, int64_t at, int64_t next);

/* The first directory follows it. */
#define LK_TIFF_HEADER_BYTES 16
bool lk_write_tiff_header(lk_file *file, bool is_big);

/* The simplest fraction that a float or a double stands for. */
void lk_as_rational(double number, uint32_t rational[2]);

#endif
