/* What an image file holds: planes of one size and type, with their channels interleaved. */
#ifndef LK_IO_LAYOUT_H
#define LK_IO_LAYOUT_H

#include <lumik/lumik.h>

#include "io/file.h"

#define LK_MAX_PLANE_BYTES (INT64_C(16) << 30)
#define LK_MAX_FILE_RANK 32
#define LK_SHAPE_TEXT_SIZE (LK_MAX_FILE_RANK * 22)

/* The planes of each volume. Every `pitch`th of the file's is one. */
typedef struct lk_depth {
    int64_t planes, pitch;
} lk_depth;

/* Zero or empty where the file does not say. */
typedef struct lk_metadata {
    /* The shape of an N-dimensional array, which ends with the height and width. */
    int rank;
    int64_t shape[LK_MAX_FILE_RANK];
    /* The planes of a hyperstack, where channels change fastest and frames slowest. */
    int64_t channels, slices, frames;
    lk_depth depth; /* from descriptions other than ImageJ's */
    /* Pixels a unit, and TIFF's number for that unit. */
    double x_resolution, y_resolution;
    int resolution_unit;
    /* The `key=value` lines of an ImageJ description that stay true of a filtered image. */
    char imagej_lines[512];
    /* A name in UTF-8 for each of `channels`, borrowed from whoever writes the file. */
    const char *const *channel_names;
} lk_metadata;

typedef struct lk_layout {
    lumik_type type;
    int64_t planes, height, width, channels;
    bool rgb; /* the first three channels are red, green and blue */
    lk_metadata metadata;
} lk_layout;

/* Refuses an empty stack, and planes too large to hold. */
bool lk_layout_check(const lk_layout *layout, lk_file *file);

int64_t lk_plane_samples(const lk_layout *layout);
int64_t lk_plane_bytes(const lk_layout *layout);

/* Writes the shape as an array, such as "3, 512, 640", and returns its rank. That is the shape of
 * an array that was read, or else (planes, y, x, channels) less a lone plane or channel. */
int lk_layout_shape_text(const lk_layout *layout, char text[LK_SHAPE_TEXT_SIZE]);

#endif
