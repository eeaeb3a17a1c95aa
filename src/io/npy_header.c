#include "io/npy_header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool fail_header(lk_file *file) {
    return LK_FILE_FAIL(file, "the NPY header is damaged");
}

static bool read_dict(lk_file *file, char *header) {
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
    if (length > LK_MAX_NPY_HEADER_BYTES)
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

/* From text such as (3, 512, 640). Python 2 wrote an L after each number. */
static bool parse_shape(lk_file *file, const char *text, lk_npy_header *header) {
    if (*text++ != '(')
        return fail_header(file);
    header->rank = 0;
    for (text += strspn(text, " "); *text != ')'; text += strspn(text, "L, ")) {
        if (!isdigit((unsigned char)*text))
            return fail_header(file);
        if (header->rank == LK_MAX_FILE_RANK)
            return LK_FILE_FAIL(file, "the array has more than %d axes", LK_MAX_FILE_RANK);
        char *end;
        header->shape[header->rank++] = strtoll(text, &end, 10);
        text = end;
    }
    return true;
}

bool lk_npy_read_header(lk_file *file, lk_npy_header *header) {
    if (!read_dict(file, header->text))
        return false;
    header->descr = find_value(header->text, "descr");
    if (strlen(header->descr) < 4 || !strchr("['\"", *header->descr))
        return fail_header(file);
    /* A field may be called shape. */
    const char *fields_end = *header->descr == '[' ? strrchr(header->descr, ']') : NULL;
    const char *rest = fields_end ? fields_end : header->text;
    const char *order = find_value(rest, "fortran_order");
    header->column_major = strncmp(order, "True", 4) == 0;
    if (!header->column_major && strncmp(order, "False", 5) != 0)
        return fail_header(file);
    return parse_shape(file, find_value(rest, "shape"), header);
}

bool lk_npy_parse_dtype(const char *text, lk_npy_dtype *dtype) {
    const char order = text[1], letter = text[2];
    const long bytes = strtol(text + 3, NULL, 10);
    if (!strchr("buif", letter) || bytes < 1 || bytes > 8)
        return false;
    dtype->sample = (lk_sample){letter == 'b' ? LK_UNSIGNED : (lk_number)letter, (int)bytes * 8};
    dtype->swapped = order == (lk_is_little_endian() ? '>' : '<');
    return lk_sample_type(dtype->sample) != 0;
}
