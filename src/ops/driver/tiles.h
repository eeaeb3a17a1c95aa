/* Cuts host stacks into tiles and shares them among threads. */
#ifndef LK_OPS_DRIVER_TILES_H
#define LK_OPS_DRIVER_TILES_H

#include "core/parallel.h"
#include "core/stack.h"
#include "ops/pixels/rows.h"

/* A whole plane of an image, or a ring that holds the latest rows of some of its columns. */
typedef struct lk_plane {
    char *data; /* at `first_column` */
    lumik_type type;
    int64_t height, width;
    int64_t row_stride, pixel_stride;
    int64_t z, planes, plane_stride; /* its place in its stack */
    int64_t first_column;
    int64_t row_mask; /* a ring's length less one, or else all ones */
    bool streamed;    /* too large for the caches: better written past them */
} lk_plane;

/* Without its bottom row and right column. */
typedef struct lk_area {
    int64_t top, bottom, left, right;
} lk_area;

typedef struct lk_tile {
    lk_plane image, out;
    lk_area area; /* of `out` */
    char *memory; /* the thread's own */
    lk_worker *worker;
    int64_t pixels_per_report;
} lk_tile;

/* A tile's memory should stay within a core's second-level cache. Apart from that, the wider the
 * better: main memory is fastest in long runs. */
#define LK_TILE_BYTES ((int64_t)300 << 10)
#define LK_NARROWEST_TILE 256

typedef struct lk_tiling {
    void (*run)(const void *plan, const lk_tile *tile);
    /* Bytes of memory that a tile this wide needs; NULL for none. */
    int64_t (*memory_size)(const void *plan, int64_t width);
    const void *plan;
    int64_t extra_planes, extra_rows, extra_columns; /* that a tile reads beyond its own */
    int64_t widest;                                  /* 0 for any width */
    double cost;                                     /* as in lk_job */
} lk_tiling;

lumik_status lk_for_tiles(lumik_context *context, const lk_tiling *tiling, const lk_stack *image,
                          const lk_stack *out);

lk_plane lk_plane_of(const lk_stack *stack, int64_t index);

static inline lk_row lk_stack_row(const lk_stack *stack, int64_t z, int64_t y) {
    return (lk_row){lk_stack_pixel(stack, z, y, 0), stack->type, stack->pixel_stride};
}

static inline lk_row lk_plane_row(const lk_plane *plane, int64_t y, int64_t x) {
    const int64_t offset =
        (y & plane->row_mask) * plane->row_stride + (x - plane->first_column) * plane->pixel_stride;
    return (lk_row){plane->data + offset, plane->type, plane->pixel_stride};
}

static inline int64_t lk_area_width(const lk_area *area) {
    return area->right - area->left;
}

/* Counts rows of the tile as done. False when the work is cancelled. */
static inline bool lk_finish_rows(const lk_tile *tile, int64_t rows) {
    return lk_advance(tile->worker, rows * lk_area_width(&tile->area), tile->pixels_per_report);
}

#endif
