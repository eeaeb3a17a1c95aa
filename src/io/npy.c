/* NumPy's .npy: a signature, a version, the length of a Python dict, that dict, the samples. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "io/formats.h"
#include "io/samples.h"
#include "io/system.h"

#define MAX_HEADER_BYTES 10000 /* as NumPy */
#define PREFIX_BYTES 10        /* before the dict, in version 1 */
#define DATA_ALIGNMENT 64

typedef struct npy_reader {
    lk_sample sample;
    bool swapped, column_major;
    char *stored_plane; /* for samples that need unpacking */
    char *whole_array;  /* for column-major order, where each plane is spread over all the file */
} npy_reader;

static bool fail_header(lk_file *file) {
    return LK_FILE_FAIL(file, "the NPY header is damaged");
}

static bool read_header(lk_file *file, char header[MAX_HEADER_BYTES + 1]) {
    uint8_t start[8], length_bytes[4] = {0};
    if (!lk_file_read(file, start, sizeof start))
        return false;
    const int version = start[6];
    if (version < 1 || version > 3)
        return LK_FILE_FAIL(file, "NPY version %d is not supported", version);
    if (!lk_file_read(file, length_bytes, version == 1 ? 2 : 4))
        return false;
    int64_t length = 0;
    for (int i = 3; i >= 0; i--)
        length = length << 8 | length_bytes[i];
    if (length > MAX_HEADER_BYTES)
        return fail_header(file);
    header[length] = '\0';
    return lk_file_read(file, header, length);
}

/* The text after `'key':`, or "". */
static const char *find_value(const char *header, const char *key) {
    const char *found = strstr(header, key);
    const char *colon = found ? strchr(found, ':') : NULL;
    return colon ? colon + 1 + strspn(colon + 1, " ") : "";
}

/* From text such as '<u2'. */
static bool parse_dtype(lk_file *file, const char *text, npy_reader *npy) {
    if (text[0] == '[')
        return LK_FILE_FAIL(file, "a structured array is not an image");
    if ((text[0] != '\'' && text[0] != '"') || strlen(text) < 4)
        return fail_header(file);
    const char order = text[1], letter = text[2];
    const long bytes = strtol(text + 3, NULL, 10);
    if (strchr("buif", letter) && bytes >= 1 && bytes <= 8)
        npy->sample = (lk_sample){letter == 'b' ? LK_UNSIGNED : (lk_number)letter, (int)bytes * 8};
    if (!lk_sample_type(npy->sample))
        return LK_FILE_FAIL(file, "dtype %.*s is not supported: pixels are integers or real floats",
                            (int)strcspn(text + 1, "'\"\n"), text + 1);
    npy->swapped = order == (lk_is_little_endian() ? '>' : '<');
    return true;
}

/* From text such as (3, 512, 640). Python 2 wrote an L after each number. */
static bool parse_shape(lk_file *file, const char *text, lk_metadata *array) {
    if (*text++ != '(')
        return fail_header(file);
    for (text += strspn(text, " "); *text != ')'; text += strspn(text, "L, ")) {
        if (!isdigit((unsigned char)*text))
            return fail_header(file);
        if (array->rank == LK_MAX_FILE_RANK)
            return LK_FILE_FAIL(file, "the array has more than %d axes", LK_MAX_FILE_RANK);
        char *end;
        array->shape[array->rank] = strtoll(text, &end, 10);
        if (array->shape[array->rank++] == 0)
            return LK_FILE_FAIL(file, "the image has no pixels");
        text = end;
    }
    return array->rank > 0 || LK_FILE_FAIL(file, "holds a single number, not an image");
}

static bool open_reader(lk_reader *reader) {
    npy_reader *npy = reader->state;
    lk_file *file = &reader->file;
    lk_layout *layout = &reader->layout;
    const lk_metadata *array = &layout->metadata;
    char header[MAX_HEADER_BYTES + 1];
    if (!read_header(file, header) || !parse_dtype(file, find_value(header, "descr"), npy) ||
        !parse_shape(file, find_value(header, "shape"), &layout->metadata))
        return false;
    const char *order = find_value(header, "fortran_order");
    npy->column_major = strncmp(order, "True", 4) == 0;
    if (!npy->column_major && strncmp(order, "False", 5) != 0)
        return fail_header(file);

    double bytes = npy->sample.bits / 8.0;
    for (int axis = 0; axis < array->rank; axis++)
        bytes *= (double)array->shape[axis];
    if (!lk_file_could_hold(file, bytes, 1))
        return false;

    layout->type = lk_sample_type(npy->sample);
    layout->width = array->shape[array->rank - 1];
    layout->height = array->rank > 1 ? array->shape[array->rank - 2] : 1;
    layout->planes = layout->channels = 1;
    for (int axis = 0; axis < array->rank - 2; axis++)
        layout->planes *= array->shape[axis];
    if (layout->planes > 4 && layout->height > 4 && (layout->width == 3 || layout->width == 4))
        lk_file_set_notice(file,
                           "read as %lld planes %lld pixels wide; if the last axis is colour, "
                           "move it to the front",
                           (long long)layout->planes, (long long)layout->width);
    return true;
}

