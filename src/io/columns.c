#include "io/columns.h"

#include <stdlib.h>

#include "core/strided.h"
#include "io/system.h"

#define CHUNK_BYTES (16 << 20)

/* So many lines stay cached while they are read across. */
#define LINES_AT_ONCE 64

static void transpose(char *to, const char *from, int64_t lines, int64_t length, int64_t size) {
    for (int64_t first = 0; first < lines; first += LINES_AT_ONCE)
        for (int64_t i = 0; i < length; i++)
            lk_move_pixels(to + (i * lines + first) * size, size,
                           from + (first * length + i) * size, length * size,
                           lk_min(LINES_AT_ONCE, lines - first), size);
}

static bool sort_planes(lk_file *sorted, lk_file *file, const lk_layout *layout, int64_t size) {
    const int64_t pixels = lk_plane_samples(layout), planes = layout->planes;
    const int64_t most = lk_clamp(CHUNK_BYTES / (planes * size), 1, pixels);
    char *chunk = lk_file_allocate(file, 2 * most * planes * size);
    bool done = chunk && lk_file_create_scratch(sorted);
    for (int64_t first = 0; done && first < pixels; first += most) {
        const int64_t count = lk_min(most, pixels - first);
        char *turned = chunk + most * planes * size;
        done = lk_file_read(file, chunk, count * planes * size);
        transpose(turned, chunk, count, planes, size);
        for (int64_t plane = 0; done && plane < planes; plane++)
            done = lk_file_seek(sorted, (plane * pixels + first) * size, SEEK_SET) &&
                   lk_file_write(sorted, turned + plane * count * size, count * size);
    }
    free(chunk);
    return done;
}

bool lk_columns_read(lk_columns *columns, lk_file *file, const lk_layout *layout, int64_t size,
                     int64_t plane, char *pixels) {
    const int64_t bytes = lk_plane_samples(layout) * size;
    lk_file *source = layout->planes > 1 ? &columns->sorted : file;
    bool done = true;
    if (!columns->plane)
        done = (columns->plane = lk_file_allocate(file, bytes)) &&
               (source == file || sort_planes(source, file, layout, size));
    done = done && (source == file || lk_file_seek(source, plane * bytes, SEEK_SET)) &&
           lk_file_read(source, columns->plane, bytes);
    if (!done)
        return LK_FILE_FAIL(file, "its temporary copy in %s: %s", lk_scratch_folder(),
                            columns->sorted.error);
    transpose(pixels, columns->plane, layout->width, layout->height, size);
    return true;
}

void lk_columns_close(lk_columns *columns) {
    lk_file_close(&columns->sorted);
    free(columns->plane);
}
