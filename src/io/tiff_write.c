/* Writes a TIFF as ImageJ does: the first directory, then all the planes with nothing between them,
 * then the other directories. Only so does ImageJ read its own metadata, and any reader can map the
 * file. libtiff cannot write that order, nor a stack whose length is learnt at its end. */
#define _POSIX_C_SOURCE 200809L

#include <stdlib.h>
#include <string.h>

#include "io/calibration.h"
#include "io/formats.h"
#include "io/imagej.h"
#include "io/imagej_parts.h"
#include "io/ome.h"
#include "io/samples.h"
#include "io/system.h"
#include "io/tiff_directory.h"

#define PIXEL_ALIGNMENT 64

/* For the longer numbers in the description of a stack that was endless. */
#define SPARE_BYTES 128

/* clang-format off */
enum {
    WIDTH = 256, HEIGHT, BITS, COMPRESSION, PHOTOMETRIC = 262, DESCRIPTION = 270, STRIP_OFFSET = 273,
    SAMPLES = 277, ROWS_A_STRIP, STRIP_BYTES, X_RESOLUTION = 282, Y_RESOLUTION, PLANAR,
    RESOLUTION_UNIT = 296, PALETTE = 320, EXTRA_SAMPLES = 338, SAMPLE_FORMAT,
};
/* clang-format on */
enum { MIN_IS_WHITE, MIN_IS_BLACK, RGB, INDEXED };
enum { UNSPECIFIED, ALPHA = 2, CENTIMETRE = 3 };

typedef enum dialect { SHAPE, KEPT_SHAPE, IMAGEJ, OME } dialect;

typedef struct tiff_writer {
    dialect dialect;
    char *description;
    size_t description_length;
    lk_imagej_parts parts;
    uint32_t resolution[2][2];
    int resolution_unit;
    int64_t first_pixel;
} tiff_writer;

static bool is_in_imagej_order(const lk_metadata *axes) {
    return (axes->channels == 1 || lk_axis_pitch(axes, 'C') == 1) &&
           (axes->slices == 1 || lk_axis_pitch(axes, 'Z') == axes->channels);
}

static dialect choose_dialect(const char *path, const lk_layout *layout) {
    const lk_metadata *metadata = &layout->metadata;
    const lk_extras *extras = metadata->extras;
    if (metadata->is_ome || lk_has_extension(path, ".ome.tif") ||
        lk_has_extension(path, ".ome.tiff"))
        return OME;
    if (extras && extras->shape_description && extras->planes == layout->planes)
        return KEPT_SHAPE;
    if (!metadata->slices)
        return SHAPE;
    return !lk_has_axes(layout) || is_in_imagej_order(metadata) ? IMAGEJ : OME;
}

static bool describe(lk_writer *writer, const lk_layout *layout) {
    tiff_writer *state = writer->state;
    free(state->description);
    state->description = NULL;
    FILE *text = open_memstream(&state->description, &state->description_length);
    char shape[LK_SHAPE_TEXT_SIZE];
    lk_layout_shape_text(layout, shape);
    if (text && state->dialect == OME)
        lk_ome_describe(layout, text);
    else if (text && state->dialect == IMAGEJ)
        lk_imagej_describe(layout, text);
    else if (text && state->dialect == KEPT_SHAPE)
        fputs(layout->metadata.extras->shape_description, text);
    else if (text)
        fprintf(text, "{\"shape\": [%s]}", shape);
    return (text && !fclose(text)) || LK_FILE_FAIL(&writer->file, "out of memory");
}

/* Without ImageJ's description only the tags can name the unit, so it must be one of TIFF's. */
static void choose_resolution(tiff_writer *state, const lk_metadata *metadata) {
    const lk_calibration own = lk_calibration_of(metadata);
    const lk_known_unit *unit = state->dialect == IMAGEJ || !strstr(metadata->imagej_lines, "unit=")
                                    ? NULL
                                    : lk_length_unit(own.unit);
    const double x = unit ? 0.01 / unit->size / own.size[LK_X] : metadata->x_resolution,
                 y = unit ? 0.01 / unit->size / own.size[LK_Y] : metadata->y_resolution;
    if (!(x > 0 && x <= UINT32_MAX && y > 0 && y <= UINT32_MAX))
        return;
    lk_as_rational(x, state->resolution[0]);
    lk_as_rational(y, state->resolution[1]);
    state->resolution_unit = unit ? CENTIMETRE : metadata->resolution_unit;
}

