/* Finds the planes of a TIFF: its pages that are like the first full-size one, or else the run of
 * planes that ImageJ and MetaMorph put behind a single page. */
#include "io/depth.h"
#include "io/formats.h"
#include "io/imagej.h"
#include "io/system.h"
#include "io/tiff_page.h"

/* MetaMorph's UIC2 has an entry for each plane. */
#define TAG_METAMORPH_PLANES 33629

typedef struct tiff_reader {
    lk_tiff handle;
    lk_tiff_page model;
    lk_imagej imagej;
    bool single_directory;
} tiff_reader;

static bool is_plane(const lk_tiff_page *page, const lk_tiff_page *model) {
    return page->height == model->height && page->width == model->width &&
           page->channels == model->channels && page->sample.number == model->sample.number &&
           page->sample.bits == model->sample.bits && page->reduced == model->reduced;
}

/* Only ever steps forward: TIFFSetDirectory walks from the start of the file each time. */
static bool next_page(lk_tiff *handle) {
    return lk_tiff_check(handle, TIFFReadDirectory(handle->tiff));
}

static void read_metadata(tiff_reader *state, lk_metadata *metadata) {
    TIFF *tiff = state->handle.tiff;
    const char *description = "";
    float x = 0, y = 0;
    uint16_t unit = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    *metadata = (lk_metadata){.x_resolution = x, .y_resolution = y, .resolution_unit = unit};
    state->imagej = lk_imagej_parse(description, metadata);
    lk_read_depth(description, state->model.channels, metadata);
}

/* Chooses the model, counts the planes like it, and returns to the first page. */
static bool survey_pages(lk_reader *reader, int64_t *pages) {
    tiff_reader *state = reader->state;
    lk_tiff *handle = &state->handle;
    for (*pages = 1;; ++*pages) {
        const lk_tiff_page page = lk_tiff_page_describe(handle->tiff);
        if (*pages == 1 || (state->model.reduced && !page.reduced)) {
            state->model = page;
            reader->layout.planes = 0;
            read_metadata(state, &reader->layout.metadata);
        }
        if (is_plane(&page, &state->model)) {
            if (!page.reduced && !lk_tiff_page_check(handle, &page))
                return false;
            reader->layout.planes++;
        }
        if (TIFFLastDirectory(handle->tiff))
            return *pages == 1 || lk_tiff_check(handle, TIFFSetDirectory(handle->tiff, 0));
        if (!next_page(handle))
            return false;
    }
}

static int64_t metamorph_planes(TIFF *tiff) {
    /* libtiff registers a tag that it does not know with a 32-bit count. */
    const TIFFField *field = TIFFFindField(tiff, TAG_METAMORPH_PLANES, TIFF_ANY);
    uint32_t count = 0;
    void *entries;
    if (field && TIFFFieldPassCount(field) && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff, TAG_METAMORPH_PLANES, &count, &entries);
    return count;
}

/* Whether the page's pixels lie in the file just as they will in memory, but for byte order. */
static bool is_raw(TIFF *tiff, const lk_tiff_page *page) {
    if (page->compression != COMPRESSION_NONE || page->planar || TIFFIsTiled(tiff) ||
        !lk_sample_is_native(page->sample))
        return false;
    for (uint32_t strip = 1; strip < TIFFNumberOfStrips(tiff); strip++)
        if (TIFFGetStrileOffset(tiff, strip) !=
            TIFFGetStrileOffset(tiff, strip - 1) + TIFFStripSize64(tiff))
            return false;
    return true;
}

/* How many planes fit from the first strip to the directory, or else to the end of the file. */
static int64_t room_for_planes(const lk_reader *reader, TIFF *tiff) {
    const uint64_t start = TIFFGetStrileOffset(tiff, 0), directory = TIFFCurrentDirOffset(tiff);
    const uint64_t end = directory > start ? directory : (uint64_t)reader->file.size;
    return start < end ? (int64_t)(end - start) / lk_plane_bytes(&reader->layout) : 0;
}

