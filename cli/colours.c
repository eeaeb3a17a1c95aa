#include "colours.h"

#include <stddef.h>

#define MAX_STOPS 9

const char *const lk_colour_map_names[] = {"hot", "grey", "viridis", "rainbow", NULL};

/* Evenly spaced colours, as 0xRRGGBB. The rainbow stays bright, as it is dimmed to show density. */
static const struct {
    int count;
    uint32_t stops[MAX_STOPS];
} maps[] = {
    [LK_HOT] = {4, {0x000000, 0xff0000, 0xffff00, 0xffffff}},
    [LK_GREY] = {2, {0x000000, 0xffffff}},
    [LK_VIRIDIS] = {9,
                    {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x27ad81, 0x5cc863, 0xaadc32,
                     0xfde725}},
    [LK_RAINBOW] = {5, {0x4060ff, 0x00e0ff, 0x20ff40, 0xffe000, 0xff3020}},
    /* A circle of hues at one lightness, so that no phase stands out. */
    [LK_CYCLIC] = {9,
                   {0xe68679, 0xd19846, 0x9daf53, 0x50bc90, 0x1bb9cc, 0x6da8ee, 0xaf93e5, 0xd985b8,
                    0xe68679}},
};

/* Green and magenta come first: they add up to white, and most colour-blind eyes tell them apart.
 */
const lk_named_colour lk_channel_colours[] = {
    {"green", {{0, 255, 0}}},    {"magenta", {{255, 0, 255}}}, {"cyan", {{0, 255, 255}}},
    {"yellow", {{255, 255, 0}}}, {"red", {{255, 0, 0}}},       {"blue", {{0, 0, 255}}},
};

void lk_make_palette(lk_colour_map map, lk_colour palette[LK_SHADES]) {
    const int last = LK_SHADES - 1;
    for (int shade = 0; shade <= last; shade++) {
        const int position = shade * (maps[map].count - 1), past = position % last;
        const uint32_t *stop = &maps[map].stops[position / last];
        for (int part = 0, shift = 16; part < 3; part++, shift -= 8) {
            const uint32_t below = stop[0] >> shift & 255, above = stop[past > 0] >> shift & 255;
            palette[shade].parts[part] =
                (uint8_t)((below * (last - past) + above * past + last / 2) / last);
        }
    }
}
