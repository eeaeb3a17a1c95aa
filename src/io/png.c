/* PNG through libpng. Samples keep their stored values: no gamma, palette or transparency is
 * applied. libpng reports an error by longjmp, so each entry point starts with setjmp. */
#include <png.h>

#include "io/formats.h"
#include "io/samples.h"

#define BEST_DEFLATE_RATIO 1032

typedef struct png_codec {
    png_structp png;
    png_infop info;
} png_codec;

static void on_error(png_structp png, png_const_charp message) {
    lk_file_set_error(png_get_error_ptr(png), "bad PNG data: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    if (!lk_file_read(png_get_io_ptr(png), bytes, (int64_t)count))
        png_longjmp(png, 1);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t count) {
    if (!lk_file_write(png_get_io_ptr(png), bytes, (int64_t)count))
        png_longjmp(png, 1);
}

/* The file is flushed, and checked, when it is committed. */
static void skip_flush(png_structp png) {
    (void)png;
}

static bool start_codec(png_codec *codec, png_structp png, lk_file *file) {
    codec->png = png;
    codec->info = png_create_info_struct(png);
    if (!codec->info)
        return LK_FILE_FAIL(file, "cannot start libpng");
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    return true;
}

static bool palette_changes_values(const png_codec *codec) {
    png_colorp palette;
    int count = 0;
    if (png_get_color_type(codec->png, codec->info) == PNG_COLOR_TYPE_PALETTE)
        png_get_PLTE(codec->png, codec->info, &palette, &count);
    for (int i = 0; i < count; i++)
        if (palette[i].red != i || palette[i].green != i || palette[i].blue != i)
            return true;
    return false;
}

static bool open_reader(lk_reader *reader) {
    png_codec *codec = reader->state;
    lk_file *file = &reader->file;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_error, ignore_warning);
    if (!start_codec(codec, png, file))
        return false;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, file, read_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "acTL", 1);
    png_read_info(png, codec->info);

    png_unknown_chunkp animation;
    if (png_get_unknown_chunks(png, codec->info, &animation))
        lk_file_set_notice(file, "read only the first frame of this animation");
    else if (palette_changes_values(codec))
        lk_file_set_notice(file, "read the palette's indices, not its colours");

    lk_layout *layout = &reader->layout;
    layout->type = png_get_bit_depth(png, codec->info) == 16 ? LUMIK_U16 : LUMIK_U8;
    layout->planes = 1;
    layout->height = png_get_image_height(png, codec->info);
    layout->width = png_get_image_width(png, codec->info);
    layout->channels = png_get_channels(png, codec->info);
    layout->rgb = layout->channels >= 3;
    const double bytes = (double)png_get_rowbytes(png, codec->info) * (double)layout->height;
    return lk_file_could_hold(file, bytes, BEST_DEFLATE_RATIO);
}

static bool read_plane(lk_reader *reader, void *pixels) {
    const png_codec *codec = reader->state;
    if (setjmp(png_jmpbuf(codec->png)))
        return false;
    png_set_packing(codec->png);
    if (lk_is_little_endian())
        png_set_swap(codec->png);
    const int passes = png_set_interlace_handling(codec->png);
    png_read_update_info(codec->png, codec->info);

    const int64_t row_bytes = lk_plane_bytes(&reader->layout) / reader->layout.height;
    for (int pass = 0; pass < passes; pass++)
        for (int64_t y = 0; y < reader->layout.height; y++)
            png_read_row(codec->png, (png_bytep)pixels + y * row_bytes, NULL);
    png_read_end(codec->png, NULL);
    return true;
}

static void close_reader(lk_reader *reader) {
    png_codec *codec = reader->state;
    png_destroy_read_struct(&codec->png, &codec->info, NULL);
}

const lk_decoder lk_png_decoder = {sizeof(png_codec), open_reader, read_plane, close_reader};

static bool open_writer(lk_writer *writer) {
    const lk_layout *layout = &writer->layout;
    lk_file *file = &writer->file;
    if (layout->planes > 1)
        return LK_FILE_FAIL(
            file,
            "a PNG holds one plane, not %lld: write .tif or .npy, or look at it with --preview",
            (long long)layout->planes);
    if (layout->channels > 4)
        return LK_FILE_FAIL(file, "a PNG holds at most 4 channels, not %lld: write .tif or .npy",
                            (long long)layout->channels);
    if (layout->type != LUMIK_U8 && layout->type != LUMIK_U16)
        return LK_FILE_FAIL(
            file,
            "a PNG holds u8 or u16, not %s: write .tif or .npy, or round and "
            "clip the values with --type u8 or --type u16, or rescale them with --preview",
            lumik_type_name(layout->type));
    return start_codec(
        writer->state,
        png_create_write_struct(PNG_LIBPNG_VER_STRING, file, on_error, ignore_warning), file);
}

static bool write_plane(lk_writer *writer, const void *pixels) {
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const png_codec *codec = writer->state;
    const lk_layout *layout = &writer->layout;
    if (writer->planes_done)
        return LK_FILE_FAIL(&writer->file, "a PNG holds one plane, not more: write .tif or .npy");
    if (setjmp(png_jmpbuf(codec->png)))
        return false;
    png_set_write_fn(codec->png, &writer->file, write_bytes, skip_flush);
    png_set_IHDR(codec->png, codec->info, (png_uint_32)layout->width, (png_uint_32)layout->height,
                 layout->type == LUMIK_U16 ? 16 : 8, colour_types[layout->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(codec->png, codec->info);
    if (lk_is_little_endian())
        png_set_swap(codec->png);

    const int64_t row_bytes = lk_plane_bytes(layout) / layout->height;
    for (int64_t y = 0; y < layout->height; y++)
        png_write_row(codec->png, (png_const_bytep)pixels + y * row_bytes);
    png_write_end(codec->png, NULL);
    return true;
}

static void close_writer(lk_writer *writer) {
    png_codec *codec = writer->state;
    png_destroy_write_struct(&codec->png, &codec->info);
}

const lk_encoder lk_png_encoder = {sizeof(png_codec), open_writer, write_plane, NULL, close_writer};
