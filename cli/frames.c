#include "frames.h"

#include "ops/pixels/rows.h"

/* The shares of red and blue in brightness, as JPEG has them. */
#define RED 0.299f
#define BLUE 0.114f

lk_exit lk_frames_open(lk_frames *frames, lumik_context *context, const char *const *paths,
                       int count, lk_raw_format raw) {
    *frames = (lk_frames){0};
    LK_TRY_EXIT(lk_input_open(&frames->stored, paths, count, raw, false));
    frames->stray_bytes = (count > 1 ? &frames->stored.later : &frames->stored.first)->stray_bytes;
    lk_layout *layout = &frames->layout;
    *layout = frames->stored.layout;
    if (layout->channels == 1)
        return LK_EXIT_OK;
    if (!layout->rgb)
        return LK_FAILURE("%s: a pixel has %lld channels, but must be grey or RGB", paths[0],
                          (long long)layout->channels);

    const lumik_view like =
        lumik_view_2d(NULL, layout->type, layout->height * layout->width, layout->channels);
    layout->type = LUMIK_F32;
    layout->channels = 1;
    layout->rgb = false;
    return lk_report_status(context,
                            lumik_allocate(context, &like, LUMIK_MEMORY_HOST, &frames->colours));
}

void lk_frames_mention_colour(const lk_frames *frames) {
    if (frames->colours.data)
        lk_say("%s: colour is read as its brightness", frames->stored.paths[0]);
}

/* From green and the differences to it, so that grey stays exact. */
static void find_brightness(const lumik_view *colours, float *brightness) {
    for (int64_t first = 0; first < colours->shape[0]; first += LK_CHUNK) {
        const int64_t count = lk_min(LK_CHUNK, colours->shape[0] - first);
        float parts[3][LK_CHUNK];
        for (int part = 0; part < 3; part++) {
            const lk_row row = {(char *)colours->data + part * colours->strides[1],
                                (lumik_type)colours->type, colours->strides[0]};
            lk_convert_row(&lk_converters_baseline, lk_packed_row(parts[part], LUMIK_F32),
                           lk_row_from(row, first), count);
        }
        for (int64_t i = 0; i < count; i++)
            brightness[first + i] = parts[1][i] + RED * (parts[0][i] - parts[1][i]) +
                                    BLUE * (parts[2][i] - parts[1][i]);
    }
}

lk_exit lk_frames_read(lk_frames *frames, void *pixels, int64_t count, int64_t *done) {
    lk_input *stored = &frames->stored;
    for (*done = 0; *done < count && frames->done != frames->layout.planes;
         ++*done, frames->done++) {
        void *frame = (char *)pixels + *done * lk_plane_bytes(&frames->layout);
        if (!lk_input_read(stored, frames->colours.data ? frames->colours.data : frame)) {
            frames->stray_bytes = stored->reader->stray_bytes;
            return stored->reader->file.error[0] ? lk_report_file(&stored->reader->file)
                                                 : LK_EXIT_OK;
        }
        lk_input_report_notice(stored);
        if (frames->colours.data)
            find_brightness(&frames->colours, frame);
    }
    return LK_EXIT_OK;
}

void lk_frames_close(lk_frames *frames) {
    lk_input_close(&frames->stored);
    lumik_free(&frames->colours);
}
