#include "preview.h"

#include <stdlib.h>

#include "ops/demodulate/demodulate.h"
#include "raster.h"

#define GAP 4

/* This share of the pixels lies beyond each end of the colours. */
#define CLIPPED 0.005

typedef struct colouring {
    lk_colour_map map;
    double low, high;
} colouring;

static colouring choose_colours(int64_t quantity, const float *values, int64_t pixels,
                                float *samples) {
    if (quantity == LUMIK_QUANTITY_PHASE)
        return (colouring){LK_CYCLIC, -LK_PI, LK_PI};
    if (quantity == LUMIK_QUANTITY_VALID)
        return (colouring){LK_GREY, 0, 1};
    int64_t count = 0;
    for (int64_t i = 0; i < pixels; i += lk_divide_up(pixels, LK_CONTRAST_SAMPLES))
        if (isfinite(values[i]))
            samples[count++] = values[i];
    lk_sort_floats(samples, count);
    const int64_t clipped = (int64_t)(CLIPPED * (double)count);
    return (colouring){quantity == LUMIK_QUANTITY_MEAN ? LK_GREY : LK_VIRIDIS,
                       count ? samples[clipped] : 0, count ? samples[count - 1 - clipped] : 0};
}

/* NaN stays black. */
static void paint(const lk_raster *picture, int64_t left, const float *values, int64_t width,
                  const colouring *colours) {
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

static lk_exit paint_and_save(const lk_cycle_request *request, const lumik_view *images,
                              const lk_raster *picture, float *samples) {
    const int64_t width = images->shape[2], pixels = picture->height * width;
    lk_message key = {""};
    for (int i = 0; i < request->output_count; i++) {
        const float *values = (const float *)images->data + i * pixels;
        const colouring colours = choose_colours(request->outputs[i], values, pixels, samples);
        paint(picture, i * (width + GAP), values, width, &colours);
        lk_append(&key, "%s%s from %.4g to %.4g", i ? ", " : "",
                  lk_quantity_names[request->outputs[i] - 1], colours.low, colours.high);
    }
    LK_TRY_EXIT(lk_raster_save(picture, request->preview));
    lk_say("%s: %s", request->preview, key.text);
    return LK_EXIT_OK;
}

lk_exit lk_preview_check(const lk_cycle_request *request) {
    lk_writer writer;
    const bool opened =
        lk_writer_open(&writer, request->preview, &(lk_layout){LUMIK_U8, 1, 1, 1, 3, .rgb = true});
    const lk_exit result = opened ? LK_EXIT_OK : lk_report_file(&writer.file);
    lk_writer_close(&writer);
    return result;
}

lk_exit lk_preview_save(const lk_cycle_request *request, const lumik_view *images) {
    const int64_t height = images->shape[1],
                  width = images->shape[0] * (images->shape[2] + GAP) - GAP;
    const lk_raster picture = {calloc((size_t)(width * height), sizeof(lk_colour)), width, height};
    float *samples = malloc(LK_CONTRAST_SAMPLES * sizeof(*samples));
    const lk_exit result = picture.pixels && samples
                               ? paint_and_save(request, images, &picture, samples)
                               : LK_FAILURE("out of memory for the preview");
    free(picture.pixels);
    free(samples);
    return result;
}
