#include "io/tiff_directory.h"

#include <math.h>

#include "core/util.h"
#include "io/samples.h"

static int word_bytes(const lk_directory *directory) {
    return directory->is_big ? 8 : 4;
}

static int size_of(const lk_directory *directory, const lk_field *field) {
    static const int sizes[] = {1, 1, 2, 4, 8};
    return field->type == LK_TIFF_OFFSET ? word_bytes(directory) : sizes[field->type - 1];
}

/* Of the values that do not fit in their entry. */
static int64_t bytes_outside(const lk_directory *directory, const lk_field *field) {
    const int64_t bytes = field->count * size_of(directory, field);
    return bytes > word_bytes(directory) ? lk_round_up(bytes, 2) : 0;
}

static int64_t bytes_of_entries(const lk_directory *directory) {
    const int64_t word = word_bytes(directory);
    return (directory->is_big ? 8 : 2) + directory->count * (4 + 2 * word) + word;
}

int64_t lk_directory_bytes(const lk_directory *directory) {
    int64_t bytes = bytes_of_entries(directory);
    for (int i = 0; i < directory->count; i++)
        bytes += bytes_outside(directory, &directory->fields[i]);
    return bytes;
}

static bool put(lk_file *file, int64_t number, int64_t size) {
    return lk_file_write(file, (char *)&number + (lk_is_little_endian() ? 0 : 8 - size), size);
}

static bool put_values(lk_file *file, const lk_directory *directory, const lk_field *field,
                       int64_t room) {
    const int64_t size = size_of(directory, field), bytes = field->count * size;
    bool done = !field->values || lk_file_write(file, field->values, bytes);
    for (int64_t i = 0; !field->values && i < field->count; i++)
        done = done && put(file, field->number, size);
    return done && put(file, 0, room - bytes);
}

bool lk_write_directory(lk_file *file, const lk_directory *directory, int64_t at, int64_t next) {
    const lk_field *fields = directory->fields, *end = fields + directory->count;
    const int word = word_bytes(directory);
    int64_t outside = at + bytes_of_entries(directory);
    bool done = put(file, directory->count, directory->is_big ? 8 : 2);
    for (const lk_field *field = fields; done && field < end; field++) {
        const bool is_long = field->type == LK_TIFF_OFFSET && !directory->is_big;
        const int64_t bytes = bytes_outside(directory, field);
        done = put(file, field->tag, 2) && put(file, is_long ? LK_TIFF_LONG : field->type, 2) &&
               put(file, field->count, word) &&
               (bytes ? put(file, outside, word) : put_values(file, directory, field, word));
        outside += bytes;
    }
    done = done && put(file, next, word);
    for (const lk_field *field = fields; done && field < end; field++)
        if (bytes_outside(directory, field))
            done = put_values(file, directory, field, bytes_outside(directory, field));
    return done;
}

bool lk_write_tiff_header(lk_file *file, bool is_big) {
    if (!lk_file_write(file, lk_is_little_endian() ? "II" : "MM", 2) || !put(file, 42 + is_big, 2))
        return false;
    return is_big ? put(file, 8, 2) && put(file, 0, 2) && put(file, LK_TIFF_HEADER_BYTES, 8)
                  : put(file, LK_TIFF_HEADER_BYTES, 4) && put(file, 0, 8);
}

/* By its continued fraction. */
void lk_as_rational(double number, uint32_t rational[2]) {
    number = fmin(fmax(number, 1.0 / UINT32_MAX), UINT32_MAX);
    double above[] = {0, 1}, below[] = {1, 0}, rest = number;
    for (;;) {
        const double whole = floor(rest), top = whole * above[1] + above[0],
                     bottom = whole * below[1] + below[0];
        if (!(fmax(top, bottom) <= UINT32_MAX))
            break;
        above[0] = above[1], above[1] = top, below[0] = below[1], below[1] = bottom;
        if ((float)(top / bottom) == number || fabs(top / bottom - number) <= 1e-14 * number)
            break;
        rest = 1 / (rest - whole);
    }
    rational[0] = (uint32_t)above[1], rational[1] = (uint32_t)below[1];
}
