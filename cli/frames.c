#include "frames.h"

#include <string.h>

#include "io/system.h"
#include "ops/pixels/rows.h"
#include "values.h"

/* The shares of red and blue in brightness, as JPEG has them. */
#define RED 0.299f
#define BLUE 0.114f

lk_exit lk_take_raw_format(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    lk_raw_format *raw = field;
    const char *colon = strchr(flag->given, ':');
    for (lumik_type type = LUMIK_U8; colon && type <= LUMIK_F64; type++)
        if (strcmp(colon + 1, lumik_type_name(type)) == 0)
            raw->type = type;
    lk_message size = {""};
    lk_append(&size, "%.*s", (int)strcspn(flag->given, ":"), flag->given);
    if (!raw->type || !lk_parse_size(size.text, INT32_MAX, raw->size))
        return lk_refuse_flag(flag, "such as 256x256:u16, with a type of u8, i8, u16, i16, u32, "
                                    "i32, f32 or f64");
    return LK_EXIT_OK;
}

static bool open_raw(lk_reader *reader, const char *path, lk_raw_format raw) {
    *reader = (lk_reader){.layout = {raw.type, 1, raw.size[0], raw.size[1], 1, .rgb = false}};
    lk_file *file = &reader->file;
    if (!lk_file_open_stream(file, path) || !lk_layout_check(&reader->layout, file))
        return false;
    reader->layout.planes =
        file->size < 0 ? LK_ENDLESS : file->size / lk_plane_bytes(&reader->layout);
    if (file->size > 0 && lk_is_image_file(path))
        lk_file_set_notice(file, "read as raw pixels, though it starts like an image file");
    return true;
}

static lk_exit open_next(lk_frames *frames) {
    lk_reader *reader = &frames->reader;
    const char *path = frames->paths[frames->next_path++];
    lk_reader_close(reader);
    if (!frames->raw.type && strcmp(path, "-") == 0)
        return LK_WRONG_CALL("standard input needs --raw WxH:TYPE");
    if (frames->raw.type ? !open_raw(reader, path, frames->raw) : !lk_reader_open(reader, path))
        return lk_report_file(&reader->file);
    if (frames->next_path == 1)
        frames->stored = reader->layout;
    const lk_layout *first = &frames->stored, *found = &reader->layout;
    if (found->type != first->type || found->height != first->height ||
        found->width != first->width || found->channels != first->channels)
        return LK_FAILURE("%s: it has %lldx%lld pixels of %lld %s, but %s has %lldx%lld of %lld %s",
                          path, (long long)found->width, (long long)found->height,
                          (long long)found->channels, lumik_type_name(found->type),
                          frames->paths[0], (long long)first->width, (long long)first->height,
                          (long long)first->channels, lumik_type_name(first->type));
    return LK_EXIT_OK;
}

static lk_exit count_frames(lk_frames *frames) {
    const lk_reader *reader = &frames->reader;
    int64_t count = 0;
    while (frames->next_path < frames->path_count) {
        LK_TRY_EXIT(open_next(frames));
        if (reader->layout.planes == LK_ENDLESS && frames->path_count > 1)
            return LK_WRONG_CALL("%s: a pipe must be the only input", reader->file.path);
        if (frames->raw.type && frames->next_path < frames->path_count &&
            reader->file.size % lk_plane_bytes(&reader->layout))
            return LK_FAILURE("%s: its %lld bytes are not whole frames of %lld", reader->file.path,
                              (long long)reader->file.size,
                              (long long)lk_plane_bytes(&reader->layout));
        count += reader->layout.planes;
    }
    frames->layout = frames->stored;
    frames->layout.planes = count;
    if (frames->path_count == 1)
        return LK_EXIT_OK;
    frames->next_path = 0;
    return open_next(frames);
}

lk_exit lk_frames_open(lk_frames *frames, lumik_context *context, const char *const *paths,
                       int count, lk_raw_format raw) {
    *frames = (lk_frames){.paths = paths, .path_count = count, .raw = raw};
    LK_TRY_EXIT(count_frames(frames));
    lk_layout *layout = &frames->layout;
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
        lk_say("%s: colour is read as its brightness", frames->paths[0]);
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

/* Up to `count` frames of the file that is open. */
static bool read_some(lk_frames *frames, char *pixels, int64_t count, int64_t *done) {
    lk_reader *reader = &frames->reader;
    const int64_t frame_bytes = lk_plane_bytes(&frames->layout);
    if (frames->raw.type) {
        int64_t bytes;
        const bool read = lk_file_read_stream(&reader->file, pixels, count * frame_bytes, &bytes);
        *done = bytes / frame_bytes;
        frames->stray_bytes = bytes % frame_bytes;
        return read;
    }
    for (*done = 0; *done < count && reader->planes_done < reader->layout.planes; ++*done) {
        void *frame = pixels + *done * frame_bytes;
        if (!lk_read_plane(reader, frames->colours.data ? frames->colours.data : frame))
            return false;
        if (frames->colours.data)
            find_brightness(&frames->colours, frame);
    }
    return true;
}

lk_exit lk_frames_read(lk_frames *frames, void *pixels, int64_t count, int64_t *done) {
    for (*done = 0;;) {
        int64_t more;
        if (!read_some(frames, (char *)pixels + *done * lk_plane_bytes(&frames->layout),
                       count - *done, &more))
            return lk_report_file(&frames->reader.file);
        lk_report_notice(&frames->reader.file);
        *done += more;
        if (*done == count || frames->next_path == frames->path_count)
            return LK_EXIT_OK;
        LK_TRY_EXIT(open_next(frames));
    }
}

void lk_frames_close(lk_frames *frames) {
    lk_reader_close(&frames->reader);
    lumik_free(&frames->colours);
}
