#include "legend.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "grid.h"

/* In dots, which grow with the picture. */
enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 9, ADVANCE = 6, MARGIN = 6, BAR_HEIGHT = 3, TEXT_GAP = 1 };
#define PIXELS_A_DOT 400

/* A row a byte, with its last dot in the lowest bit. The u is drawn as a micro sign. */
static const uint8_t glyphs[128][GLYPH_HEIGHT] = {
    ['0'] = {14, 17, 19, 21, 25, 17, 14},
    ['1'] = {4, 12, 4, 4, 4, 4, 14},
    ['2'] = {14, 17, 1, 2, 4, 8, 31},
    ['3'] = {14, 17, 1, 6, 1, 17, 14},
    ['4'] = {2, 6, 10, 18, 31, 2, 2},
    ['5'] = {31, 16, 30, 1, 1, 17, 14},
    ['6'] = {6, 8, 16, 30, 17, 17, 14},
    ['7'] = {31, 1, 2, 4, 8, 8, 8},
    ['8'] = {14, 17, 17, 14, 17, 17, 14},
    ['9'] = {14, 17, 17, 15, 1, 2, 12},
    ['.'] = {0, 0, 0, 0, 0, 12, 12},
    ['-'] = {0, 0, 0, 31, 0, 0, 0},
    ['+'] = {0, 4, 4, 31, 4, 4, 0},
    ['e'] = {0, 0, 14, 17, 31, 16, 14},
    ['m'] = {0, 0, 26, 21, 21, 21, 21},
    ['n'] = {0, 0, 22, 25, 17, 17, 17},
    ['p'] = {0, 0, 30, 17, 17, 17, 30, 16, 16},
    ['u'] = {0, 0, 17, 17, 17, 19, 29, 16, 16},
    ['x'] = {0, 0, 17, 10, 4, 10, 17},
};

static const lk_colour white = {{255, 255, 255}}, black = {{0, 0, 0}};

typedef struct placement {
    int64_t dot, margin, text_top, bar_top, bar_height;
} placement;

static placement place_legend(const lk_raster *picture) {
    const int64_t side = lk_min(picture->width, 2 * picture->height);
    const int64_t dot = lk_max(1, (side + PIXELS_A_DOT / 2) / PIXELS_A_DOT);
    const int64_t bar_top = picture->height - (MARGIN + BAR_HEIGHT) * dot;
    return (placement){dot, MARGIN * dot, bar_top - (GLYPH_HEIGHT + TEXT_GAP) * dot, bar_top,
                       BAR_HEIGHT * dot};
}

static bool is_tall_enough(const lk_raster *picture, const placement *at) {
    return at->text_top >= picture->height / 2;
}

static void fill(const lk_raster *picture, int64_t left, int64_t top, int64_t width, int64_t height,
                 lk_colour colour) {
    for (int64_t y = lk_max(top, 0); y < lk_min(top + height, picture->height); y++)
        for (int64_t x = lk_max(left, 0); x < lk_min(left + width, picture->width); x++)
            picture->pixels[y * picture->width + x] = colour;
}

/* Black, a dot wider all round, so that what is drawn on it shows on any background. */
static void outline(const lk_raster *picture, const placement *at, int64_t left, int64_t top,
                    int64_t width, int64_t height) {
    fill(picture, left - at->dot, top - at->dot, width + 2 * at->dot, height + 2 * at->dot, black);
}

static int64_t text_width(const placement *at, const char *text) {
    return ((int64_t)strlen(text) * ADVANCE - (ADVANCE - GLYPH_WIDTH)) * at->dot;
}

static void draw_text(const lk_raster *picture, const placement *at, int64_t left,
                      const char *text) {
    const int64_t dot = at->dot;
    outline(picture, at, left, at->text_top, text_width(at, text), GLYPH_HEIGHT * dot);
    for (; *text; text++, left += ADVANCE * dot)
        for (int row = 0; row < GLYPH_HEIGHT; row++)
            for (int column = 0; column < GLYPH_WIDTH; column++)
                if (glyphs[*text & 127][row] >> (GLYPH_WIDTH - 1 - column) & 1)
                    fill(picture, left + column * dot, at->text_top + row * dot, dot, dot, white);
}

/* In the unit that suits a length of `size`. */
static lk_message format_length(const lk_scale *scale, double length, double size, bool with_unit) {
    const double nanometres = lk_scale_nanometres(scale);
    lk_unit unit = scale->unit;
    if (nanometres) {
        for (unit = LK_NM; unit < LK_M; unit++)
            if (size * nanometres < 0.9999 * lk_nanometres(unit + 1))
                break;
        length *= nanometres / lk_nanometres(unit);
    }
    lk_message text = {""};
    lk_append(&text, "%.4g", length);
    if (unit && with_unit)
        lk_append(&text, " %s", lk_unit_name(unit));
    return text;
}

lk_exit lk_draw_scale_bar(const lk_raster *picture, const lk_scale *scale, double pixel,
                          double length) {
    const placement at = place_legend(picture);
    const int64_t right = picture->width - at.margin;
    const bool asked_for = length > 0;
    if (!asked_for) {
        const double shown = lk_scale_nanometres(scale) ? lk_scale_nanometres(scale) : 1;
        length = lk_round_length((double)picture->width * pixel * shown / 4) / shown;
    }
    const lk_message label = format_length(scale, length, length, true);
    const double pixels = round(length / pixel);
    const int64_t label_width = text_width(&at, label.text);
    if (!(pixels >= 1 && pixels <= (double)(right - at.margin)) ||
        label_width > picture->width / 2 || !is_tall_enough(picture, &at))
        return asked_for
                   ? LK_FAILURE("a scale bar of %g pixels does not fit a picture of %lldx%lld",
                                length / pixel, (long long)picture->width,
                                (long long)picture->height)
                   : LK_EXIT_OK;
    const int64_t width = (int64_t)pixels;
    outline(picture, &at, right - width, at.bar_top, width, at.bar_height);
    fill(picture, right - width, at.bar_top, width, at.bar_height, white);
    draw_text(picture, &at, right - lk_max(label_width, (width + label_width) / 2), label.text);
    return LK_EXIT_OK;
}

void lk_draw_colour_key(const lk_raster *picture, const lk_scale *scale, const lk_colour *palette,
                        const double range[2]) {
    const placement at = place_legend(picture);
    const double size = fmax(fabs(range[0]), fabs(range[1]));
    const lk_message low = format_length(scale, range[0], size, false);
    const lk_message high = format_length(scale, range[1], size, true);
    const int64_t high_width = text_width(&at, high.text);
    const int64_t width =
        lk_max(picture->width / 4, text_width(&at, low.text) + 2 * at.margin + high_width);
    if (at.margin + width > picture->width / 2 || !is_tall_enough(picture, &at))
        return;
    outline(picture, &at, at.margin, at.bar_top, width, at.bar_height);
    for (int64_t x = 0; x < width; x++)
        fill(picture, at.margin + x, at.bar_top, 1, at.bar_height, palette[x * LK_SHADES / width]);
    draw_text(picture, &at, at.margin, low.text);
    draw_text(picture, &at, at.margin + width - high_width, high.text);
}
