/* Compound operations stream: the two extrema move down a tile together, and what lies between
 * them is a ring of a few rows. In three dimensions it is a whole volume. */
#include "ops/driver/job.h"
#include "ops/morphology/plan.h"

typedef union any_pass {
    lk_pass pass;
    lk_flat_pass flat;
    lk_weighted_pass weighted;
} any_pass;

typedef struct compound {
    lk_form form;
    const lk_pass *f, *g;
    int64_t reach_y, reach_x; /* of g, where it follows f */
    lk_stack between;         /* has data if that is all of f's results */
} compound;

static int64_t ring_rows(int64_t least) {
    int64_t rows = 1;
    while (rows < least)
        rows *= 2;
    return rows;
}

static int64_t ring_pitch(const lk_pass *pass, int64_t width) {
    return lk_row_pitch(width * lk_size_of(pass->type));
}

/* A ring for at least `rows` rows of the results of `pass` in `area`. */
static lk_plane take_ring(const lk_pass *pass, const lk_tile *tile, lk_area area, int64_t rows,
                          char **memory) {
    const lk_plane ring = {
        .data = *memory,
        .type = pass->type,
        .height = tile->image.height,
        .width = tile->image.width,
        .row_stride = ring_pitch(pass, lk_area_width(&area)),
        .pixel_stride = lk_size_of(pass->type),
        .planes = 1,
        .first_column = area.left,
        .row_mask = ring_rows(rows) - 1,
    };
    *memory += ring_rows(rows) * ring.row_stride;
    return ring;
}

static int64_t rows_between(const compound *plan) {
    return plan->form == LK_DIFFERENCE ? plan->f->batch : 2 * (plan->reach_y + plan->f->batch);
}

static int64_t memory_size(const void *shared, int64_t width) {
    const compound *plan = shared;
    const int64_t wider = width + 2 * plan->reach_x;
    return lk_stage_size(plan->f, wider) + lk_stage_size(plan->g, width) +
           ring_rows(rows_between(plan)) * ring_pitch(plan->f, wider) +
           ring_rows(plan->g->batch) * ring_pitch(plan->g, width);
}

/* The results of f that g needs. Filtering commutes with wrapping, so there f simply goes on past
 * the edges; every other border finds its pixels within the reach. */
static lk_area area_of_f(const compound *plan, const lk_tile *tile) {
    const lk_area area = {tile->area.top - plan->reach_y, tile->area.bottom + plan->reach_y,
                          tile->area.left - plan->reach_x, tile->area.right + plan->reach_x};
    if (plan->g->border == LUMIK_BORDER_WRAP)
        return area;
    return (lk_area){lk_max(area.top, 0), lk_min(area.bottom, tile->image.height),
                     lk_max(area.left, 0), lk_min(area.right, tile->image.width)};
}

static void run_tile(const void *shared, const lk_tile *tile) {
    const compound *plan = shared;
    const lk_area area = tile->area, f_area = area_of_f(plan, tile);
    const bool chained = plan->form != LK_DIFFERENCE, subtracts = plan->form != LK_CHAIN;
    char *memory = tile->memory;
    const lk_plane f_ring = take_ring(plan->f, tile, f_area, rows_between(plan), &memory);
    const lk_plane g_ring = take_ring(plan->g, tile, area, plan->g->batch, &memory);
    lk_stage f = lk_start_stage(plan->f, &tile->image, &f_ring, f_area, &memory);
    const bool f_is_done = plan->between.data;
    const lk_plane source = f_is_done ? lk_plane_of(&plan->between, tile->image.z)
                            : chained ? f_ring
                                      : tile->image;
    lk_stage g = lk_start_stage(plan->g, &source, subtracts ? &g_ring : &tile->out, area, &memory);
    g.has_margins = chained && !f_is_done && plan->g->border == LUMIK_BORDER_WRAP;

    const lk_plane *minuend = plan->form == LK_BELOW_IMAGE ? &tile->image
                              : chained                    ? &g_ring
                                                           : &f_ring;
    const lk_plane *subtrahend = plan->form == LK_ABOVE_IMAGE ? &tile->image : &g_ring;
    while (g.y < area.bottom) {
        while (!f_is_done && f.y < lk_min(f_area.bottom, g.y + plan->g->batch + plan->reach_y))
            plan->f->step(&f);
        const int rows = plan->g->step(&g);
        for (int64_t y = g.y - rows; subtracts && y < g.y; y++)
            lk_subtract_rows(plan->g->converters, lk_plane_row(&tile->out, y, area.left),
                             lk_plane_row(minuend, y, area.left),
                             lk_plane_row(subtrahend, y, area.left), lk_area_width(&area));
        if (!lk_finish_rows(tile, rows))
            return;
    }
}

static lumik_status prepare(lumik_context *context, const lk_extremum *extremum, lumik_type source,
                            int64_t width, any_pass *pass) {
    return extremum->is_flat
               ? lk_prepare_flat(context, &extremum->flat, width, &pass->flat)
               : lk_prepare_weighted(context, &extremum->weighting, source, width, &pass->weighted);
}

lumik_status lk_morphology_on_cpu(lumik_context *context, const void *plan, const lk_stack *image,
                                  const lk_stack *out) {
    const lk_morphology *morphology = plan;
    any_pass f, g;
    LK_TRY(prepare(context, &morphology->f, image->type, image->width, &f));
    if (morphology->form == LK_ONE)
        return lk_run_pass(context, &f.pass, image, out);

    const bool chained = morphology->form != LK_DIFFERENCE;
    LK_TRY(prepare(context, &morphology->g, chained ? morphology->type : image->type, image->width,
                   &g));
    compound both = {.form = morphology->form, .f = &f.pass, .g = &g.pass};
    lk_tiling tiling = lk_tiling_for(&g.pass);
    if (chained && lk_is_deep(&g.pass.layers)) {
        LK_TRY(lk_scratch_stack(context, image, morphology->type, &both.between));
        LK_TRY(lk_run_pass(context, &f.pass, image, &both.between));
    } else {
        const lk_extent *extent = &g.pass.extent;
        tiling.extra_rows += both.reach_y = chained ? lk_reach(extent->height, extent->top) : 0;
        tiling.extra_columns += both.reach_x = chained ? lk_reach(extent->width, extent->left) : 0;
        tiling.cost += f.pass.cost;
    }
    tiling.run = run_tile;
    tiling.memory_size = memory_size;
    tiling.plan = &both;
    return lk_for_tiles(context, &tiling, image, out);
}
