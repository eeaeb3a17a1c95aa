#include "ops/stencil/stage.h"

#include <string.h>

#include "core/strided.h"
#include "ops/stencil/border.h"

typedef struct layout {
    int ring_rows;
    int64_t table, ring_pitch, spare_pitch, total;
} layout;

static layout lay_out(const lk_pass *pass, int64_t width) {
    const int64_t size = lk_size_of(pass->type);
    layout sizes = {.ring_rows = pass->extent.height + pass->batch - 1};
    sizes.table = lk_round_up(2 * (int64_t)sizeof(char *) * sizes.ring_rows, LK_LINE);
    sizes.spare_pitch = lk_row_pitch((width + pass->extent.width - 1) * size);
    sizes.ring_pitch = pass->narrow_ring ? lk_row_pitch(width * size) : sizes.spare_pitch;
    sizes.total =
        sizes.table + sizes.ring_rows * sizes.ring_pitch + pass->spare_rows * sizes.spare_pitch;
    return sizes;
}

int64_t lk_stage_size(const lk_pass *pass, int64_t width) {
    return lay_out(pass, width).total;
}

lk_stage lk_start_stage(const lk_pass *pass, const lk_plane *source, const lk_plane *target,
                        lk_area area, char **memory) {
    const layout sizes = lay_out(pass, lk_area_width(&area));
    /* Stale bytes in the padding could be denormals, which some processors take long over. */
    memset(*memory, 0, (size_t)sizes.total);
    char **ring = (char **)*memory, *rows = *memory + sizes.table + LK_ROW_FRONT;

    const lk_row first = lk_plane_row(target, area.top, area.left);
    if (pass->follows_target && first.type == pass->type && lk_is_packed(first))
        rows += lk_line_offset(first.data);
    for (int i = 0; i < sizes.ring_rows; i++)
        ring[i] = ring[i + sizes.ring_rows] = rows + i * sizes.ring_pitch;
    *memory += sizes.total;
    return (lk_stage){
        .pass = pass,
        .source = *source,
        .target = *target,
        .area = area,
        .y = area.top,
        .ring = ring,
        .ring_rows = sizes.ring_rows,
        .spare = rows + sizes.ring_rows * sizes.ring_pitch,
        .spare_pitch = sizes.spare_pitch,
    };
}

/* The columns that the stage reads, and its next row, before any border rule. */
static lk_area next_row(const lk_stage *stage) {
    const lk_extent *extent = &stage->pass->extent;
    const int64_t y = stage->area.top - extent->top + stage->loaded;
    const int64_t left = stage->area.left - extent->left;
    return (lk_area){y, y + 1, left, left + lk_area_width(&stage->area) + extent->width - 1};
}

/* Imports the columns from x to `end` in runs, each of which the border rule maps to pixels that
 * go forwards, go backwards or stand still. */
static void load_runs(const lk_stage *stage, int64_t y, int64_t x, int64_t end, char *to) {
    const lk_pass *pass = stage->pass;
    const int64_t size = lk_size_of(pass->type), width = stage->source.width;
    for (int64_t count; x < end; x += count, to += count * size) {
        const int64_t from = lk_border_index(pass->border, x, width);
        const bool inside = from == x;
        count = (x < 0 ? lk_min(end, 0) : end) - x;
        if (from == LK_OUTSIDE) {
            lk_move_pixels(to, size, (const char *)&pass->outside, 0, count, size);
            continue;
        }
        lk_row row = lk_plane_row(&stage->source, y, from);
        if (!inside && (pass->border == LUMIK_BORDER_NEAREST || width == 1)) {
            lk_import_row(pass->import, pass->flip, to, size, row, 1);
            lk_move_pixels(to + size, size, to, 0, count - 1, size);
            continue;
        }
        const bool backwards = !inside && lk_border_index(pass->border, x + 1, width) == from - 1;
        count = lk_min(count, backwards ? from + 1 : width - from);
        if (!inside && lk_border_index(pass->border, x + 1, width) == from)
            count = 1; /* where `reflect` turns */
        row.stride = backwards ? -row.stride : row.stride;
        lk_import_row(pass->import, pass->flip, to, size, row, count);
    }
}

void lk_load_row(lk_stage *stage, char *to) {
    const lk_pass *pass = stage->pass;
    const lk_area row = next_row(stage);
    const int64_t size = lk_size_of(pass->type);
    stage->loaded++;
    if (stage->has_margins) {
        lk_import_row(pass->import, pass->flip, to, size,
                      lk_plane_row(&stage->source, row.top, row.left), lk_area_width(&row));
        return;
    }
    const int64_t y = lk_border_index(pass->border, row.top, stage->source.height);
    if (y == LK_OUTSIDE)
        lk_move_pixels(to, size, (const char *)&pass->outside, 0, lk_area_width(&row), size);
    else
        load_runs(stage, y, row.left, row.right, to);
}

static lk_prefetch prefetch_plane(const lk_plane *plane, int64_t y, int64_t x, bool near) {
    const bool is_ring = plane->row_mask >= 0;
    if (is_ring || y < 0 || y >= plane->height || llabs(plane->pixel_stride) > LK_LINE)
        return (lk_prefetch){0};
    const intptr_t first = (intptr_t)lk_plane_row(plane, y, 0).data + x * plane->pixel_stride;
    return (lk_prefetch){first, plane->row_stride, plane->pixel_stride, near};
}

lk_prefetch lk_prefetch_source(const lk_stage *stage) {
    const lk_area row = next_row(stage);
    return prefetch_plane(&stage->source, row.top, row.left, stage->pass->prefetches_near);
}

lk_prefetch lk_prefetch_target(const lk_stage *stage, int rows_on) {
    return prefetch_plane(&stage->target, stage->y + rows_on, stage->area.left,
                          stage->pass->prefetches_near);
}

bool lk_writes_directly(const lk_stage *stage) {
    const lk_row row = lk_plane_row(&stage->target, stage->y, stage->area.left);
    return row.type == stage->pass->type && lk_is_packed(row) &&
           !(stage->target.row_stride & (row.stride - 1));
}

static int64_t tile_size(const void *pass, int64_t width) {
    return lk_stage_size(pass, width);
}

static void run_tile(const void *plan, const lk_tile *tile) {
    const lk_pass *pass = plan;
    char *memory = tile->memory;
    lk_stage stage = lk_start_stage(pass, &tile->image, &tile->out, tile->area, &memory);
    while (stage.y < tile->area.bottom)
        if (!lk_finish_rows(tile, pass->step(&stage)))
            return;
}

lumik_status lk_run_pass(lumik_context *context, const lk_pass *pass, const lk_stack *image,
                         const lk_stack *out) {
    const lk_tiling tiling = {
        .run = run_tile,
        .memory_size = tile_size,
        .plan = pass,
        .extra_rows = pass->extent.height - 1,
        .extra_columns = pass->extent.width - 1,
        .cost = pass->cost,
    };
    return lk_for_tiles(context, &tiling, image, out);
}