static lk_directory directory_of(const lk_writer *writer, int64_t plane, bool is_big) {
    const tiff_writer *state = writer->state;
    const lk_layout *layout = &writer->layout;
    const lk_extras *extras = layout->metadata.extras;
    const lk_sample sample = lk_sample_of_type(layout->type);
    const bool is_indexed = extras && extras->has_palette && layout->type == LUMIK_U8;
    const int photometric = layout->rgb                      ? RGB
                            : is_indexed                     ? INDEXED
                            : extras && extras->min_is_white ? MIN_IS_WHITE
                                                             : MIN_IS_BLACK;
    const int64_t bytes = lk_plane_bytes(layout), others = layout->channels - (layout->rgb ? 3 : 1);
    const int64_t resolutions = state->resolution[0][0] != 0;
    const lk_field fields[LK_MAX_TIFF_FIELDS] = {
        {WIDTH, LK_TIFF_LONG, 1, NULL, layout->width},
        {HEIGHT, LK_TIFF_LONG, 1, NULL, layout->height},
        {BITS, LK_TIFF_SHORT, layout->channels, NULL, sample.bits},
        {COMPRESSION, LK_TIFF_SHORT, 1, NULL, 1},
        {PHOTOMETRIC, LK_TIFF_SHORT, 1, NULL, photometric},
        {DESCRIPTION, LK_TIFF_ASCII, plane ? 0 : (int64_t)state->description_length + 1,
         state->description, 0},
        {STRIP_OFFSET, LK_TIFF_OFFSET, 1, NULL, state->first_pixel + plane * bytes},
        {SAMPLES, LK_TIFF_SHORT, 1, NULL, layout->channels},
        {ROWS_A_STRIP, LK_TIFF_LONG, 1, NULL, layout->height},
        {STRIP_BYTES, LK_TIFF_OFFSET, 1, NULL, bytes},
        {X_RESOLUTION, LK_TIFF_RATIONAL, resolutions, state->resolution[0], 0},
        {Y_RESOLUTION, LK_TIFF_RATIONAL, resolutions, state->resolution[1], 0},
        {PLANAR, LK_TIFF_SHORT, layout->channels > 1, NULL, 1},
        {RESOLUTION_UNIT, LK_TIFF_SHORT, state->resolution_unit != 0, NULL, state->resolution_unit},
        {PALETTE, LK_TIFF_SHORT, is_indexed ? 3 * 256 : 0, is_indexed ? extras->palette : NULL, 0},
        {EXTRA_SAMPLES, LK_TIFF_SHORT, others, NULL,
         layout->rgb && others == 1 ? ALPHA : UNSPECIFIED},
        {SAMPLE_FORMAT, LK_TIFF_SHORT, sample.number == LK_UNSIGNED ? 0 : layout->channels, NULL,
         sample.number == LK_FLOAT ? 3 : 2},
        {LK_TAG_PART_LENGTHS, LK_TIFF_LONG, plane ? 0 : state->parts.count, state->parts.lengths,
         0},
        {LK_TAG_PARTS, LK_TIFF_BYTE, plane ? 0 : state->parts.size, state->parts.bytes, 0},
    };
    lk_directory directory = {.is_big = is_big};
    for (int i = 0; i < LK_MAX_TIFF_FIELDS; i++)
        if (fields[i].count)
            directory.fields[directory.count++] = fields[i];
    return directory;
}

static bool open_writer(lk_writer *writer) {
    tiff_writer *state = writer->state;
    lk_layout layout = writer->layout;
    layout.planes = lk_max(layout.planes, 1);
    state->dialect = choose_dialect(writer->file.path, &layout);
    choose_resolution(state, &layout.metadata);
    if (!describe(writer, &layout) ||
        (state->dialect == IMAGEJ && !lk_make_imagej_parts(&layout, &state->parts, &writer->file)))
        return false;
    const lk_directory largest = directory_of(writer, 0, true);
    state->first_pixel = lk_round_up(
        LK_TIFF_HEADER_BYTES + lk_directory_bytes(&largest) + SPARE_BYTES, PIXEL_ALIGNMENT);
    return lk_file_seek(&writer->file, state->first_pixel, SEEK_SET);
}

static bool finish(lk_writer *writer) {
    const tiff_writer *state = writer->state;
    const lk_layout *layout = &writer->layout;
    lk_file *file = &writer->file;
    const int64_t last_pixel = state->first_pixel + layout->planes * lk_plane_bytes(layout);
    const int64_t second = lk_round_up(last_pixel, 2);
    lk_directory directory = directory_of(writer, 1, false);
    const bool fits = second + (layout->planes - 1) * lk_directory_bytes(&directory) <= UINT32_MAX;
    /* ImageJ reads no BigTIFF. Past 4 GB it leaves out the other directories. */
    const bool is_big = !fits && (state->dialect != IMAGEJ ||
                                  state->first_pixel + lk_plane_bytes(layout) > UINT32_MAX);
    const int64_t pages = fits || is_big ? layout->planes : 1;

    bool done =
        describe(writer, layout) && (pages == 1 || lk_file_write(file, "", second - last_pixel));
    for (int64_t page = 1, at = second, next; done && page < pages; page++, at = next) {
        directory = directory_of(writer, page, is_big);
        next = page + 1 < pages ? at + lk_directory_bytes(&directory) : 0;
        done = lk_write_directory(file, &directory, at, next);
    }
    directory = directory_of(writer, 0, is_big);
    return done && lk_file_seek(file, 0, SEEK_SET) && lk_write_tiff_header(file, is_big) &&
           lk_write_directory(file, &directory, LK_TIFF_HEADER_BYTES, pages > 1 ? second : 0);
}

static void close_writer(lk_writer *writer) {
    tiff_writer *state = writer->state;
    free(state->description);
    free(state->parts.lengths);
    free(state->parts.bytes);
}

const lk_encoder lk_tiff_encoder = {sizeof(tiff_writer), open_writer, lk_write_bare_plane, finish,
                                    close_writer};
