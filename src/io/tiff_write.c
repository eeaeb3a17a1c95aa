/* Writes each plane as a page of one uncompressed strip. */
#include <stdlib.h>

#include "io/formats.h"
#include "io/imagej.h"
#include "io/samples.h"
#include "io/tiff_labels.h"

#define MAX_DESCRIPTION_BYTES 1024
#define MAX_DIRECTORY_BYTES 256
#define DIRECTORY_BYTES_A_CHANNEL 6

static bool open_writer(lk_writer *writer) {
    const lk_layout *layout = &writer->layout;
    const int64_t page_bytes = lk_plane_bytes(layout) + MAX_DIRECTORY_BYTES +
                               layout->channels * DIRECTORY_BYTES_A_CHANNEL +
                               (layout->metadata.channel_names ? 3 * LK_MAX_LABEL_BYTES : 0);
    const bool big = layout->planes > (UINT32_MAX - 2 * MAX_DESCRIPTION_BYTES) / page_bytes;
    return lk_tiff_open(writer->state, &writer->file, big ? "w8" : "w");
}

/* ImageJ's description where the input had one, else the shape as tifffile records it. */
static bool set_description(TIFF *tiff, const lk_layout *layout) {
    char description[MAX_DESCRIPTION_BYTES], shape[LK_SHAPE_TEXT_SIZE];
    if (!lk_imagej_describe(layout, description, sizeof description)) {
        lk_layout_shape_text(layout, shape);
        snprintf(description, sizeof description, "{\"shape\": [%s]}", shape);
    }
    return TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
}

static bool set_layout(TIFF *tiff, const lk_layout *layout) {
    const lk_sample sample = lk_sample_of_type(layout->type);
    const int format = sample.number == LK_FLOAT    ? SAMPLEFORMAT_IEEEFP
                       : sample.number == LK_SIGNED ? SAMPLEFORMAT_INT
                                                    : SAMPLEFORMAT_UINT;
    return TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)layout->width) &&
           TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)layout->height) &&
           TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, (uint32_t)layout->height) &&
           TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, (int)layout->channels) &&
           TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, sample.bits) &&
           TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, format) &&
           TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
           TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                        layout->rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK) &&
           /* Without this tag, ImageJ takes a file with its description for one of its own, whose
            * planes have no directories between them. */
           TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
}

static bool set_extra_channels(lk_tiff *handle, const lk_layout *layout) {
    const int64_t count = layout->channels - (layout->rgb ? 3 : 1);
    if (count == 0)
        return true;
    uint16_t *meanings = lk_file_allocate(handle->file, count * (int64_t)sizeof *meanings);
    if (!meanings)
        return false;
    meanings[0] = layout->rgb && count == 1 ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
    const bool done = TIFFSetField(handle->tiff, TIFFTAG_EXTRASAMPLES, (int)count, meanings);
    free(meanings);
    return done;
}

static bool set_resolution(TIFF *tiff, const lk_metadata *metadata) {
    if (!(metadata->x_resolution > 0 && metadata->y_resolution > 0))
        return true;
    return TIFFSetField(tiff, TIFFTAG_XRESOLUTION, metadata->x_resolution) &&
           TIFFSetField(tiff, TIFFTAG_YRESOLUTION, metadata->y_resolution) &&
           (!metadata->resolution_unit ||
            TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, metadata->resolution_unit));
}

/* Where all the planes of an ImageJ stack would fit before its second directory, tifffile takes
 * them to lie there. Two always would, in libtiff's usual order of pixels before directory. */
static bool put_directory_first(TIFF *tiff) {
    return TIFFCheckpointDirectory(tiff);
}

static bool write_plane(lk_writer *writer, const void *pixels) {
    lk_tiff *handle = writer->state;
    TIFF *tiff = handle->tiff;
    const lk_layout *layout = &writer->layout;
    const tmsize_t bytes = lk_plane_bytes(layout);
    const bool written = set_layout(tiff, layout) && set_extra_channels(handle, layout) &&
                         set_resolution(tiff, &layout->metadata) &&
                         (writer->planes_done > 0 ||
                          (set_description(tiff, layout) && lk_tiff_set_labels(handle, layout))) &&
                         (writer->planes_done > 1 || put_directory_first(tiff)) &&
                         TIFFWriteRawStrip(tiff, 0, (void *)pixels, bytes) == bytes &&
                         TIFFWriteDirectory(tiff);
    return lk_tiff_check(handle, written);
}

static void close_writer(lk_writer *writer) {
    lk_tiff_close(writer->state);
}

const lk_encoder lk_tiff_encoder = {sizeof(lk_tiff), open_writer, write_plane, close_writer};
