/* Colour maps, and the colours of channels. */
#ifndef LK_CLI_COLOURS_H
#define LK_CLI_COLOURS_H

#include <stdint.h>

#include "core/util.h"

#define LK_SHADES 256
#define LK_CHANNEL_COLOURS 6

/* Red, green and blue, from 0 to 255. */
typedef struct lk_colour {
    uint8_t parts[3];
} lk_colour;

typedef enum lk_colour_map { LK_HOT = 1, LK_GREY, LK_VIRIDIS, LK_RAINBOW, LK_CYCLIC } lk_colour_map;

/* From LK_HOT to LK_RAINBOW; ends with NULL. */
extern const char *const lk_colour_map_names[];

void lk_make_palette(lk_colour_map map, lk_colour palette[LK_SHADES]);

/* From a share of the range. NaN is the first. */
static inline int lk_shade(double share) {
    return share >= 1 ? LK_SHADES - 1 : share > 0 ? (int)(share * (LK_SHADES - 1) + 0.5) : 0;
}

static inline void lk_add_light(lk_colour *pixel, lk_colour colour, int brightness) {
    for (int part = 0; part < 3; part++) {
        const int light = (colour.parts[part] * brightness + LK_SHADES / 2) / (LK_SHADES - 1);
        pixel->parts[part] = (uint8_t)lk_min(pixel->parts[part] + light, UINT8_MAX);
    }
}

typedef struct lk_named_colour {
    const char *name;
    lk_colour colour;
} lk_named_colour;

extern const lk_named_colour lk_channel_colours[LK_CHANNEL_COLOURS];

#endif
