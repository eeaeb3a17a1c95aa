/* Points are drawn in batches, so that scratch memory does not grow with their number. Each batch
 * is sorted into tiles of the image: a point makes an entry in every tile that it reaches. */
#ifndef LK_OPS_RENDER_BATCHES_H
#define LK_OPS_RENDER_BATCHES_H

#include "core/context.h"
#include "ops/render/plan.h"

typedef struct lk_batch {
    int64_t first, rows;
    int64_t room;                    /* a batch with more entries is not drawn */
    int64_t entries, drawn, skipped; /* found by `count` */
    bool adds;                       /* false where it must overwrite the whole image */
} lk_batch;

typedef struct lk_renderer {
    /* Scratch taken by `count` lasts through the `draw` that may follow. */
    lumik_status (*count)(lumik_context *context, void *state, lk_batch *batch);
    lumik_status (*draw)(lumik_context *context, void *state, const lk_batch *batch);
    void *state;
    int64_t tiles;
    int64_t rows; /* in a batch of points that are smaller than a tile */
} lk_renderer;

/* Progress has this many units a row. */
#define LK_WORK_PER_ROW 256

lumik_status lk_render_batches(lumik_context *context, const lk_render_plan *plan,
                               const lk_renderer *renderer, lumik_render_counts *counts);

/* The back ends. The image is not empty. */
lumik_status lk_render_on_cpu(lumik_context *context, const lk_render_plan *plan,
                              lumik_render_counts *counts);
lumik_status lk_render_on_cuda(lumik_context *context, const lk_render_plan *plan,
                               lumik_render_counts *counts);

#endif