static bool accept_claim(lk_reader *reader, int64_t claimed, int64_t pages) {
    tiff_reader *state = reader->state;
    TIFF *tiff = state->handle.tiff;
    if (pages == 1 && !state->imagej.images && !is_raw(tiff, &state->model))
        return LK_FILE_FAIL(&reader->file, "a compressed MetaMorph stack is not supported");
    const bool raw = pages == 1 && is_raw(tiff, &state->model);
    const int64_t held = raw ? room_for_planes(reader, tiff) : reader->layout.planes;
    if (held < claimed)
        return LK_FILE_FAIL(&reader->file,
                            "the file is cut short or mislabelled: its %s claims %lld planes, "
                            "and it holds %lld",
                            state->imagej.images ? "ImageJ description" : "MetaMorph tag",
                            (long long)claimed, (long long)held);
    state->single_directory = true;
    reader->layout.planes = claimed;
    return lk_file_seek(&reader->file, (int64_t)TIFFGetStrileOffset(tiff, 0), SEEK_SET);
}

static bool open_reader(lk_reader *reader) {
    tiff_reader *state = reader->state;
    lk_layout *layout = &reader->layout;
    const lk_tiff_page *model = &state->model;
    int64_t pages;
    /* No mapping, and no chopping of a large strip into many small reads. */
    if (!lk_tiff_open(&state->handle, &reader->file, "rmc") || !survey_pages(reader, &pages))
        return false;
    /* The survey checks no thumbnail, in case a full-size page follows. */
    if (model->reduced && !lk_tiff_page_check(&state->handle, model))
        return false;
    if (layout->planes < pages)
        lk_file_set_notice(&reader->file,
                           "left out %lld of %lld pages: thumbnails, or of another size or type",
                           (long long)(pages - layout->planes), (long long)pages);

    layout->type = lk_sample_type(model->sample);
    layout->height = model->height;
    layout->width = model->width;
    layout->channels = model->channels;
    layout->rgb = model->channels >= 3 && (model->photometric == PHOTOMETRIC_RGB ||
                                           model->photometric == PHOTOMETRIC_YCBCR);
    state->imagej.biased_signed &= layout->type == LUMIK_U16;
    if (state->imagej.biased_signed)
        layout->type = LUMIK_I16;
    if (!lk_layout_check(layout, &reader->file))
        return false;

    /* Bio-Formats counts the samples of a colour page as ImageJ channels. */
    if (layout->channels > 1 && layout->metadata.channels == layout->channels &&
        state->imagej.images == layout->planes * layout->channels) {
        state->imagej.images = layout->planes;
        layout->metadata.channels = 1;
    }
    const int64_t claimed =
        state->imagej.images ? state->imagej.images : metamorph_planes(state->handle.tiff);
    return claimed <= layout->planes || accept_claim(reader, claimed, pages);
}

static bool read_raw_plane(lk_reader *reader, void *pixels) {
    const tiff_reader *state = reader->state;
    const lk_layout *layout = &reader->layout;
    if (!lk_file_read(&reader->file, pixels, lk_plane_bytes(layout)))
        return false;
    if (TIFFIsByteSwapped(state->handle.tiff))
        lk_swap_bytes(pixels, lk_plane_samples(layout), lumik_type_size(layout->type));
    return true;
}

static bool read_next_page(lk_reader *reader, void *pixels) {
    tiff_reader *state = reader->state;
    lk_tiff *handle = &state->handle;
    for (bool step = reader->planes_done > 0;; step = true) {
        if (step && !next_page(handle))
            return false;
        const lk_tiff_page page = lk_tiff_page_describe(handle->tiff);
        if (is_plane(&page, &state->model))
            return lk_tiff_page_check(handle, &page) && lk_tiff_page_read(handle, &page, pixels);
    }
}

static bool read_plane(lk_reader *reader, void *pixels) {
    const tiff_reader *state = reader->state;
    if (state->single_directory ? !read_raw_plane(reader, pixels) : !read_next_page(reader, pixels))
        return false;
    if (state->imagej.biased_signed)
        for (int64_t i = 0, count = lk_plane_samples(&reader->layout); i < count; i++)
            ((uint16_t *)pixels)[i] ^= 0x8000;
    return true;
}

static void close_reader(lk_reader *reader) {
    tiff_reader *state = reader->state;
    lk_tiff_close(&state->handle);
}

const lk_decoder lk_tiff_decoder = {sizeof(tiff_reader), open_reader, read_plane, close_reader};
