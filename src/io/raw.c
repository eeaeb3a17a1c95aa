/* Planes without a header. A file is read as it comes, so it may be a camera's pipe. */
#include "core/util.h"
#include "io/formats.h"
#include "io/samples.h"
#include "io/system.h"

#define SKIPPED_AT_ONCE 4096

static bool skip(lk_file *file, int64_t bytes) {
    char unused[SKIPPED_AT_ONCE];
    for (int64_t done; bytes > 0; bytes -= done) {
        if (!lk_file_read_stream(file, unused, lk_min(bytes, SKIPPED_AT_ONCE), &done))
            return false;
        if (!done)
            return LK_FILE_FAIL(file, "it ends before the offset");
    }
    return true;
}

static bool open_reader(lk_reader *reader) {
    const lk_raw_format *raw = &reader->raw;
    lk_file *file = &reader->file;
    lk_layout *layout = &reader->layout;
    *layout = (lk_layout){raw->type, 1, raw->height, raw->width, 1, .rgb = false};
    if (!lk_layout_check(layout, file))
        return false;
    const int64_t bytes = file->size - raw->offset, each = lk_plane_bytes(layout);
    if (file->size >= 0 && bytes < 0)
        return LK_FILE_FAIL(file, "it ends before the offset");
    if (file->size >= 0 && raw->planes > bytes / each)
        return LK_FILE_FAIL(file, "it holds %lld planes of that size, not %lld",
                            (long long)(bytes / each), (long long)raw->planes);
    layout->planes = raw->planes ? raw->planes : file->size < 0 ? LK_ENDLESS : bytes / each;
    reader->stray_bytes = raw->planes || file->size < 0 ? 0 : bytes % each;
    if (file->size > 0 && !raw->offset && lk_is_image_file(file->path))
        lk_file_set_notice(file, "read as raw pixels, though it starts like an image file");
    return skip(file, raw->offset);
}

static bool read_plane(lk_reader *reader, void *pixels) {
    const lk_layout *layout = &reader->layout;
    int64_t done;
    if (!lk_file_read_stream(&reader->file, pixels, lk_plane_bytes(layout), &done))
        return false;
    if (done < lk_plane_bytes(layout)) {
        reader->stray_bytes = done;
        return layout->planes != LK_ENDLESS && LK_FILE_FAIL(&reader->file, "the file is cut short");
    }
    if (reader->raw.is_big_endian == lk_is_little_endian())
        lk_swap_bytes(pixels, lk_plane_samples(layout), lumik_type_size(layout->type));
    return true;
}

const lk_decoder lk_raw_decoder = {0, open_reader, read_plane, NULL};
