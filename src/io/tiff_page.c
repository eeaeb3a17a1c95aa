#include "io/tiff_page.h"

#include <stdlib.h>
#include <string.h>

#include "core/util.h"
#include "io/layout.h"

/* Zstandard, the best of TIFF's codecs on a blank page, reaches about half of this. */
#define BEST_TIFF_RATIO 65536

/* A strip or a tile. `rows` and `columns` leave out what lies past the page's edge. */
typedef struct chunk {
    int64_t top, left, rows, columns;
    int64_t first_channel, channels;
} chunk;

/* The size that all the chunks of a page are stored at. */
typedef struct chunk_grid {
    int64_t rows, columns, row_bytes;
} chunk_grid;

static uint16_t short_tag(TIFF *tiff, uint32_t tag, uint16_t value) {
    TIFFGetField(tiff, tag, &value);
    return value;
}

static uint32_t long_tag(TIFF *tiff, uint32_t tag, uint32_t value) {
    TIFFGetField(tiff, tag, &value);
    return value;
}

static lk_number number_of_format(uint16_t sample_format) {
    switch (sample_format) {
    case SAMPLEFORMAT_UINT:
    case SAMPLEFORMAT_VOID:
        return LK_UNSIGNED;
    case SAMPLEFORMAT_INT:
        return LK_SIGNED;
    case SAMPLEFORMAT_IEEEFP:
        return LK_FLOAT;
    default:
        return 0;
    }
}

