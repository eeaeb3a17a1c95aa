#include "input.h"

#include <string.h>

#include "io/system.h"

static void keep_notice(lk_input *input) {
    lk_file *file = &input->reader->file;
    if (file->notice[0] && strcmp(file->notice, input->noticed.notice) != 0) {
        input->noticed = *file;
        input->has_news = true;
    }
    file->notice[0] = '\0';
}

static bool open_next(lk_input *input, bool must_count) {
    lk_reader *reader = input->reader = input->next ? &input->later : &input->first;
    const char *path = input->paths[input->next++];
    lk_reader_close(reader);
    if (input->raw.type ? !lk_reader_open_raw(reader, path, input->raw, must_count)
                        : !lk_reader_open(reader, path))
        return false;
    const lk_layout *first = &input->first.layout, *found = &reader->layout;
    if (found->type != first->type || found->height != first->height ||
        found->width != first->width || found->channels != first->channels)
        return LK_FILE_FAIL(
            &reader->file, "it has %lldx%lld pixels of %lld %s, but %s has %lldx%lld of %lld %s",
            (long long)found->width, (long long)found->height, (long long)found->channels,
            lumik_type_name(found->type), input->paths[0], (long long)first->width,
            (long long)first->height, (long long)first->channels, lumik_type_name(first->type));
    return true;
}

static lk_exit refuse_stray_bytes(const lk_reader *reader) {
    return LK_FAILURE("%s: its %lld bytes are not whole frames of %lld", reader->file.path,
                      (long long)(reader->file.size - reader->raw.offset),
                      (long long)lk_plane_bytes(&reader->layout));
}

lk_exit lk_input_open(lk_input *input, const char *const *paths, int count, lk_raw_format raw,
                      bool must_count) {
    *input = (lk_input){.paths = paths, .count = count, .raw = raw, .are_equally_long = true};
    for (int i = 0; count > 1 && i < count; i++)
        if (lk_is_pipe(paths[i]))
            return LK_WRONG_CALL("%s: a pipe must be the only input", paths[i]);
    int64_t planes = 0;
    while (input->next < count) {
        if (!open_next(input, must_count))
            return lk_report_file(&input->reader->file);
        if (input->next < count && input->reader->stray_bytes)
            return refuse_stray_bytes(input->reader);
        planes += input->reader->layout.planes;
        input->are_equally_long &= input->reader->layout.planes == input->first.layout.planes;
    }
    input->layout = input->first.layout;
    input->layout.planes = planes;
    input->reader = &input->first;
    input->next = 1;
    return LK_EXIT_OK;
}

static void join_axes(lk_input *input) {
    const lk_layout *first = &input->first.layout;
    lk_metadata *axes = &input->layout.metadata;
    axes->rank = 0;
    if (first->planes == 1) {
        axes->depth = (lk_depth){0};
        axes->slices = axes->slices ? input->layout.planes : 0;
    } else if (input->are_equally_long && lk_has_axes(first) &&
               (axes->frames == 1 || lk_axis_pitch(axes, 'T') * axes->frames == first->planes)) {
        char *time = strchr(axes->order, 'T');
        for (; time && time[1]; time++)
            time[0] = time[1], time[1] = 'T';
        axes->frames *= input->count;
    }
}

lk_exit lk_input_open_stack(lk_input *input, const lk_files *files, bool must_count) {
    LK_TRY_EXIT(lk_input_open(input, files->inputs, files->input_count, files->raw, must_count));
    const lk_reader *last = input->count > 1 ? &input->later : &input->first;
    if (last->stray_bytes)
        return refuse_stray_bytes(last);
    if (!input->layout.planes)
        return LK_FAILURE("%s: it holds no plane", last->file.path);
    if (input->count > 1)
        join_axes(input);
    return LK_EXIT_OK;
}

bool lk_input_read(lk_input *input, void *pixels) {
    while (input->reader->planes_done == input->reader->layout.planes) {
        if (input->next == input->count)
            return LK_FILE_FAIL(&input->reader->file, "the input changed while it was read");
        if (!open_next(input, false))
            return false;
    }
    const bool done = lk_read_plane(input->reader, pixels);
    keep_notice(input);
    return done;
}

lk_exit lk_input_check_end(const lk_input *input, int64_t planes) {
    const lk_reader *reader = input->reader;
    if (planes && !reader->stray_bytes)
        return LK_EXIT_OK;
    return LK_FAILURE(
        "%s: it is cut short, after %lld planes and %lld of the next one's %lld bytes",
        reader->file.path, (long long)planes, (long long)reader->stray_bytes,
        (long long)lk_plane_bytes(&input->layout));
}

void lk_input_report_notice(lk_input *input) {
    keep_notice(input);
    if (input->has_news)
        lk_say("%s: %s", input->noticed.path, input->noticed.notice);
    input->has_news = false;
}

void lk_input_close(lk_input *input) {
    lk_reader_close(&input->first);
    lk_reader_close(&input->later);
}
