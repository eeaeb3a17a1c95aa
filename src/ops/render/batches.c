#include "ops/render/batches.h"

/* The room for entries. A small point on a corner makes four. */
#define ENTRIES_PER_ROW 4

lumik_status lk_render_batches(lumik_context *context, const lk_render_plan *plan,
                               const lk_renderer *renderer, lumik_render_counts *counts) {
    const int64_t room = lk_max(ENTRIES_PER_ROW * renderer->rows, renderer->tiles);
    const int host_taken = context->scratch.taken, gpu_taken = context->gpu_scratch.taken;
    int64_t first = 0, rows = renderer->rows;
    do {
        context->scratch.taken = host_taken;
        context->gpu_scratch.taken = gpu_taken;
        lk_batch batch = {first, lk_min(rows, plan->rows - first), room,
                          .adds = plan->adds || first > 0};
        LK_TRY(lk_check_cancelled(context));
        LK_TRY(renderer->count(context, renderer->state, &batch));
        /* Aims short of the room, as a batch that overflows it is counted again. */
        const double share = 0.75 * (double)room / (double)lk_max(batch.entries, 1);
        rows = (int64_t)lk_confine(share * (double)batch.rows, 1, (double)renderer->rows);
        if (batch.entries > room)
            continue;

        LK_TRY(renderer->draw(context, renderer->state, &batch));
        first += batch.rows;
        counts->drawn += batch.drawn;
        counts->skipped += batch.skipped;
        context->work_done = first * LK_WORK_PER_ROW;
        lk_report_progress(context);
    } while (first < plan->rows);
    return LUMIK_OK;
}
