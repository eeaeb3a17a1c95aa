/* One tag holds a header, the info and the labels, and another the length of each part. The text is
 * UTF-16, and all is in the file's byte order, which is the machine's. */
#include "io/tiff_labels.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "core/util.h"
#include "io/samples.h"

enum { TAG_PART_LENGTHS = 50838, TAG_PARTS = 50839 };
/* "IJIJ", "info" and "labl". */
enum { IMAGEJ_SIGNATURE = 0x494a494a, INFO_PARTS = 0x696e666f, LABEL_PARTS = 0x6c61626c };

static const TIFFFieldInfo fields[] = {
    {TAG_PART_LENGTHS, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_LONG, FIELD_CUSTOM, true, true,
     "IJMetadataByteCounts"},
    {TAG_PARTS, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_BYTE, FIELD_CUSTOM, true, true, "IJMetadata"},
};

/* Returns the bytes written. */
static uint32_t encode(iconv_t converter, const char *name, char *label) {
    char *from = (char *)name;
    size_t from_left = strlen(name), room = LK_MAX_LABEL_BYTES;
    iconv(converter, &from, &from_left, &label, &room);
    return (uint32_t)(LK_MAX_LABEL_BYTES - room);
}

static bool set_tags(TIFF *tiff, const lk_layout *layout, char *parts, uint32_t *lengths) {
    const iconv_t converter =
        iconv_open(lk_is_little_endian() ? "UTF-16LE//IGNORE" : "UTF-16BE//IGNORE", "UTF-8");
    if (converter == (iconv_t)-1)
        return false;
    const lk_metadata *metadata = &layout->metadata;
    const uint32_t header[] = {IMAGEJ_SIGNATURE, INFO_PARTS, 1, LABEL_PARTS,
                               (uint32_t)layout->planes};
    memcpy(parts, header, sizeof header);
    uint32_t size = lengths[0] = sizeof header;
    /* ImageJ shows labels only where it wrote the file, but the info of any. */
    for (int channel = 0; channel < metadata->channels; channel++) {
        char line[LK_MAX_LABEL_BYTES / 2];
        snprintf(line, sizeof line, "Channel %d: %s\n", channel + 1,
                 metadata->channel_names[channel]);
        size += encode(converter, line, parts + size);
    }
    lengths[1] = size - lengths[0];
    for (int64_t plane = 0; plane < layout->planes; plane++) {
        const char *name = metadata->channel_names[plane % metadata->channels];
        size += lengths[2 + plane] = encode(converter, name, parts + size);
    }
    iconv_close(converter);
    return TIFFMergeFieldInfo(tiff, fields, LK_COUNT(fields)) == 0 &&
           TIFFSetField(tiff, TAG_PART_LENGTHS, (uint32_t)layout->planes + 2, lengths) &&
           TIFFSetField(tiff, TAG_PARTS, size, parts);
}

bool lk_tiff_set_labels(lk_tiff *handle, const lk_layout *layout) {
    if (!layout->metadata.channel_names)
        return true;
    const int64_t count = 1 + layout->metadata.channels + layout->planes;
    char *parts = lk_file_allocate(handle->file, count * LK_MAX_LABEL_BYTES);
    uint32_t *lengths = lk_file_allocate(handle->file, count * (int64_t)sizeof *lengths);
    const bool done = parts && lengths && set_tags(handle->tiff, layout, parts, lengths);
    free(parts);
    free(lengths);
    return done;
}
