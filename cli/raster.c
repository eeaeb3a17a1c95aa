#include "raster.h"

#include <math.h>
#include <stdlib.h>

#include "core/util.h"
#include "io/formats.h"

/* This share of the pixels lies beyond each end of the colours. */
#define CLIPPED 0.005

lk_exit lk_raster_check(const char *path) {
    lk_writer writer;
    const bool opened =
        lk_writer_open(&writer, path, &(lk_layout){LUMIK_U8, 1, 1, 1, 3, .rgb = true});
    const lk_exit result = opened ? LK_EXIT_OK : lk_report_file(&writer.file);
    lk_writer_close(&writer);
    return result;
}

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

lk_exit lk_choose_contrast(const float *values, int64_t pixels, lk_colouring *colours) {
    float *samples = malloc(LK_CONTRAST_SAMPLES * sizeof(*samples));
    if (!samples)
        return LK_FAILURE("out of memory for the picture");
    int64_t count = 0;
    for (int64_t i = 0; i < pixels; i += lk_divide_up(pixels, LK_CONTRAST_SAMPLES))
        if (isfinite(values[i]))
            samples[count++] = values[i];
    lk_sort_floats(samples, count);
    const int64_t clipped = (int64_t)(CLIPPED * (double)count);
    colours->low = count ? samples[clipped] : 0;
    colours->high = count ? samples[count - 1 - clipped] : 0;
    free(samples);
    /* In a sparse image, that would clip all there is to see. */
    const bool is_sparse = colours->low == colours->high;
    for (int64_t i = 0; is_sparse && i < pixels; i++) {
        if (isfinite(values[i])) {
            colours->low = fmin(colours->low, values[i]);
            colours->high = fmax(colours->high, values[i]);
        }
    }
    return LK_EXIT_OK;
}

void lk_raster_paint(const lk_raster *picture, int64_t left, const float *values, int64_t width,
                     const lk_colouring *colours) {
    lk_colour palette[LK_SHADES];
    lk_make_palette(colours->map, palette);
    const double span = colours->high - colours->low;
    for (int64_t y = 0; y < picture->height; y++, values += width) {
        lk_colour *row = picture->pixels + y * picture->width + left;
        for (int64_t x = 0; x < width; x++)
            if (!isnan(values[x]))
                row[x] = palette[lk_shade(
                    values[x] == colours->low && !span ? 0.5 : (values[x] - colours->low) / span)];
    }
}
