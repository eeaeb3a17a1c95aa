/* A stencil on the CPU moves down a tile with a ring of the rows under its window.
 *
 * Rows enter the ring converted, aligned and with their borders in place, so kernels know nothing
 * of types, strides or edges, and may read a little past the end of a row. */
#ifndef LK_OPS_STENCIL_STAGE_H
#define LK_OPS_STENCIL_STAGE_H

#include "ops/driver/tiles.h"
#include "ops/stencil/extent.h"
#include "ops/stencil/prefetch.h"

/* Bytes before and after each row of a stage that kernels may use. */
#define LK_ROW_FRONT LK_LINE
#define LK_ROW_BACK (6 * LK_LINE)

typedef struct lk_stage lk_stage;

/* One stencil, ready to run. Threads share it. Each kind embeds it as its first member. */
typedef struct lk_pass {
    /* Writes the next `batch` rows, or as many as are left, and returns how many. */
    int (*step)(lk_stage *stage);
    int batch;
    lk_extent extent;
    lumik_border border; /* never DEFAULT or IGNORE */
    lumik_type type;     /* of the results; the ring's pixels have its size */
    lk_import import;
    uint64_t flip;
    lk_pixel outside;     /* the constant border, imported */
    bool narrow_ring;     /* rows are filtered along x before they enter it */
    bool follows_target;  /* the ring's columns share the alignment of the target's */
    bool prefetches_near; /* as in lk_prefetch */
    int spare_rows;
    const lk_converters *converters;
    double cost; /* as in lk_job */
} lk_pass;

/* A pass on its way through one tile. */
struct lk_stage {
    const lk_pass *pass;
    lk_plane source, target;
    bool has_margins; /* the source holds its own pixels beyond its edges */
    lk_area area;
    int64_t y;      /* the next row to write */
    int64_t loaded; /* rows that have entered the ring */
    char **ring;    /* twice over, so that any window of it is an array */
    int ring_rows;
    char *spare;
    int64_t spare_pitch;
};

int64_t lk_stage_size(const lk_pass *pass, int64_t width);

/* Takes its rows from `*memory`, and moves that on. */
lk_stage lk_start_stage(const lk_pass *pass, const lk_plane *source, const lk_plane *target,
                        lk_area area, char **memory);

/* Bytes from one row of this many bytes to the next: an odd number of cache lines, so that a
 * column is spread over all sets of the cache. */
static inline int64_t lk_row_pitch(int64_t bytes) {
    return (lk_divide_up(LK_ROW_FRONT + bytes + LK_ROW_BACK, LK_LINE) | 1) * LK_LINE;
}

static inline char *lk_spare_row(const lk_stage *stage, int index) {
    return stage->spare + index * stage->spare_pitch;
}

/* The ring from the first row under the window of the next row to write. */
static inline char **lk_window_rows(const lk_stage *stage) {
    return stage->ring + (stage->y - stage->area.top) % stage->ring_rows;
}

/* Whether the ring lacks a row for writing `rows` more. */
static inline bool lk_needs_row(const lk_stage *stage, int rows) {
    return stage->loaded < stage->y - stage->area.top + rows + stage->pass->extent.height - 1;
}

static inline char *lk_next_slot(const lk_stage *stage) {
    return stage->ring[stage->loaded % stage->ring_rows];
}

/* Imports the next row of the source, with its borders, and counts it as loaded. */
void lk_load_row(lk_stage *stage, char *to);

/* For the rows that will be loaded next, and for those of the target. */
lk_prefetch lk_prefetch_source(const lk_stage *stage);
lk_prefetch lk_prefetch_target(const lk_stage *stage, int rows_on);

/* Whether a kernel can write straight to the target. */
bool lk_writes_directly(const lk_stage *stage);

/* Runs one pass over whole stacks. */
lumik_status lk_run_pass(lumik_context *context, const lk_pass *pass, const lk_stack *image,
                         const lk_stack *out);

#endif
