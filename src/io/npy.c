/* Images in NumPy's .npy. */
#include <stdlib.h>
#include <string.h>

#include "io/columns.h"
#include "io/formats.h"
#include "io/npy_header.h"
#include "io/system.h"

#define PREFIX_BYTES 10 /* before the dict, in version 1 */
#define DATA_ALIGNMENT 64

typedef struct npy_reader {
    lk_npy_dtype dtype;
    bool column_major;
    char *stored_plane; /* for samples that need unpacking */
    lk_columns columns; /* for column-major order */
} npy_reader;

static bool describe_array(lk_file *file, npy_reader *npy, lk_metadata *array) {
    lk_npy_header header;
    if (!lk_npy_read_header(file, &header))
        return false;
    if (*header.descr == '[')
        return LK_FILE_FAIL(file, "a structured array is not an image");
    if (!lk_npy_parse_dtype(header.descr, &npy->dtype))
        return LK_FILE_FAIL(file, "dtype %.*s is not supported: pixels are integers or real floats",
                            (int)strcspn(header.descr + 1, "'\"\n"), header.descr + 1);
    npy->column_major = header.column_major;
    for (; array->rank < header.rank; array->rank++)
        if (!(array->shape[array->rank] = header.shape[array->rank]))
            return LK_FILE_FAIL(file, "the image has no pixels");
    return array->rank > 0 || LK_FILE_FAIL(file, "holds a single number, not an image");
}

static bool open_reader(lk_reader *reader) {
    npy_reader *npy = reader->state;
    lk_file *file = &reader->file;
    lk_layout *layout = &reader->layout;
    const lk_metadata *array = &layout->metadata;
    if (!describe_array(file, npy, &layout->metadata))
        return false;

    double bytes = npy->dtype.sample.bits / 8.0;
    for (int axis = 0; axis < array->rank; axis++)
        bytes *= (double)array->shape[axis];
    if (!lk_file_could_hold(file, bytes, 1))
        return false;

    layout->type = lk_sample_type(npy->dtype.sample);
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

static bool read_plane(lk_reader *reader, void *pixels) {
    npy_reader *npy = reader->state;
    lk_file *file = &reader->file;
    const int64_t count = lk_plane_samples(&reader->layout), size = npy->dtype.sample.bits / 8;
    const bool native = lk_sample_is_native(npy->dtype.sample);
    if (!native && !npy->stored_plane)
        npy->stored_plane = lk_file_allocate(file, count * size);
    char *stored = native ? pixels : npy->stored_plane;
    if (!stored)
        return false;
    const int64_t plane = transposed_index(&reader->layout.metadata, reader->planes_done);
    if (npy->column_major
            ? !lk_columns_read(&npy->columns, file, &reader->layout, size, plane, stored)
            : !lk_file_read(file, stored, count * size))
        return false;
    if (npy->dtype.swapped)
        lk_swap_bytes(stored, count, size);
    return native || lk_unpack_samples(file, npy->dtype.sample, stored, count, pixels);
}

static void close_reader(lk_reader *reader) {
    npy_reader *npy = reader->state;
    free(npy->stored_plane);
    lk_columns_close(&npy->columns);
}

const lk_decoder lk_npy_decoder = {sizeof(npy_reader), open_reader, read_plane, close_reader};

/* That of an endless stack has the same length once its planes are known. */
static bool write_header(lk_writer *writer) {
    char shape[LK_SHAPE_TEXT_SIZE];
    const int rank = lk_layout_shape_text(&writer->layout, shape);
    const lk_sample sample = lk_sample_of_type(writer->layout.type);
    const char *order = sample.bits == 8 ? "|" : lk_is_little_endian() ? "<" : ">";

    char header[LK_SHAPE_TEXT_SIZE + 3 * DATA_ALIGNMENT] = "\x93NUMPY\1";
    int length = PREFIX_BYTES;
    length += snprintf(header + length, sizeof header - length,
                       "{'descr': '%s%c%d', 'fortran_order': False, 'shape': (%s%s), }", order,
                       (char)sample.number, sample.bits / 8, shape, rank == 1 ? "," : "");
    while ((length + 1) % DATA_ALIGNMENT || length + 1 < 2 * DATA_ALIGNMENT)
        header[length++] = ' ';
    header[length++] = '\n';
    header[PREFIX_BYTES - 2] = (char)((length - PREFIX_BYTES) & 255);
    header[PREFIX_BYTES - 1] = (char)((length - PREFIX_BYTES) >> 8);
    return lk_file_write(&writer->file, header, length);
}

static bool finish(lk_writer *writer) {
    return !writer->file.temporary ||
           (lk_file_seek(&writer->file, 0, SEEK_SET) && write_header(writer));
}

const lk_encoder lk_npy_encoder = {0, write_header, lk_write_bare_plane, finish, NULL};
