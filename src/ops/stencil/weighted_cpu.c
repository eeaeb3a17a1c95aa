#include "ops/driver/job.h"
#include "ops/stencil/weighted.h"

#define NANOSECONDS_PER_TAP_BYTE 0.006

double lk_weighted_cost(const lk_weighting *weighting) {
    const int64_t taps = lk_window_area(&weighting->window) + lk_window_area(&weighting->row);
    return lk_memory_cost(weighting->real) +
           NANOSECONDS_PER_TAP_BYTE * (double)(taps * lk_size_of(weighting->real));
}

/* Taps `spacing` apart in the window's values make a line, and each run of taps in a line is cut
 * into combs of nearly equal length. */
static lumik_status make_combs(lumik_context *context, const lk_weighting *weighting,
                               const lk_window *window, int64_t spacing, int longest,
                               lk_combs *result) {
    const int64_t area = lk_window_area(window), size = lk_size_of(weighting->real);
    const int64_t taps = lk_count_taps(window, weighting->rule);
    const lk_export export = lk_exporter(&lk_converters_baseline, LUMIK_F64, weighting->real);
    lk_comb *comb;
    char *weight;
    LK_SCRATCH(context, comb, taps);
    LK_SCRATCH(context, weight, taps * size);
    *result = (lk_combs){.combs = comb, .weights = weight};
    for (int64_t line = 0; line < spacing; line++) {
        for (int64_t at = line; at < area; at += spacing) {
            int64_t run = 0;
            while (at + run * spacing < area &&
                   lk_is_tap(window->values[at + run * spacing], weighting->rule))
                run++;
            for (; run; run -= comb++->taps) {
                const int width = window->extent.width;
                *comb = (lk_comb){(int32_t)(at / width), (int32_t)(at % width),
                                  (int32_t)lk_divide_up(run, lk_divide_up(run, longest))};
                for (int tap = 0; tap < comb->taps; tap++, at += spacing, weight += size)
                    export(weight, &window->values[at], 1);
            }
        }
    }
    result->count = comb - result->combs;
    return LUMIK_OK;
}

static void load_filtered_row(lk_stage *stage, const lk_weighted_pass *weighted) {
    char *slot = lk_next_slot(stage), *line = lk_spare_row(stage, stage->pass->batch);
    lk_load_row(stage, line);
    lk_prefetch source = lk_prefetch_source(stage, 1);
    const int64_t early = lk_line_offset(slot);
    const int64_t count = lk_area_width(&stage->area) + early / lk_size_of(stage->pass->type);
    weighted->kernels->row(slot - early, line - early, count, &weighted->row, &source);
}

static int step(lk_stage *stage) {
    const lk_pass *pass = stage->pass;
    const lk_weighted_pass *weighted = (const lk_weighted_pass *)pass;
    const int block = weighted->kernels->block;
    const int rows = (int)lk_min(pass->batch, stage->area.bottom - stage->y);
    const int64_t width = lk_area_width(&stage->area);
    while (lk_needs_row(stage, rows)) {
        if (pass->narrow_ring)
            load_filtered_row(stage, weighted);
        else
            lk_load_row(stage, lk_next_slot(stage));
    }

    const bool direct = lk_writes_directly(stage, block * lk_size_of(pass->type));
    lk_weighted_rows work = {
        .combs = &weighted->window,
        .rows = lk_window_rows(stage),
        .count = lk_max(width, block),
        .divisor = weighted->divisor,
        .stream = direct && rows == pass->batch && stage->target.streamed &&
                  stage->target.row_stride % LK_LINE == 0,
    };
    for (int i = 0; i < pass->batch; i++)
        work.out[i] = direct && i < rows
                          ? lk_plane_row(&stage->target, stage->y + i, stage->area.left).data
                          : lk_spare_row(stage, i);
    if (!pass->narrow_ring)
        work.source = lk_prefetch_source(stage, pass->batch);
    if (!direct)
        work.target = lk_prefetch_target(stage, rows);
    lk_spread_prefetch(&work.source, width / block);
    lk_spread_prefetch(&work.target, width / block);
    weighted->kernels->window[weighted->rule](&work);

    for (int i = 0; i < rows && !direct; i++)
        lk_convert_row(pass->converters,
                       lk_plane_row(&stage->target, stage->y + i, stage->area.left),
                       lk_packed_row(work.out[i], pass->type), width);
    stage->y += rows;
    return rows;
}

lumik_status lk_prepare_weighted(lumik_context *context, const lk_weighting *weighting,
                                 lumik_type source, lk_weighted_pass *pass) {
    const lumik_type real = weighting->real;
    const lk_weighted_kernels *kernels = real == LUMIK_F32
                                             ? LK_PICK_TABLE(lk_weighted_32, context->isa)
                                             : LK_PICK_TABLE(lk_weighted_64, context->isa);
    const lk_converters *converters = LK_PICK_TABLE(lk_converters, context->isa);
    const lk_window *window = &weighting->window, *row = &weighting->row;

    const uint64_t flip = weighting->negated ? lk_pixel_of(-0.0, real).bits : 0;
    *pass = (lk_weighted_pass){
        .pass =
            {
                .step = step,
                .batch = kernels->batch,
                .extent = lk_weighted_extent(weighting),
                .border = weighting->border,
                .type = real,
                .import = lk_importer(converters, source, real),
                .flip = flip,
                .outside = {lk_pixel_of(weighting->constant, real).bits ^ flip},
                .narrow_ring = row->values != NULL,
                .spare_rows = kernels->batch + 1,
                .converters = converters,
                .cost = lk_weighted_cost(weighting),
            },
        .kernels = kernels,
        .rule = weighting->rule,
        .divisor = weighting->divisor,
    };
    if (row->values)
        LK_TRY(
            make_combs(context, weighting, row, kernels->lanes, kernels->row_longest, &pass->row));
    return make_combs(context, weighting, window, window->extent.width, kernels->longest,
                      &pass->window);
}

lumik_status lk_weighted_on_cpu(lumik_context *context, const void *plan, const lk_stack *image,
                                const lk_stack *out) {
    lk_weighted_pass weighted;
    LK_TRY(lk_prepare_weighted(context, plan, image->type, &weighted));
    return lk_run_pass(context, &weighted.pass, image, out);
}
