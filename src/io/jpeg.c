/* JPEG through libjpeg-turbo, which reports an error by longjmp. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "io/formats.h"

/* Huffman coding spends at least a bit on each block of 64 samples; subsampling saves more. */
#define BEST_JPEG_RATIO 4096

typedef struct jpeg_reader {
    struct jpeg_decompress_struct decompress;
    struct jpeg_error_mgr errors;
    jmp_buf on_failure;
} jpeg_reader;

static void on_error(j_common_ptr common) {
    lk_reader *reader = common->client_data;
    jpeg_reader *jpeg = reader->state;
    char message[JMSG_LENGTH_MAX];
    common->err->format_message(common, message);
    if (common->err->msg_code == JWRN_JPEG_EOF)
        lk_file_set_error(&reader->file, "the file is cut short");
    else
        lk_file_set_error(&reader->file, "bad JPEG data: %s", message);
    longjmp(jpeg->on_failure, 1);
}

/* After most warnings libjpeg makes up the pixels that it lacks. */
static void on_message(j_common_ptr common, int level) {
    lk_reader *reader = common->client_data;
    const bool is_warning = level < 0;
    if (!is_warning || common->err->msg_code == JWRN_JFIF_MAJOR)
        return;
    /* Many USB cameras pad their frames. */
    if (common->err->msg_code == JWRN_EXTRANEOUS_DATA)
        lk_file_set_notice(&reader->file, "skipped stray bytes, which are padding or damage");
    else
        on_error(common);
}

static bool open_reader(lk_reader *reader) {
    jpeg_reader *jpeg = reader->state;
    struct jpeg_decompress_struct *decompress = &jpeg->decompress;
    decompress->err = jpeg_std_error(&jpeg->errors);
    decompress->client_data = reader;
    jpeg->errors.error_exit = on_error;
    jpeg->errors.emit_message = on_message;
    if (setjmp(jpeg->on_failure))
        return false;
    jpeg_create_decompress(decompress);
    jpeg_stdio_src(decompress, reader->file.stream);
    jpeg_read_header(decompress, TRUE);
    if (decompress->out_color_space != JCS_GRAYSCALE && decompress->out_color_space != JCS_RGB)
        return LK_FILE_FAIL(&reader->file, "only grey and RGB JPEG is supported, not CMYK");

    reader->layout = (lk_layout){
        .type = LUMIK_U8,
        .planes = 1,
        .height = decompress->image_height,
        .width = decompress->image_width,
        .channels = decompress->num_components,
        .rgb = decompress->out_color_space == JCS_RGB,
    };
    return decompress->arith_code ||
           lk_file_could_hold(&reader->file, (double)lk_plane_bytes(&reader->layout),
                              BEST_JPEG_RATIO);
}

static bool read_plane(lk_reader *reader, void *pixels) {
    jpeg_reader *jpeg = reader->state;
    if (setjmp(jpeg->on_failure))
        return false;
    jpeg_start_decompress(&jpeg->decompress);
    for (int64_t y = 0; y < reader->layout.height; y++) {
        JSAMPROW row = (JSAMPROW)pixels + y * reader->layout.width * reader->layout.channels;
        jpeg_read_scanlines(&jpeg->decompress, &row, 1);
    }
    jpeg_finish_decompress(&jpeg->decompress);
    return true;
}

static void close_reader(lk_reader *reader) {
    jpeg_reader *jpeg = reader->state;
    jpeg_destroy_decompress(&jpeg->decompress);
}

const lk_decoder lk_jpeg_decoder = {sizeof(jpeg_reader), open_reader, read_plane, close_reader};
