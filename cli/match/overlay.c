#include "overlay.h"

#include <math.h>
#include <stdlib.h>

#include "core/util.h"
#include "raster.h"

#define LONGEST_BARB 5

static const lk_colour found_colour = {{0, 255, 0}}, missing_colour = {{255, 0, 0}};

static void draw_line(const lk_raster *picture, double y, double x, double dy, double dx,
                      lk_colour colour) {
    const double length = fmax(fmax(fabs(dy), fabs(dx)), 1);
    /* By then it has left the picture. */
    const int64_t steps = (int64_t)fmin(ceil(length), (double)(picture->width + picture->height));
    for (int64_t step = 0; step <= steps; step++) {
        const double way = fmin((double)step / length, 1);
        const double row = round(y + way * dy), column = round(x + way * dx);
        if (row >= 0 && row < (double)picture->height && column >= 0 &&
            column < (double)picture->width)
            picture->pixels[(int64_t)row * picture->width + (int64_t)column] = colour;
    }
}

/* Crossed out if it is missing, for eyes that do not tell the colours apart. */
static void draw_box(const lk_raster *picture, double y, double x, double dy, double dx,
                     bool found) {
    const lk_colour colour = found ? found_colour : missing_colour;
    for (int side = 0; side < 2; side++) {
        draw_line(picture, y + side * dy, x, 0, dx, colour);
        draw_line(picture, y, x + side * dx, dy, 0, colour);
        if (!found)
            draw_line(picture, y + side * dy, x, side ? -dy : dy, dx, colour);
    }
}

static void draw_arrow(const lk_raster *picture, double y, double x, double dy, double dx) {
    draw_line(picture, y, x, dy, dx, found_colour);
    const double barb = fmin(LONGEST_BARB / hypot(dy, dx), 0.4);
    for (int side = -1; side <= 1; side += 2)
        draw_line(picture, y + dy, x + dx, barb * (side * dx / 2 - dy),
                  barb * (-side * dy / 2 - dx), found_colour);
}

static void draw_match(const lk_raster *picture, const lk_pattern *pattern,
                       const lumik_match *match, double arrows) {
    const double down = (double)pattern->pixels.shape[0] - 1,
                 across = (double)pattern->pixels.shape[1] - 1;
    const double *place = pattern->place;
    const bool placed = !isnan(place[0]);
    if (match->found && placed && arrows)
        draw_arrow(picture, place[0] + down / 2, place[1] + across / 2,
                   arrows * (match->subpixel_y - place[0]),
                   arrows * (match->subpixel_x - place[1]));
    else if (!match->found && placed)
        draw_box(picture, place[0], place[1], down, across, false);
    else
        draw_box(picture, (double)match->y, (double)match->x, down, across, match->found);
}

static lk_exit paint_frame(lumik_context *context, const lumik_view *frame,
                           const lumik_view *values, const lk_raster *picture) {
    LK_TRY_EXIT(lk_report_status(context, lumik_copy(context, frame, values)));
    lk_colouring grey = {.map = LK_GREY};
    LK_TRY_EXIT(lk_choose_contrast(values->data, picture->width * picture->height, &grey));
    lk_raster_paint(picture, 0, values->data, picture->width, &grey);
    return LK_EXIT_OK;
}

lk_exit lk_overlay_save(lumik_context *context, const lk_match_request *request,
                        const lumik_view *frame, const lk_patterns *patterns,
                        const lumik_match *matches) {
    const int64_t height = frame->shape[0], width = frame->shape[1];
    const lk_raster picture = {calloc((size_t)(height * width), sizeof(lk_colour)), width, height};
    float *floats = calloc((size_t)(height * width), sizeof(*floats));
    const lumik_view values = lumik_view_2d(floats, LUMIK_F32, height, width);
    lk_exit result = picture.pixels && floats ? paint_frame(context, frame, &values, &picture)
                                              : LK_FAILURE("out of memory for the overlay");
    for (int64_t i = 0; !result && i < patterns->count; i++)
        draw_match(&picture, &patterns->list[i], &matches[i], request->arrows);
    if (!result)
        result = lk_raster_save(&picture, request->overlay);
    free(picture.pixels);
    free(floats);
    return result;
}
