#include "io/formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util.h"
#include "io/system.h"

#define MAX_SPELLINGS 4
#define SIGNATURE_BYTES 8

typedef struct file_format {
    const char *name, *library;
    struct {
        const char *bytes;
        size_t length;
    } signatures[MAX_SPELLINGS];
    const char *extensions[MAX_SPELLINGS]; /* of a format that is written */
    const lk_decoder *decoder;             /* NULL where the build left the library out */
    const lk_encoder *encoder;
} file_format;

static const file_format formats[] = {
    {
        .name = "TIFF",
        .library = "libtiff",
        .signatures = {{"II*\0", 4}, {"MM\0*", 4}, {"II+\0", 4}, {"MM\0+", 4}},
        .extensions = {".tif", ".tiff"},
#ifdef LK_HAVE_TIFF
        .decoder = &lk_tiff_decoder,
#endif
        .encoder = &lk_tiff_encoder,
    },
    {
        .name = "PNG",
        .library = "libpng",
        .signatures = {{"\x89PNG", 4}},
        .extensions = {".png"},
#ifdef LK_HAVE_PNG
        .decoder = &lk_png_decoder,
        .encoder = &lk_png_encoder,
#endif
    },
    {
        .name = "JPEG",
        .library = "libjpeg-turbo",
        .signatures = {{"\xff\xd8\xff", 3}},
#ifdef LK_HAVE_JPEG
        .decoder = &lk_jpeg_decoder,
#endif
    },
    {
        .name = "NPY",
        .signatures = {{"\x93NUMPY", 6}},
        .extensions = {".npy"},
        .decoder = &lk_npy_decoder,
        .encoder = &lk_npy_encoder,
    },
    {0},
};

static const file_format *format_by_content(const char *start, size_t length) {
    for (const file_format *format = formats; format->name; format++)
        for (int i = 0; i < MAX_SPELLINGS && format->signatures[i].bytes; i++)
            if (length >= format->signatures[i].length &&
                memcmp(start, format->signatures[i].bytes, format->signatures[i].length) == 0)
                return format;
    return NULL;
}

bool lk_has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path), own = strlen(extension);
    for (size_t i = 0; own <= length && i < own; i++)
        if (tolower((unsigned char)path[length - own + i]) != extension[i])
            return false;
    return own <= length;
}

static const file_format *format_by_name(const char *path) {
    if (strcmp(path, "-") == 0)
        path = ".npy";
    for (const file_format *format = formats; format->name; format++)
        for (int i = 0; i < MAX_SPELLINGS && format->extensions[i]; i++)
            if (lk_has_extension(path, format->extensions[i]))
                return format;
    return NULL;
}

static bool fail_left_out(lk_file *file, const file_format *format) {
    return LK_FILE_FAIL(file, "this build has no %s support: install %s and build lumik again",
                        format->name, format->library);
}

bool lk_is_image_file(const char *path) {
    lk_file file;
    char start[SIGNATURE_BYTES];
    const bool known = lk_file_open(&file, path) &&
                       format_by_content(start, fread(start, 1, sizeof start, file.stream));
    lk_file_close(&file);
    return known;
}

bool lk_reader_open(lk_reader *reader, const char *path) {
    *reader = (lk_reader){0};
    lk_file *file = &reader->file;
    char start[SIGNATURE_BYTES];
    int64_t length;
    if (!lk_file_open_stream(file, path) ||
        !lk_file_read_stream(file, start, sizeof start, &length))
        return false;
    if (length == 0)
        return LK_FILE_FAIL(file, "the file is empty");
    const file_format *format = format_by_content(start, (size_t)length);
    if (!format)
        return LK_FILE_FAIL(file, "not a TIFF, PNG, JPEG or NPY file; bare pixels need --raw");
    if (!format->decoder)
        return fail_left_out(file, format);
    if (!lk_file_rewind(file, start, length))
        return false;
    reader->format = format->name;
    reader->decoder = format->decoder;
    reader->state = lk_file_allocate(file, format->decoder->state_size);
    return reader->state && format->decoder->open(reader) && lk_layout_check(&reader->layout, file);
}

bool lk_reader_open_raw(lk_reader *reader, const char *path, lk_raw_format raw, bool must_count) {
    *reader = (lk_reader){.format = "raw", .raw = raw, .decoder = &lk_raw_decoder};
    return lk_file_open_stream(&reader->file, path) &&
           (!must_count || raw.planes || reader->file.size >= 0 ||
            lk_file_rewind(&reader->file, "", 0)) &&
           lk_raw_decoder.open(reader);
}

bool lk_read_plane(lk_reader *reader, void *pixels) {
    if (!reader->decoder->read_plane(reader, pixels))
        return false;
    reader->planes_done++;
    return true;
}

void lk_reader_close(lk_reader *reader) {
    if (reader->state && reader->decoder->close)
        reader->decoder->close(reader);
    free(reader->state);
    reader->state = NULL;
    lk_file_close(&reader->file);
}

bool lk_is_output_name(const char *path) {
    return strcmp(path, "-") != 0 && format_by_name(path);
}

bool lk_is_image_name(const char *path) {
    static const char *const only_read[] = {".jpg", ".jpeg", ".lsm", ".stk", ".btf", ".tf8"};
    for (int i = 0; i < LK_COUNT(only_read); i++)
        if (lk_has_extension(path, only_read[i]))
            return true;
    return lk_is_output_name(path);
}

bool lk_writer_open(lk_writer *writer, const char *path, const lk_layout *layout) {
    *writer = (lk_writer){.file.path = path, .layout = *layout};
    lk_file *file = &writer->file;
    const file_format *format = format_by_name(path);
    if (!format)
        return LK_FILE_FAIL(file, "the name must end in " LK_OUTPUT_EXTENSIONS);
    if (!format->encoder)
        return fail_left_out(file, format);
    if (!lk_layout_check(layout, file) || !lk_file_create(file, path))
        return false;
    writer->encoder = format->encoder;
    if (format->encoder->state_size) {
        writer->state = lk_file_allocate(file, format->encoder->state_size);
        if (!writer->state)
            return false;
    }
    return format->encoder->open(writer);
}

bool lk_write_plane(lk_writer *writer, const void *pixels) {
    if (!writer->encoder->write_plane(writer, pixels))
        return false;
    writer->planes_done++;
    return true;
}

bool lk_write_bare_plane(lk_writer *writer, const void *pixels) {
    const int64_t bytes = lk_plane_bytes(&writer->layout);
    lk_file_reserve(&writer->file, bytes);
    return lk_file_write(&writer->file, pixels, bytes);
}

static void release_encoder(lk_writer *writer) {
    if (writer->state && writer->encoder->close)
        writer->encoder->close(writer);
    free(writer->state);
    writer->state = NULL;
}

bool lk_writer_commit(lk_writer *writer) {
    writer->layout.planes = writer->planes_done;
    const bool finished = !writer->encoder->finish || writer->encoder->finish(writer);
    release_encoder(writer);
    return finished && lk_file_commit(&writer->file);
}

void lk_writer_close(lk_writer *writer) {
    release_encoder(writer);
    lk_file_close(&writer->file);
}
