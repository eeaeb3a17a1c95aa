#include "preview.h"

#include <stdlib.h>

#include "ops/demodulate/demodulate.h"
#include "raster.h"

#define GAP 4

static lk_exit choose_colours(int64_t quantity, const float *values, int64_t pixels,
                              lk_colouring *colours) {
    *colours = quantity == LUMIK_QUANTITY_PHASE ? (lk_colouring){LK_CYCLIC, -LK_PI, LK_PI}
               : quantity == LUMIK_QUANTITY_MEAN || quantity == LUMIK_QUANTITY_VALID
                   ? (lk_colouring){LK_GREY, 0, 1}
                   : (lk_colouring){.map = LK_VIRIDIS};
    const bool fixed = quantity == LUMIK_QUANTITY_PHASE || quantity == LUMIK_QUANTITY_VALID;
    return fixed ? LK_EXIT_OK : lk_choose_contrast(values, pixels, colours);
}

static lk_exit paint_and_save(const lk_cycle_request *request, const lumik_view *images,
                              const lk_raster *picture) {
    const int64_t width = images->shape[2], pixels = picture->height * width;
    lk_message key = {""};
    for (int i = 0; i < request->output_count; i++) {
        const float *values = (const float *)images->data + i * pixels;
        lk_colouring colours;
        LK_TRY_EXIT(choose_colours(request->outputs[i], values, pixels, &colours));
        lk_raster_paint(picture, i * (width + GAP), values, width, &colours);
        lk_append(&key, "%s%s from %.4g to %.4g", i ? ", " : "",
                  lk_quantity_names[request->outputs[i] - 1], colours.low, colours.high);
    }
    LK_TRY_EXIT(lk_raster_save(picture, request->preview));
    lk_say("%s: %s", request->preview, key.text);
    return LK_EXIT_OK;
}

lk_exit lk_preview_save(const lk_cycle_request *request, const lumik_view *images) {
    const int64_t height = images->shape[1],
                  width = images->shape[0] * (images->shape[2] + GAP) - GAP;
    const lk_raster picture = {calloc((size_t)(width * height), sizeof(lk_colour)), width, height};

    const lk_exit result = picture.pixels ? paint_and_save(request, images, &picture)
                                          : LK_FAILURE("out of memory for the preview");
    free(picture.pixels);

    return result;
}
