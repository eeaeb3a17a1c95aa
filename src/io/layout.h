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

/* The planes of a pipe, until it ends. */
#define LK_ENDLESS (-1)

/* What a TIFF holds that lumik only passes on. */
typedef struct lk_extras {
    /* Of that file. What describes its values is passed on only with the type, and what describes
     * its planes only with their number. */
    lumik_type type;
    int64_t planes;

    bool min_is_white, has_palette;
    uint16_t palette[3][256];
    char *shape_description; /* tifffile's */
    char *ome_channels;      /* the attributes of each, a line apiece */
    int64_t ome_images;
    char imagej_value_lines[512]; /* the display range, and the calibration of values */
    /* ImageJ's labels, lookup tables and overlays, as they were stored. */
    uint32_t *part_lengths, part_count;
    uint8_t *parts;
    bool parts_are_swapped;
} lk_extras;

/* Zero or empty where the file does not say. */
typedef struct lk_metadata {
    /* The shape of an N-dimensional array, which ends with the height and width. */
    int rank;
    int64_t shape[LK_MAX_FILE_RANK];
    /* The planes of a hyperstack, and its letters from the fastest axis on if those are not CZT. */
    int64_t channels, slices, frames;
    char order[4];
    lk_depth depth; /* from descriptions other than ImageJ's, even where they do not fit the file */
    bool is_ome;
    /* Pixels a unit, and TIFF's number for that unit. */
    double x_resolution, y_resolution;
    int resolution_unit;
    /* Geometry and time, as `key=value` lines of ImageJ's, whichever description they came from. */
    char imagej_lines[512];
    /* A name in UTF-8 for each of `channels`, borrowed from whoever writes the file. */
    const char *const *channel_names;
    const lk_extras *extras; /* borrowed from the reader */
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

/* Whether the hyperstack's axes account for the planes. */
bool lk_has_axes(const lk_layout *layout);

/* Those letters, from the fastest axis on. */
const char *lk_axis_letters(const lk_metadata *metadata);
int64_t lk_axis_length(const lk_metadata *metadata, char letter);

/* In planes. */
int64_t lk_axis_pitch(const lk_metadata *metadata, char letter);

/* Writes the shape as an array, such as "3, 512, 640", and returns its rank. That is the shape of
 * an array that was read, or else (planes, y, x, channels) less a lone plane or channel. */
int lk_layout_shape_text(const lk_layout *layout, char text[LK_SHAPE_TEXT_SIZE]);

#endif
