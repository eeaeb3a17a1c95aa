#include "io/tiff_metadata.h"

#include <stdlib.h>
#include <string.h>

#include "io/calibration.h"
#include "io/imagej_parts.h"
#include "io/ome.h"
#include "io/shaped.h"

/* MetaMorph's UIC2 has an entry for each plane. */
enum { TAG_METAMORPH_PLANES = 33629, TAG_ZEISS_INFO = 34412 };

/* The start of that tag. It is little-endian, and in metres and seconds. */
typedef struct zeiss_info {
    int32_t signature, size, x, y, z, channels, frames, more[3];
    double voxel[LK_AXES]; /* x first */
    char others[48];
    double interval;
} zeiss_info;

/* Returns how many values it has, or 0 where those are not of that type. */
static uint32_t private_tag(TIFF *tiff, uint32_t tag, TIFFDataType type, const void **values) {
    const TIFFField *field = TIFFFindField(tiff, tag, type);
    uint32_t count = 0;
    if (field && TIFFFieldPassCount(field) && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff, tag, &count, values);
    return count;
}

static void *copy_of(lk_file *file, const void *bytes, size_t size) {
    void *copy = lk_file_allocate(file, (int64_t)size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static bool keep_imagej_parts(lk_tiff *handle, lk_extras *extras) {
    const void *lengths = NULL, *parts = NULL;
    const uint32_t count = private_tag(handle->tiff, LK_TAG_PART_LENGTHS, TIFF_LONG, &lengths);
    const uint32_t size = private_tag(handle->tiff, LK_TAG_PARTS, TIFF_BYTE, &parts);
    int64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += ((const uint32_t *)lengths)[i];
    if (!parts || !total || total > size)
        return true;
    extras->part_count = count;
    extras->parts_are_swapped = TIFFIsByteSwapped(handle->tiff);
    return (extras->part_lengths = copy_of(handle->file, lengths, count * sizeof(uint32_t))) &&
           (extras->parts = copy_of(handle->file, parts, size));
}

static void keep_colours(TIFF *tiff, const lk_tiff_page *page, lk_extras *extras) {
    const uint16_t *maps[3];
    extras->min_is_white = page->photometric == PHOTOMETRIC_MINISWHITE && page->channels == 1;
    extras->has_palette = page->photometric == PHOTOMETRIC_PALETTE && page->channels == 1 &&
                          page->sample.bits > 1 && page->sample.bits <= 8 &&
                          TIFFGetField(tiff, TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]);
    for (int part = 0; extras->has_palette && part < 3; part++)
        memcpy(extras->palette[part], maps[part], sizeof(uint16_t) << page->sample.bits);
}

static void read_resolution(TIFF *tiff, lk_metadata *metadata) {
    float x = 0, y = 0;
    uint16_t unit = 0;
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    metadata->x_resolution = x, metadata->y_resolution = y, metadata->resolution_unit = unit;
}

static void read_zeiss(TIFF *tiff, lk_metadata *metadata) {
    const void *bytes;
    zeiss_info info;
    if (private_tag(tiff, TAG_ZEISS_INFO, TIFF_BYTE, &bytes) < sizeof info ||
        !lk_is_little_endian())
        return;
    memcpy(&info, bytes, sizeof info);
    metadata->channels = 1;
    metadata->slices = lk_max(info.z, 1);
    metadata->frames = lk_max(info.frames, 1);
    metadata->depth = (lk_depth){metadata->slices, 1};
    const double *voxel = info.voxel;
    lk_set_calibration(metadata, &(lk_calibration){{info.z > 1 ? 1e6 * voxel[2] : 0, 1e6 * voxel[1],
                                                    1e6 * voxel[0]},
                                                   "um",
                                                   info.interval,
                                                   "s"});
}

static bool read_shaped(lk_file *file, const char *description, const lk_tiff_page *page,
                        lk_layout *layout, lk_extras *extras, lk_claim *claim) {
    const int64_t planes = lk_shaped_parse(description, layout);
    if (planes && strstr(description, "\"truncated\": true"))
        *claim = (lk_claim){"tifffile description", planes, false};
    /* Output has a directory for each plane, and its colours are interleaved. */
    else if (planes == layout->planes && !page->planar)
        return (extras->shape_description = copy_of(file, description, strlen(description) + 1));
    return true;
}

bool lk_tiff_read_metadata(lk_tiff *handle, const lk_tiff_page *page, lk_layout *layout,
                           lk_extras *extras, lk_claim *claim) {
    TIFF *tiff = handle->tiff;
    lk_metadata *metadata = &layout->metadata;
    const char *description = "";
    const void *entries;
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
    metadata->extras = extras;
    read_resolution(tiff, metadata);
    keep_colours(tiff, page, extras);

    const lk_imagej imagej = lk_imagej_parse(description, metadata, extras);
    if (!imagej.images) {
        *claim = (lk_claim){"MetaMorph tag",
                            private_tag(tiff, TAG_METAMORPH_PLANES, TIFF_ANY, &entries), false};
        read_zeiss(tiff, metadata);
        return lk_ome_parse(description, layout, extras, handle->file) &&
               read_shaped(handle->file, description, page, layout, extras, claim);
    }
    *claim = (lk_claim){"ImageJ description", imagej.images, imagej.biased_signed};
    /* Bio-Formats counts the samples of a colour page as ImageJ channels. */
    if (layout->channels > 1 && metadata->channels == layout->channels &&
        claim->planes == layout->planes * layout->channels) {
        claim->planes = layout->planes;
        metadata->channels = 1;
    }
    return keep_imagej_parts(handle, extras);
}

void lk_extras_free(lk_extras *extras) {
    free(extras->shape_description);
    free(extras->ome_channels);
    free(extras->part_lengths);
    free(extras->parts);
}
