/* Templates, and the shares of work that they are cut into. Shared by C and CUDA code. */
#ifndef LK_OPS_MATCH_PLAN_H
#define LK_OPS_MATCH_PLAN_H

#include <lumik/match.h>

#include "core/types.h"

/* Rows of templates and masks are padded with zeros to a multiple of this many pixels. */
#define LK_TEMPLATE_ALIGNMENT 64

/* The most positions on a side of a tile. */
#define LK_MATCH_TILE 32

/* Integers of up to 16 bits are summed exactly, and other pixels as doubles. */
typedef union lk_total {
    int64_t exact;
    double real;
} lk_total;

LK_INLINE bool lk_sums_exactly(lumik_type type) {
    return type <= LUMIK_I16;
}

/* Over the template's pixels, at one position. */
typedef struct lk_position_sums {
    lk_total main;            /* of the metric's own term; for ZNCC, the products */
    lk_total pixels, squares; /* of the frame, for ZNCC */
} lk_position_sums;

typedef struct lk_template {
    /* Bytes into the matcher's store. Pixels are 0 outside the mask, whose bytes are 0 or 1. */
    int64_t pixels, mask; /* the mask's is 0 where there is none */
    int height, width, pitch;
    int top, left, rows, columns; /* of its window */
    int64_t first_score;
    int64_t count; /* of its pixels within the mask */
    lk_total sum, squares;
    /* For ZNCC of floats: is taken from template and frame, so that a bright level does not cancel
     * the digits. `sum` and `squares` are without it. */
    double level;
    double spread; /* count^2 times its variance; 0 if it is flat */
    double threshold;
} lk_template;

/* Positions, counted from a window's corner. Without the bottom row and right column. */
typedef struct lk_positions {
    int top, bottom, left, right;
} lk_positions;

/* One band of a template's rows, over one tile of its positions. */
typedef struct lk_share {
    int index; /* of the template */
    lk_positions tile;
    int first_row, end_row;
    int band, bands;
    int tile_number, tiles;
    int64_t first_tile;    /* of the template */
    int64_t first_partial; /* of the template, if it has several bands */
    int64_t work;
} lk_share;

/* A lumik_match without its size. */
typedef struct lk_match_record {
    int64_t y, x;
    double subpixel_y, subpixel_x, score, runner_up;
    int64_t found, status;
} lk_match_record;

typedef struct lk_match_rules {
    lumik_type type;
    lumik_metric metric;
    int peak_radius;
} lk_match_rules;

/* On the GPU, whichever block ends a tile's last band leaves the tile's best position here. */
typedef struct lk_tile_state {
    double merit;
    int place;
    unsigned finished_bands;
} lk_tile_state;

/* What a back end holds, in its own memory. */
typedef struct lk_match_state {
    const char *store;
    const lk_template *templates;
    const lk_share *shares;
    int64_t share_count;
    lk_position_sums *partials; /* for each band of a template, for each position */
    double *scores;
    unsigned *finished; /* for each template: shares on the CPU, and tiles on the GPU */
    lk_tile_state *tiles;
} lk_match_state;

/* The part of `wanted` at which the template lies within the frame. */
LK_INLINE lk_positions lk_within_frame(const lk_template *pattern, lk_positions wanted,
                                       int64_t height, int64_t width) {
    const lk_positions within = {
        (int)lk_clamp(-pattern->top, wanted.top, wanted.bottom),
        (int)lk_clamp(height - pattern->height + 1 - pattern->top, wanted.top, wanted.bottom),
        (int)lk_clamp(-pattern->left, wanted.left, wanted.right),
        (int)lk_clamp(width - pattern->width + 1 - pattern->left, wanted.left, wanted.right),
    };
    return within;
}

LK_INLINE lk_positions lk_tried_positions(const lk_template *pattern, int64_t height,
                                          int64_t width) {
    const lk_positions all = {0, pattern->rows, 0, pattern->columns};
    return lk_within_frame(pattern, all, height, width);
}

LK_INLINE bool lk_is_among(lk_positions positions, int y, int x) {
    return y >= positions.top && y < positions.bottom && x >= positions.left && x < positions.right;
}

LK_INLINE bool lk_has_positions(lk_positions positions) {
    return positions.top < positions.bottom && positions.left < positions.right;
}

#endif
