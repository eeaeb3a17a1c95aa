/* Image files, read and written one plane at a time. After a failure, `file.error` says why. */
#ifndef LK_IO_FORMATS_H
#define LK_IO_FORMATS_H

#include "io/layout.h"

/* Planes without a header. The type is 0 for a file that has one. */
typedef struct lk_raw_format {
    lumik_type type;
    int64_t width, height, planes; /* 0 planes for as many as there are */
    int64_t offset;
    bool is_big_endian;
} lk_raw_format;

typedef struct lk_reader {
    lk_file file;
    lk_layout layout;
    int64_t planes_done;
    const char *format; /* its name */
    lk_raw_format raw;
    int64_t stray_bytes; /* of a raw plane that the input ends in */
    const struct lk_decoder *decoder;
    void *state;
} lk_reader;

typedef struct lk_writer {
    lk_file file;
    lk_layout layout;
    int64_t planes_done;
    const struct lk_encoder *encoder;
    void *state;
} lk_writer;

/* Knows the format by the content. "-" is standard input, and a pipe is first copied to a temporary
 * file. Call lk_reader_close() whether or not this succeeds. */
bool lk_reader_open(lk_reader *reader, const char *path);
/* There may be no whole plane. A pipe's are LK_ENDLESS, unless it `must_count` them by such a copy.
 */
bool lk_reader_open_raw(lk_reader *reader, const char *path, lk_raw_format raw, bool must_count);
/* Fills lk_plane_bytes() with the next plane, in the machine's byte order. Where endless planes run
 * out, it is false without an error. */
bool lk_read_plane(lk_reader *reader, void *pixels);
void lk_reader_close(lk_reader *reader);

/* Whether the file starts as an image does, even of a format that this build leaves out. */
bool lk_is_image_file(const char *path);

/* `extension` is in lower case, with its dot. */
bool lk_has_extension(const char *path, const char *extension);

/* Whether the extension names a format that is written, and those extensions in words. */
bool lk_is_output_name(const char *path);
#define LK_OUTPUT_EXTENSIONS ".tif, .tiff, .png or .npy"

/* Whether it is that of any format that is read. */
bool lk_is_image_name(const char *path);

/* Knows the format by the extension, and "-" is NPY on standard output. `path` is untouched until
 * lk_writer_commit(), which follows the last plane. A file's planes may be LK_ENDLESS. Call
 * lk_writer_close() whether or not these succeed. */
bool lk_writer_open(lk_writer *writer, const char *path, const lk_layout *layout);
bool lk_write_plane(lk_writer *writer, const void *pixels);
bool lk_writer_commit(lk_writer *writer);
void lk_writer_close(lk_writer *writer);

/* What a format provides. `state` starts as `state_size` zero bytes. `close` may be NULL, and is
 * called even where `open` failed. */

typedef struct lk_decoder {
    int64_t state_size;
    bool (*open)(lk_reader *reader); /* fills in the layout, and takes no memory for pixels */
    bool (*read_plane)(lk_reader *reader, void *pixels);
    void (*close)(lk_reader *reader);
} lk_decoder;

typedef struct lk_encoder {
    int64_t state_size;
    bool (*open)(lk_writer *writer); /* refuses a stack that the format cannot hold */
    bool (*write_plane)(lk_writer *writer, const void *pixels);
    bool (*finish)(
        lk_writer *writer); /* may be NULL. The layout has the planes that were written. */
    void (*close)(lk_writer *writer);
} lk_encoder;

bool lk_write_bare_plane(lk_writer *writer, const void *pixels);

extern const lk_decoder lk_tiff_decoder, lk_png_decoder, lk_jpeg_decoder, lk_npy_decoder,
    lk_raw_decoder;
extern const lk_encoder lk_tiff_encoder, lk_png_encoder, lk_npy_encoder;

#endif
