#include "io/imagej_parts.h"

#include <iconv.h>
#include <string.h>

#include "io/samples.h"

/* For one name. Longer ones are cut. */
#define MAX_LABEL_BYTES 320

#define CODE(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))
#define SIGNATURE CODE('I', 'J', 'I', 'J')
#define INFO CODE('i', 'n', 'f', 'o')
#define LABELS CODE('l', 'a', 'b', 'l')
#define PROPERTIES CODE('p', 'r', 'o', 'p')
#define RANGES CODE('r', 'a', 'n', 'g')

/* After the signature, the header has the code and the number of parts of each kind. */
#define MAX_KINDS 16

static bool make_room(lk_imagej_parts *parts, int64_t count, int64_t bytes, lk_file *file) {
    parts->lengths = lk_file_allocate(file, count * (int64_t)sizeof *parts->lengths);
    parts->bytes = lk_file_allocate(file, bytes);
    return parts->lengths && parts->bytes;
}

static uint8_t *add_part(lk_imagej_parts *parts, const void *bytes, uint32_t length) {
    uint8_t *copy = memcpy(parts->bytes + parts->size, bytes, length);
    parts->size += parts->lengths[parts->count++] = length;
    return copy;
}

/* To the latest part, as UTF-16. */
static void add_text(lk_imagej_parts *parts, iconv_t converter, const char *text) {
    char *from = (char *)text, *to = (char *)parts->bytes + parts->size;
    size_t from_left = strlen(text), room = MAX_LABEL_BYTES;
    iconv(converter, &from, &from_left, &to, &room);
    parts->lengths[parts->count - 1] += (uint32_t)(MAX_LABEL_BYTES - room);
    parts->size += (int64_t)(MAX_LABEL_BYTES - room);
}

static bool label_planes(const lk_layout *layout, lk_imagej_parts *parts, lk_file *file) {
    const lk_metadata *metadata = &layout->metadata;
    const int64_t count = 1 + metadata->channels + layout->planes;
    if (!make_room(parts, count, count * MAX_LABEL_BYTES, file))
        return false;
    const iconv_t converter =
        iconv_open(lk_is_little_endian() ? "UTF-16LE//IGNORE" : "UTF-16BE//IGNORE", "UTF-8");
    if (converter == (iconv_t)-1)
        return LK_FILE_FAIL(file, "cannot convert the names of the channels to UTF-16");
    const uint32_t header[] = {SIGNATURE, INFO, 1, LABELS, (uint32_t)layout->planes};
    add_part(parts, header, sizeof header);
    parts->count++;
    for (int channel = 0; channel < metadata->channels; channel++) {
        char line[MAX_LABEL_BYTES / 2];
        snprintf(line, sizeof line, "Channel %d: %s\n", channel + 1,
                 metadata->channel_names[channel]);
        add_text(parts, converter, line);
    }
    for (int64_t plane = 0; plane < layout->planes; plane++) {
        parts->count++;
        add_text(parts, converter, metadata->channel_names[plane % metadata->channels]);
    }
    iconv_close(converter);
    return true;
}

/* Returns the number of kinds, or 0 where the header does not fit the parts. */
static int read_header(const lk_extras *extras, uint32_t header[1 + 2 * MAX_KINDS]) {
    const uint32_t bytes = extras->part_lengths[0], kinds = bytes / 8;
    if (bytes % 8 != 4 || kinds > MAX_KINDS)
        return 0;
    memcpy(header, extras->parts, bytes);
    if (extras->parts_are_swapped)
        lk_swap_bytes(header, bytes / 4, 4);
    int64_t count = 1;
    for (uint32_t kind = 0; kind < kinds; kind++)
        count += header[2 + 2 * kind];
    return header[0] == SIGNATURE && count == extras->part_count ? (int)kinds : 0;
}

static bool is_kept(const lk_layout *layout, uint32_t code) {
    const lk_extras *extras = layout->metadata.extras;
    return (code != RANGES || extras->type == layout->type) &&
           (code != LABELS || extras->planes == layout->planes);
}

static bool pass_on(const lk_layout *layout, lk_imagej_parts *parts, lk_file *file) {
    const lk_extras *extras = layout->metadata.extras;
    uint32_t header[1 + 2 * MAX_KINDS], kept[1 + 2 * MAX_KINDS] = {SIGNATURE}, words = 1;
    const int kinds = read_header(extras, header);
    for (const uint32_t *kind = header + 1; kind < header + 1 + 2 * (int64_t)kinds; kind += 2)
        if (is_kept(layout, kind[0]))
            kept[words++] = kind[0], kept[words++] = kind[1];
    int64_t size = 0;
    for (uint32_t i = 0; i < extras->part_count; i++)
        size += extras->part_lengths[i];
    if (words == 1 || !make_room(parts, extras->part_count, size, file))
        return words == 1;

    add_part(parts, kept, 4 * words);
    const uint32_t *length = extras->part_lengths;
    const uint8_t *from = extras->parts + *length++;
    for (const uint32_t *kind = header + 1; kind < header + 1 + 2 * (int64_t)kinds; kind += 2) {
        const uint32_t code = kind[0];
        const int unit = code == RANGES                                         ? 8
                         : code == INFO || code == LABELS || code == PROPERTIES ? 2
                                                                                : 1;
        for (uint32_t i = 0; i < kind[1]; i++, from += *length++)
            if (is_kept(layout, code))
                lk_swap_bytes(add_part(parts, from, *length), *length / unit,
                              extras->parts_are_swapped ? unit : 1);
    }
    return true;
}

bool lk_make_imagej_parts(const lk_layout *layout, lk_imagej_parts *parts, lk_file *file) {
    const lk_extras *extras = layout->metadata.extras;
    if (layout->metadata.channel_names)
        return label_planes(layout, parts, file);
    return !extras || !extras->parts || pass_on(layout, parts, file);
}