/* Where a plane comes in column-major order. */
static int64_t transposed_index(const lk_metadata *array, int64_t plane) {
    int64_t index = 0;
    for (int axis = array->rank - 3; axis >= 0; axis--) {
        index = index * array->shape[axis] + plane % array->shape[axis];
        plane /= array->shape[axis];
    }
    return index;
}

static bool gather_column_major(lk_reader *reader, char *plane) {
    npy_reader *npy = reader->state;
    const lk_layout *layout = &reader->layout;
    const int64_t size = npy->sample.bits / 8;
    const int64_t y_stride = layout->planes * size, x_stride = layout->height * y_stride;
    if (!npy->whole_array) {
        const int64_t bytes = layout->width * x_stride;
        npy->whole_array = lk_file_allocate(&reader->file, bytes);
        if (!npy->whole_array || !lk_file_read(&reader->file, npy->whole_array, bytes))
            return false;
    }
    const char *first =
        npy->whole_array + transposed_index(&layout->metadata, reader->planes_done) * size;
    for (int64_t y = 0; y < layout->height; y++)
        for (int64_t x = 0; x < layout->width; x++, plane += size)
            memcpy(plane, first + y * y_stride + x * x_stride, (size_t)size);
    return true;
}

static bool read_plane(lk_reader *reader, void *pixels) {
    npy_reader *npy = reader->state;
    lk_file *file = &reader->file;
    const int64_t count = lk_plane_samples(&reader->layout), size = npy->sample.bits / 8;
    const bool native = lk_sample_is_native(npy->sample);
    if (!native && !npy->stored_plane)
        npy->stored_plane = lk_file_allocate(file, count * size);
    char *stored = native ? pixels : npy->stored_plane;
    if (!stored)
        return false;
    if (npy->column_major ? !gather_column_major(reader, stored)
                          : !lk_file_read(file, stored, count * size))
        return false;
    if (npy->swapped)
        lk_swap_bytes(stored, count, size);
    return native || lk_unpack_samples(file, npy->sample, stored, count, pixels);
}

static void close_reader(lk_reader *reader) {
    npy_reader *npy = reader->state;
    free(npy->stored_plane);
    free(npy->whole_array);
}

const lk_decoder lk_npy_decoder = {sizeof(npy_reader), open_reader, read_plane, close_reader};

static bool open_writer(lk_writer *writer) {
    char shape[LK_SHAPE_TEXT_SIZE];
    const int rank = lk_layout_shape_text(&writer->layout, shape);
    const lk_sample sample = lk_sample_of_type(writer->layout.type);
    const char *order = sample.bits == 8 ? "|" : lk_is_little_endian() ? "<" : ">";

    char header[LK_SHAPE_TEXT_SIZE + 3 * DATA_ALIGNMENT] = "\x93NUMPY\1";
    int length = PREFIX_BYTES;
    length += snprintf(header + length, sizeof header - length,
                       "{'descr': '%s%c%d', 'fortran_order': False, 'shape': (%s%s), }", order,
                       (char)sample.number, sample.bits / 8, shape, rank == 1 ? "," : "");
    while ((length + 1) % DATA_ALIGNMENT)
        header[length++] = ' ';
    header[length++] = '\n';
    header[PREFIX_BYTES - 2] = (char)((length - PREFIX_BYTES) & 255);
    header[PREFIX_BYTES - 1] = (char)((length - PREFIX_BYTES) >> 8);
    return lk_file_write(&writer->file, header, length);
}

static bool write_plane(lk_writer *writer, const void *pixels) {
    return lk_file_write(&writer->file, pixels, lk_plane_bytes(&writer->layout));
}

const lk_encoder lk_npy_encoder = {0, open_writer, write_plane, NULL};