lk_tiff_page lk_tiff_page_describe(TIFF *tiff) {
    const int channels = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    return (lk_tiff_page){
        .height = long_tag(tiff, TIFFTAG_IMAGELENGTH, 0),
        .width = long_tag(tiff, TIFFTAG_IMAGEWIDTH, 0),
        .channels = channels,
        .sample.number = number_of_format(short_tag(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)),
        .sample.bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE, 1),
        .compression = short_tag(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE),
        .photometric = short_tag(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
        .planar = channels > 1 && short_tag(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE,
        .reduced = long_tag(tiff, TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE,
    };
}

static chunk_grid grid_of(TIFF *tiff, const lk_tiff_page *page) {
    chunk_grid grid = {.rows = page->height, .columns = page->width};
    if (TIFFIsTiled(tiff)) {
        grid.rows = long_tag(tiff, TIFFTAG_TILELENGTH, 0);
        grid.columns = long_tag(tiff, TIFFTAG_TILEWIDTH, 0);
    } else if (long_tag(tiff, TIFFTAG_ROWSPERSTRIP, UINT32_MAX) < page->height) {
        grid.rows = long_tag(tiff, TIFFTAG_ROWSPERSTRIP, 0);
    }
    const int64_t channels = page->planar ? 1 : page->channels;
    grid.row_bytes = (grid.columns * channels * page->sample.bits + 7) / 8;
    return grid;
}

static bool check_size(lk_tiff *handle, const lk_tiff_page *page) {
    const chunk_grid grid = grid_of(handle->tiff, page);
    const double chunk_bytes = (double)grid.rows * (double)grid.row_bytes;
    const double page_bytes =
        (double)page->height * (double)page->width * (double)page->channels * page->sample.bits / 8;
    const double ratio = page->compression == COMPRESSION_NONE ? 1 : BEST_TIFF_RATIO;
    if (!lk_file_could_hold(handle->file, page_bytes, ratio) ||
        !lk_file_could_hold(handle->file, chunk_bytes, ratio))
        return false;
    if (chunk_bytes == 0 || chunk_bytes > (double)LK_MAX_PLANE_BYTES)
        return LK_FILE_FAIL(handle->file, "strips or tiles of %lldx%lld pixels are not supported",
                            (long long)grid.columns, (long long)grid.rows);
    return true;
}

bool lk_tiff_page_check(lk_tiff *handle, const lk_tiff_page *page) {
    lk_file *file = handle->file;
    const lk_number number = page->sample.number;
    if (!number)
        return LK_FILE_FAIL(file, "complex samples are not supported");
    if (!lk_sample_type(page->sample))
        return LK_FILE_FAIL(file, "%d-bit %s samples are not supported", page->sample.bits,
                            number == LK_FLOAT    ? "float"
                            : number == LK_SIGNED ? "signed"
                                                  : "unsigned");
    if (!TIFFIsCODECConfigured(page->compression)) {
        const TIFFCodec *codec = TIFFFindCODEC(page->compression);
        return LK_FILE_FAIL(file, "this libtiff cannot decode compression %d (%s)",
                            page->compression, codec ? codec->name : "unknown to it");
    }
    if (page->photometric == PHOTOMETRIC_YCBCR &&
        (page->compression != COMPRESSION_JPEG || page->planar))
        return LK_FILE_FAIL(file, "YCbCr colour is supported only as interleaved JPEG");
    if (page->photometric == PHOTOMETRIC_LOGL || page->photometric == PHOTOMETRIC_LOGLUV)
        return LK_FILE_FAIL(file, "LogLuv colour is not supported");
    if (long_tag(handle->tiff, TIFFTAG_IMAGEDEPTH, 1) > 1)
        return LK_FILE_FAIL(file, "volumes within one page (ImageDepth) are not supported");
    return check_size(handle, page);
}

static bool decode_chunk(lk_tiff *handle, const chunk *part, int64_t bytes, void *stored) {
    TIFF *tiff = handle->tiff;
    const uint32_t left = (uint32_t)part->left, top = (uint32_t)part->top;
    const uint16_t channel = (uint16_t)part->first_channel;
    const uint32_t index = TIFFIsTiled(tiff) ? TIFFComputeTile(tiff, left, top, 0, channel)
                                             : TIFFComputeStrip(tiff, top, channel);
    /* Without compression, libtiff would take whatever lies there for the missing pixels. */
    const bool compressed = short_tag(tiff, TIFFTAG_COMPRESSION, 0) != COMPRESSION_NONE;
    if (!TIFFGetStrileOffset(tiff, index) ||
        TIFFGetStrileByteCount(tiff, index) < (uint64_t)(compressed ? 1 : bytes))
        return LK_FILE_FAIL(handle->file, "the file is unfinished: a strip or tile lacks data");
    const tmsize_t decoded = TIFFIsTiled(tiff) ? TIFFReadEncodedTile(tiff, index, stored, bytes)
                                               : TIFFReadEncodedStrip(tiff, index, stored, bytes);
    return lk_tiff_check(handle, decoded == bytes);
}

/* Unpacks a decoded chunk into its place. `row` has room for one of its rows as pixels. */
static bool place_chunk(lk_file *file, const lk_tiff_page *page, const chunk *part,
                        const char *stored, int64_t stored_row_bytes, char *row, char *pixels) {
    const int64_t size = lumik_type_size(lk_sample_type(page->sample));
    const int64_t pixel_bytes = page->channels * size;
    for (int64_t y = 0; y < part->rows; y++) {
        char *target = pixels + ((part->top + y) * page->width + part->left) * pixel_bytes +
                       part->first_channel * size;
        if (!lk_unpack_samples(file, page->sample, stored + y * stored_row_bytes,
                               part->columns * part->channels, page->planar ? row : target))
            return false;
        for (int64_t x = 0; page->planar && x < part->columns; x++)
            memcpy(target + x * pixel_bytes, row + x * size, (size_t)size);
    }
    return true;
}

/* Without `stored`, chunks are decoded straight into the pixels. */
static bool read_chunks(lk_tiff *handle, const lk_tiff_page *page, chunk_grid grid, char *stored,
                        char *row, char *pixels) {
    chunk part = {.channels = page->planar ? 1 : page->channels};
    for (; part.first_channel < page->channels; part.first_channel += part.channels)
        for (part.top = 0; part.top < page->height; part.top += grid.rows)
            for (part.left = 0; part.left < page->width; part.left += grid.columns) {
                part.rows = lk_min(grid.rows, page->height - part.top);
                part.columns = lk_min(grid.columns, page->width - part.left);
                /* Tiles are padded to their full size, and the last strip is not. */
                const int64_t rows = TIFFIsTiled(handle->tiff) ? grid.rows : part.rows;
                char *target = stored ? stored : pixels + part.top * grid.row_bytes;
                if (!decode_chunk(handle, &part, rows * grid.row_bytes, target))
                    return false;
                if (stored &&
                    !place_chunk(handle->file, page, &part, stored, grid.row_bytes, row, pixels))
                    return false;
            }
    return true;
}

bool lk_tiff_page_read(lk_tiff *handle, const lk_tiff_page *page, void *pixels) {
    if (page->photometric == PHOTOMETRIC_YCBCR)
        TIFFSetField(handle->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    const chunk_grid grid = grid_of(handle->tiff, page);
    if (!TIFFIsTiled(handle->tiff) && !page->planar && lk_sample_is_native(page->sample))
        return read_chunks(handle, page, grid, NULL, NULL, pixels);

    char *stored = lk_file_allocate(handle->file, grid.rows * grid.row_bytes);
    char *row = lk_file_allocate(handle->file, page->width * (int64_t)sizeof(double));
    const bool done = stored && row && read_chunks(handle, page, grid, stored, row, pixels);
    free(stored);
    free(row);
    /* ImageJ reads a set bit as 255. */
    if (done && page->sample.bits == 1)
        for (int64_t i = 0; i < page->height * page->width * page->channels; i++)
            ((uint8_t *)pixels)[i] *= 255;
    return done;
}
