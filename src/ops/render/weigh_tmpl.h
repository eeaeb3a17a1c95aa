/* The weights of a group of entries along one axis, found a lane an entry. For draw_tmpl.c. */
#ifndef LK_OPS_RENDER_WEIGH_TMPL_H
#define LK_OPS_RENDER_WEIGH_TMPL_H

#include "ops/render/profile.h"
#include "ops/render/render_kernels.h"
#include "simd/simd.h"

#define GROUP 32
#define QUAD 4 /* pixels in a row of a block */
#define TILE_WIDTH (1 << LK_TILE_WIDTH_BITS)

/* Above this, a difference of tails is as precise as the series. */
#define VERY_WIDE_SHARPNESS 0.5f

/* Pixels count from the start of an entry's first block. */
typedef struct profiles {
    _Alignas(LK_LINE) int blocks[GROUP];
    float lead[GROUP], length[GROUP]; /* pixels before the first one, and after it */
    float distance[GROUP], sharpness[GROUP], scale[GROUP];
    int most_blocks;
    _Alignas(LK_LINE) float weights[TILE_WIDTH / QUAD][GROUP][QUAD];
} profiles;

/* Pixels since the entry's first. */
LK_ALWAYS_INLINE float step_to(const profiles *group, int i, int quad, int pixel) {
    return (float)(quad * QUAD) - group->lead[i] + (float)pixel;
}

LK_ALWAYS_INLINE float cut_off(const profiles *group, int i, float step, float weight) {
    const float scaled = weight * group->scale[i];
    /* As bits, a negative step is greater than any length. */
    return lk_bits_of(step) <= lk_bits_of(group->length[i]) ? scaled : 0;
}

static void weigh_peaks(profiles *restrict group, int quads) {
    for (int quad = 0; quad < quads; quad++) {
        for (int i = 0; i < GROUP; i++) {
            LK_UNROLL for (int pixel = 0; pixel < QUAD; pixel++) {
                const float step = step_to(group, i, quad, pixel);
                const float weight = lk_peak_weight(step + group->distance[i], group->sharpness[i]);
                group->weights[quad][i][pixel] = cut_off(group, i, step, weight);
            }
        }
    }
}

LK_ALWAYS_INLINE float tail_after(const profiles *group, int i, float step) {
    return lk_signed_tail(step + 0.5f + group->distance[i], group->sharpness[i]);
}

static void weigh_wide_fluxes(profiles *restrict group, int quads) {
    float terms[LK_SERIES_TERMS][GROUP];
    for (int i = 0; i < GROUP; i++) {
        const lk_series series = lk_series_of(group->sharpness[i], 1);
        LK_UNROLL for (int k = 0; k < LK_SERIES_TERMS; k++) terms[k][i] = series.terms[k];
    }
    for (int quad = 0; quad < quads; quad++) {
        for (int i = 0; i < GROUP; i++) {
            const lk_series series = {
                {terms[0][i], terms[1][i], terms[2][i], terms[3][i], terms[4][i]}};
            LK_UNROLL for (int pixel = 0; pixel < QUAD; pixel++) {
                const float step = step_to(group, i, quad, pixel);
                const float weight =
                    lk_wide_flux_weight(series, step + group->distance[i], group->sharpness[i]);
                group->weights[quad][i][pixel] = cut_off(group, i, step, weight);
            }
        }
    }
}

/* Leaves the weights of entries that are less sharp than `least` as they are. */
LK_ALWAYS_INLINE void weigh_narrow_fluxes(profiles *restrict group, int quads, float least) {
    float tails[GROUP];
    for (int i = 0; i < GROUP; i++)
        tails[i] = tail_after(group, i, step_to(group, i, 0, -1));
    for (int quad = 0; quad < quads; quad++) {
        for (int i = 0; i < GROUP; i++) {
            float lower = tails[i];
            LK_UNROLL for (int pixel = 0; pixel < QUAD; pixel++) {
                const float step = step_to(group, i, quad, pixel),
                            upper = tail_after(group, i, step);
                const float narrow = cut_off(group, i, step, lk_flux_between(lower, upper));
                float *weight = &group->weights[quad][i][pixel];
                *weight = least && group->sharpness[i] < least ? *weight : narrow;
                lower = upper;
            }
            tails[i] = lower;
        }
    }
}

static void weigh(profiles *group, lumik_model model, int pixels) {
    const int quads = (int)lk_divide_up(pixels, QUAD);
    if (model == LUMIK_MODEL_PEAK) {
        weigh_peaks(group, quads);
        return;
    }
    int very_wide = 0, narrow_pixels = 0;
    for (int i = 0; i < GROUP; i++) {
        const bool is_wide = group->sharpness[i] < LK_WIDE_SHARPNESS;
        const int end = (int)(group->lead[i] + group->length[i]) + 1,
                  narrow_end = is_wide ? 0 : end;
        very_wide += group->sharpness[i] < VERY_WIDE_SHARPNESS;
        narrow_pixels = narrow_end > narrow_pixels ? narrow_end : narrow_pixels;
    }
    if (narrow_pixels && !very_wide) { /* one pass can serve them all */
        weigh_narrow_fluxes(group, quads, 0);
        return;
    }
    weigh_wide_fluxes(group, quads);
    if (narrow_pixels)
        weigh_narrow_fluxes(group, (int)lk_divide_up(narrow_pixels, QUAD), LK_WIDE_SHARPNESS);
}

#endif
