#include "raster.h"

#include <stdlib.h>

#include "io/formats.h"

lk_exit lk_raster_save(const lk_raster *picture, const char *path) {
    const lk_layout layout = {LUMIK_U8, 1, picture->height, picture->width, 3, .rgb = true};
    lk_writer writer;
    const bool done = lk_writer_open(&writer, path, &layout) &&
                      lk_write_plane(&writer, picture->pixels) && lk_writer_commit(&writer);
    const lk_exit result = done ? LK_EXIT_OK : lk_report_file(&writer.file);
    lk_writer_close(&writer);
    return result;
}

static int compare_floats(const void *a, const void *b) {
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

void lk_sort_floats(float *values, int64_t count) {
    qsort(values, (size_t)count, sizeof(*values), compare_floats);
}
