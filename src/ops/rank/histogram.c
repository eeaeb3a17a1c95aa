#include "ops/rank/histogram.h"

#include <math.h>
#include <string.h>

/* For a pixel, and for each layer of the box. */
#define NANOSECONDS_TO_RANK 10.5
#define NANOSECONDS_TO_COUNT 5

/* So that the tallies stay in the second cache. */
#define TILE_WIDTH 512

typedef struct histogram_pass {
    lk_pass pass;
    const lk_histogram_kernels *kernels;
    int rank;
    int64_t pitch;
} histogram_pass;

double lk_histogram_cost(const lk_ranking *ranking) {
    const lk_footprint *footprint = &ranking->footprint;
    const int64_t column = (int64_t)footprint->layers.count * footprint->extent.height;
    if (lk_size_of(ranking->type) > 1 || column > UINT16_MAX ||
        footprint->area != column * footprint->extent.width)
        return INFINITY;
    return NANOSECONDS_TO_RANK + NANOSECONDS_TO_COUNT * footprint->layers.count;
}

static int step(lk_stage *stage) {
    const lk_pass *pass = stage->pass;
    const histogram_pass *own = (const histogram_pass *)pass;
    const int64_t width = lk_area_width(&stage->area), count = width + pass->extent.width - 1;
    lk_tally *const first = (lk_tally *)stage->own;
    const lk_tallies columns = {first, first + own->pitch, own->pitch};
    if (!stage->loaded)
        memset(first, 0, (size_t)pass->own_bytes);
    while (lk_needs_row(stage, 1)) {
        uint8_t *keys = (uint8_t *)lk_next_slot(stage);
        lk_load_row(stage, (char *)keys);
        for (int layer = 0; layer < pass->layers.count; layer++)
            own->kernels->add(columns, keys + layer * pass->layer_pitch, count);
    }
    char *const pixels = lk_spare_row(stage, 0);
    own->kernels->rank(columns, pass->extent.width, own->rank, (uint8_t)pass->flip,
                       (uint8_t *)pixels, width);
    lk_convert_row(pass->converters, lk_plane_row(&stage->target, stage->y, stage->area.left),
                   lk_packed_row(pixels, pass->type), width);
    for (int layer = 0; layer < pass->layers.count; layer++)
        own->kernels->remove(columns, (uint8_t *)*lk_window_rows(stage) + layer * pass->layer_pitch,
                             count);
    stage->y++;
    return 1;
}

lumik_status lk_rank_by_histograms(lumik_context *context, const lk_ranking *ranking, lk_pass pass,
                                   const lk_stack *image, const lk_stack *out) {
    const int64_t margins = pass.extent.width - 1;
    pass.step = step;
    pass.batch = pass.spare_rows = 1;
    lk_place_layers(&pass, image->width);
    if (!pass.widest || pass.widest > lk_max(TILE_WIDTH, 4 * margins))
        pass.widest = lk_round_up(lk_min(lk_max(TILE_WIDTH, 4 * margins), image->width), LK_LINE);
    /* One column more is read. An odd number of lines spreads a column over the cache's sets. */
    const int64_t pitch = 2 * (lk_divide_up(pass.widest + margins + 1, 2) | 1);
    pass.own_bytes = (1 + LK_BUCKETS) * pitch * (int64_t)sizeof(lk_tally);
    const histogram_pass own = {pass, LK_PICK_TABLE(lk_histogram, context->isa),
                                lk_rank_among(ranking->program.area, ranking->percent), pitch};
    return lk_run_pass(context, &own.pass, image, out);
}
