#include "ops/morphology/chords.h"

#include <string.h>

/* The most shifted copies of a row that one sweep takes. Beyond it, two sweeps are cheaper. */
#define WIDEST_SPREAD 7
#define USUAL_SPREAD 4

/* Enough sweeps, at the usual spread, to bring the longest chord down to one pixel. */
#define SWEEPS_BETWEEN_LENGTHS 8

static int first_in_row(const lk_footprint *footprint, int y) {
    int low = 0, high = footprint->count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (footprint->chords[middle].y < y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Counts the chords of each length in `places`; or, given `sorted`, puts each at its place. */
static void scan(const lk_footprint *footprint, lk_extent part, int *places, lk_chord *sorted) {
    const int top = footprint->extent.top - part.top, left = footprint->extent.left - part.left;
    const bool is_whole = part.height == footprint->extent.height;
    const int end = is_whole ? footprint->count : first_in_row(footprint, top + part.height);
    for (int i = is_whole ? 0 : first_in_row(footprint, top); i < end; i++) {
        const lk_chord chord = footprint->chords[i];
        const int x = (int)lk_max(chord.x - left, 0);
        const int length = (int)lk_min(chord.x + chord.length - left, part.width) - x;
        if (length <= 0)
            continue;
        const int place = places[length]++;
        if (sorted)
            sorted[place] = (lk_chord){chord.y - top, x, length, chord.layer};
    }
}

lumik_status lk_sort_chords(lumik_context *context, const lk_footprint *footprint, lk_extent part,
                            lk_chord **chords, int *count) {
    int *places;
    LK_SCRATCH(context, places, part.width + 1);
    memset(places, 0, (size_t)(part.width + 1) * sizeof(*places));
    scan(footprint, part, places, NULL);
    *count = 0;
    for (int length = part.width; length > 0; length--) {
        const int found = places[length];
        places[length] = *count;
        *count += found;
    }
    LK_SCRATCH(context, *chords, *count);
    scan(footprint, part, places, *chords);
    return LUMIK_OK;
}

/* A sweep being put together. */
typedef struct draft {
    lk_sweeps *plan;
    int first;  /* its first operand */
    int length; /* of the chords that its result still has to be spread to */
    int anchor; /* the column of the operand to align */
    int alignment;
} draft;

static void add_operand(draft *sweep, int y, int x) {
    sweep->plan->operands[sweep->plan->operand_count++] = (lk_operand){y, x};
}

/* Returns the operand that stands for its result. */
static lk_operand finish(draft *sweep, bool is_last) {
    lk_sweeps *plan = sweep->plan;
    const int operands = plan->operand_count - sweep->first;
    if (operands == 1 && !is_last)
        return plan->operands[--plan->operand_count];
    const int early = is_last ? 0 : sweep->anchor % sweep->alignment;
    for (int i = sweep->first; i < plan->operand_count; i++)
        plan->operands[i].x -= early;
    plan->sweeps[plan->count++] = (lk_sweep){operands, sweep->length - 1 + early};
    sweep->first = plan->operand_count;
    return (lk_operand){LK_PREVIOUS, early};
}

/* Copies of a row no further apart than the new length leave no gap between them. */
static void shorten(draft *sweep, int length) {
    while (sweep->length > length) {
        const lk_operand row = finish(sweep, false);
        const int from = sweep->length;
        const int to =
            from <= WIDEST_SPREAD * length ? length : (int)lk_divide_up(from, USUAL_SPREAD);
        for (int shift = 0; shift < from - to; shift += to)
            add_operand(sweep, row.y, row.x + shift);
        add_operand(sweep, row.y, row.x + from - to);
        sweep->length = to;
        sweep->anchor = row.x;
    }
}

lumik_status lk_plan_sweeps(lumik_context *context, const lk_chord *chords, int count,
                            int alignment, lk_sweeps *plan) {
    const int64_t most_sweeps = lk_min(count, chords[0].length) + SWEEPS_BETWEEN_LENGTHS + 1;
    *plan = (lk_sweeps){0};
    LK_SCRATCH(context, plan->sweeps, most_sweeps);
    LK_SCRATCH(context, plan->operands, count + most_sweeps * WIDEST_SPREAD);
    draft sweep = {.plan = plan, .length = chords[0].length, .alignment = alignment};
    for (int i = 0; i < count; i++) {
        shorten(&sweep, chords[i].length);
        add_operand(&sweep, chords[i].y, chords[i].x);
        sweep.anchor = chords[i].x;
    }
    shorten(&sweep, 1);
    finish(&sweep, true);
    return LUMIK_OK;
}
