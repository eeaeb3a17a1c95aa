/* Image files, read and written one plane at a time. After a failure, `file.error` says why. */
#ifndef LK_IO_FORMATS_H
#define LK_IO_FORMATS_H

#include "io/layout.h"

typedef struct lk_reader {
    lk_file file;
    lk_layout layout;
    int64_t planes_done;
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

/* Knows the format by the content. Call lk_reader_close() whether or not this succeeds. */
bool lk_reader_open(lk_reader *reader, const char *path);
/* Fills lk_plane_bytes() with the next plane, in the machine's byte order. */
bool lk_read_plane(lk_reader *reader, void *pixels);
void lk_reader_close(lk_reader *reader);

/* Whether the file starts as an image does, even of a format that this build leaves out. */
bool lk_is_image_file(const char *path);

/* `extension` is in lower case, with its dot. */
bool lk_has_extension(const char *path, const char *extension);

/* Whether the extension names a format that is written, and those extensions in words. */
bool lk_is_output_name(const char *path);
#define LK_OUTPUT_EXTENSIONS ".tif, .tiff, .png or .npy"

/* Knows the format by the extension. `path` is untouched until lk_writer_commit(), which follows
 * the last plane. Call lk_writer_close() whether or not these succeed. */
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
    void (*close)(lk_writer *writer);
} lk_encoder;

extern const lk_decoder lk_tiff_decoder, lk_png_decoder, lk_jpeg_decoder, lk_npy_decoder;
extern const lk_encoder lk_tiff_encoder, lk_png_encoder, lk_npy_encoder;

#endif
