#include "ops/driver/job.h"
#include "ops/morphology/flat_kernels.h"
#include "ops/morphology/plan.h"

/* From this height on, van Herk's three maxima a pixel beat one for each row. */
#define TALL_BOX 10

#define NANOSECONDS_PER_CHORD_BYTE 0.016

enum { RUNNING_A, RUNNING_B, RESULT, PREFIX, SPARE_ROWS };

static bool is_tall_box(const lk_flat *flat) {
    return lk_is_box(&flat->footprint) && flat->footprint.extent.height >= TALL_BOX;
}

double lk_flat_cost(const lk_flat *flat) {
    const int chords = is_tall_box(flat) ? TALL_BOX : flat->footprint.count;
    return lk_memory_cost(flat->type) +
           NANOSECONDS_PER_CHORD_BYTE * (double)(chords * lk_size_of(flat->type));
}

/* Van Herk, Gil and Werman: rows go in blocks of the window's height. Any window is the end of one
 * block and the start of the next. The ring turns into the maxima of all ends when a block is
 * complete, and the maximum of the start grows row by row. */
static void fold_box(lk_stage *stage, const lk_flat_pass *flat, char *pair[2]) {
    const int height = flat->pass.extent.height;
    const int64_t count = lk_area_width(&stage->area) + flat->pass.extent.width - 1;
    const int64_t into_block = (stage->y - stage->area.top) % height;
    char **rows = lk_window_rows(stage), *prefix = lk_spare_row(stage, PREFIX);
    pair[0] = rows[0];
    pair[1] = into_block > 1 ? prefix : rows[height - 1];
    if (into_block == 0)
        for (int i = height - 2; i >= 0; i--)
            flat->kernels->maximum(rows[i], rows[i], rows[i + 1], count);
    else if (into_block > 1)
        flat->kernels->maximum(prefix, into_block > 2 ? prefix : rows[height - 2], rows[height - 1],
                               count);
}

static int step(lk_stage *stage) {
    const lk_pass *pass = stage->pass;
    const lk_flat_pass *flat = (const lk_flat_pass *)pass;
    while (lk_needs_row(stage, 1))
        lk_load_row(stage, lk_next_slot(stage));
    char *pair[2];
    if (flat->is_tall_box)
        fold_box(stage, flat, pair);

    const int64_t width = lk_area_width(&stage->area);
    const lk_row out = lk_plane_row(&stage->target, stage->y, stage->area.left);
    const bool direct = lk_writes_directly(stage);
    lk_flat_row work = {
        .plan = &flat->sweeps,
        .rows = flat->is_tall_box ? pair : lk_window_rows(stage),
        .running = {lk_spare_row(stage, RUNNING_A), lk_spare_row(stage, RUNNING_B)},
        .out = direct ? out.data : lk_spare_row(stage, RESULT),
        .count = width,
        .flip = pass->flip,
        .is_float = lk_is_float(pass->type),
        .stream = direct && stage->target.streamed,
        .source = lk_prefetch_source(stage),
    };
    flat->kernels->sweep(&work);
    if (!direct)
        lk_convert_row(pass->converters, out, lk_packed_row(work.out, pass->type), width);
    stage->y++;
    return 1;
}

static const lk_flat_kernels *kernels_for(lumik_type type, lk_isa isa) {
    switch (lk_size_of(type)) {
    case 1:
        return LK_PICK_TABLE(lk_flat_8, isa);
    case 2:
        return LK_PICK_TABLE(lk_flat_16, isa);
    case 4:
        return LK_PICK_TABLE(lk_flat_32, isa);
    default:
        return LK_PICK_TABLE(lk_flat_64, isa);
    }
}

lumik_status lk_prepare_flat(lumik_context *context, const lk_flat *flat, lk_flat_pass *pass) {
    const lk_flat_kernels *kernels = kernels_for(flat->type, context->isa);
    *pass = (lk_flat_pass){
        .pass =
            {
                .step = step,
                .batch = 1,
                .extent = flat->footprint.extent,
                .border = flat->border,
                .type = flat->type,
                .import = lk_is_float(flat->type) ? kernels->float_keys : kernels->integer_keys,
                .flip = flat->flip,
                .spare_rows = SPARE_ROWS,
                .converters = LK_PICK_TABLE(lk_converters, context->isa),
                .cost = lk_flat_cost(flat),
            },
        .kernels = kernels,
        .is_tall_box = is_tall_box(flat),
    };
    pass->pass.import(&pass->pass.outside, &flat->constant, 1, flat->flip);
    lk_chord *chords;
    int count;
    LK_TRY(lk_sort_chords(context, &flat->footprint, flat->footprint.extent, &chords, &count));
    /* A tall box is left with its first two chords, which fold_box() fills. */
    return lk_plan_sweeps(context, chords, pass->is_tall_box ? 2 : count,
                          (int)(LK_LINE / lk_size_of(flat->type)), &pass->sweeps);
}
