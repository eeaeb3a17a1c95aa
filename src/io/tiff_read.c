/* Finds the planes of a TIFF: its pages that are like the first full-size one, or else the run of
 * planes that ImageJ and MetaMorph put behind a single page. */
#include "io/formats.h"
#include "io/system.h"
#include "io/tiff_metadata.h"

typedef struct tiff_reader {
    lk_tiff handle;
    lk_tiff_page model;
    lk_extras extras;
    lk_claim claim;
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

/* Chooses the model, counts the planes like it, and returns to the first of them. */
static bool survey_pages(lk_reader *reader, int64_t *pages) {
    tiff_reader *state = reader->state;
    lk_tiff *handle = &state->handle;
    int64_t first = 0;
    for (*pages = 1;; ++*pages) {
        const lk_tiff_page page = lk_tiff_page_describe(handle->tiff);
        if (*pages == 1 || (state->model.reduced && !page.reduced)) {
            state->model = page;
            reader->layout.planes = 0;
            first = *pages - 1;
        }
        if (is_plane(&page, &state->model)) {
            if (!page.reduced && !lk_tiff_page_check(handle, &page))
                return false;
            reader->layout.planes++;
        }
        if (TIFFLastDirectory(handle->tiff))
            return *pages == 1 ||
                   lk_tiff_check(handle, TIFFSetDirectory(handle->tiff, (tdir_t)first));
        if (!next_page(handle))
            return false;
    }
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

static bool accept_claim(lk_reader *reader, int64_t pages) {
    tiff_reader *state = reader->state;
    TIFF *tiff = state->handle.tiff;
    const int64_t claimed = state->claim.planes;
    if (pages == 1 && !is_raw(tiff, &state->model))
        return LK_FILE_FAIL(&reader->file,
                            "its %s claims %lld planes behind one directory, which is not "
                            "supported with compression or tiles",
                            state->claim.by, (long long)claimed);
    const int64_t held = pages == 1 ? room_for_planes(reader, tiff) : reader->layout.planes;
    if (held < claimed)
        return LK_FILE_FAIL(&reader->file,
                            "the file is cut short or mislabelled: its %s claims %lld planes, "
                            "and it holds %lld",
                            state->claim.by, (long long)claimed, (long long)held);
    state->single_directory = true;
    reader->layout.planes = claimed;
    return lk_file_seek(&reader->file, (int64_t)TIFFGetStrileOffset(tiff, 0), SEEK_SET);
}

static bool open_reader(lk_reader *reader) {
    tiff_reader *state = reader->state;
    lk_layout *layout = &reader->layout;
    const lk_tiff_page *model = &state->model;
    int64_t pages;
    if (!lk_tiff_open(&state->handle, &reader->file) || !survey_pages(reader, &pages))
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
    if (!lk_layout_check(layout, &reader->file) ||
        !lk_tiff_read_metadata(&state->handle, model, layout, &state->extras, &state->claim) ||
        (state->claim.planes > layout->planes && !accept_claim(reader, pages)))
        return false;
    state->claim.biased_signed &= layout->type == LUMIK_U16;
    state->extras.type = layout->type;
    state->extras.planes = layout->planes;
    if (state->claim.biased_signed)
        layout->type = LUMIK_I16;
    return true;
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
    if (state->claim.biased_signed)
        for (int64_t i = 0, count = lk_plane_samples(&reader->layout); i < count; i++)
            ((uint16_t *)pixels)[i] ^= 0x8000;
    return true;
}

static void close_reader(lk_reader *reader) {
    tiff_reader *state = reader->state;
    lk_tiff_close(&state->handle);
    lk_extras_free(&state->extras);
}

const lk_decoder lk_tiff_decoder = {sizeof(tiff_reader), open_reader, read_plane, close_reader};
