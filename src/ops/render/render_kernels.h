/* The CPU's two steps: sorting points into tiles, and drawing a tile. */
#ifndef LK_OPS_RENDER_RENDER_KERNELS_H
#define LK_OPS_RENDER_RENDER_KERNELS_H

#include "core/isa.h"
#include "ops/render/plan.h"

/* The largest tile has 2 to the power of these columns and rows. */
#define LK_TILE_WIDTH_BITS 8
#define LK_TILE_HEIGHT_BITS 7

/* Rows are sorted in runs of at most this many. */
#define LK_SORT_RUN 256

/* The part of a point that lies in one tile. Arrays are indexed by LK_ALONG_X and LK_ALONG_Y. */
typedef struct lk_entry {
    _Alignas(8) float distance[2]; /* from the point to its first pixel */
    float sigma[2];
    uint32_t pixels; /* see lk_pack_span() */
    float intensity;
} lk_entry;

/* The first and last pixel, counted from the tile's corner, take a byte each. */
static inline uint32_t lk_pack_span(int along, int first, int last) {
    return ((uint32_t)first | (uint32_t)last << 8) << 16 * along;
}

static inline lk_span lk_unpack_span(int along, uint32_t pixels) {
    return (lk_span){(int)(pixels >> 16 * along & 0xff), (int)(pixels >> (16 * along + 8) & 0xff)};
}

/* Tiles are numbered by slice, then row, then column. */
typedef struct lk_sorter {
    const lk_render_plan *plan;

    int bits[2];
    int64_t tiles_across, tiles_down;
} lk_sorter;

typedef struct lk_tally {
    int64_t drawn, skipped;
} lk_tally;

typedef struct lk_sort_kernels {
    /* Adds the entries that the rows make to each tile's count. */
    void (*count)(const lk_sorter *sorter, int64_t first, int rows, int64_t *counts,
                  lk_tally *tally);
    /* Writes them at each tile's cursor, which moves on. */
    void (*file)(const lk_sorter *sorter, int64_t first, int rows, int64_t *cursors,
                 lk_entry *entries);
} lk_sort_kernels;

/* Pixels of a tile, without the bottom row and right column. */
typedef struct lk_box {
    int top, bottom, left, right;
} lk_box;

typedef enum lk_flush { LK_FLUSH_ADDS, LK_FLUSH_STORES, LK_FLUSH_STREAMS } lk_flush;

/* A sheet is where a thread adds up one tile. Its layout is the kernels' own. */
typedef struct lk_draw_kernels {
    int64_t sheet_bytes;
    void (*draw)(void *sheet, lumik_model model, const lk_entry *entries, int64_t count);
    /* Moves a box of the sheet, and maybe some pixels round it, to `tile` and leaves zeros. */
    void (*flush)(void *sheet, lk_box box, const lk_stack *tile, lk_flush how);
} lk_draw_kernels;

LK_DECLARE_TABLES(lk_sort_kernels, lk_sort_kernels);
LK_DECLARE_TABLES(lk_draw_kernels, lk_draw_kernels);

#endif
