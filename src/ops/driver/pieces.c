#include "ops/driver/pieces.h"

/* A halo is thin if the interior is this many times as long. */
#define THIN 8

lk_pieces lk_uncut(const lk_job *job, const lk_stack *stack) {
    lk_pieces pieces = {.wraps = job->wraps};
    for (int axis = 0; axis < LK_AXES; axis++)
        pieces.cuts[axis] = (lk_cut){lk_side(stack, axis), job->reach[axis], lk_side(stack, axis)};
    return pieces;
}

static int64_t piece_length(lk_cut cut) {
    return lk_min(cut.step + 2 * cut.reach, cut.length);
}

int64_t lk_piece_pixels(const lk_pieces *pieces) {
    const lk_cut *cuts = pieces->cuts;
    return piece_length(cuts[LK_Z]) * piece_length(cuts[LK_Y]) * piece_length(cuts[LK_X]);
}

/* With the next shorter step that makes pieces shorter; or as it is, if none does. */
static lk_cut halved(lk_cut cut) {
    for (lk_cut finer = cut; finer.step > 1;) {
        finer.step = lk_divide_up(finer.step, 2);
        if (piece_length(finer) < piece_length(cut))
            return finer;
    }
    return cut;
}

/* The slowest axis that can be cut cheaply, as its pieces lie in the longest runs; or else the one
 * whose halo would be thinnest. -1 for none. */
static int axis_to_cut(const lk_pieces *pieces, lk_urge urge) {
    int best = -1;
    double longest = 0;
    for (int axis = 0; axis < LK_AXES; axis++) {
        const lk_cut cut = halved(pieces->cuts[axis]);
        if (cut.step == pieces->cuts[axis].step)
            continue;
        if (!cut.reach || (urge >= LK_WITH_THIN_HALOS && cut.step >= THIN * cut.reach))
            return axis;
        if (urge == LK_AT_ANY_COST && (double)cut.step / (double)cut.reach > longest)
            best = axis, longest = (double)cut.step / (double)cut.reach;
    }
    return best;
}

void lk_cut_down(lk_pieces *pieces, int64_t pixels, lk_urge urge) {
    for (int axis; lk_piece_pixels(pieces) > pixels && (axis = axis_to_cut(pieces, urge)) >= 0;)
        pieces->cuts[axis] = halved(pieces->cuts[axis]);
}

int64_t lk_piece_count(const lk_pieces *pieces) {
    int64_t count = 1;
    for (int axis = 0; axis < LK_AXES; axis++)
        count *= lk_divide_up(pieces->cuts[axis].length, pieces->cuts[axis].step);
    return count;
}

bool lk_have_halos(const lk_pieces *pieces) {
    for (const lk_cut *cut = pieces->cuts; cut < pieces->cuts + LK_AXES; cut++)
        if (cut->reach && cut->step < cut->length)
            return true;
    return false;
}

static void place(lk_cut cut, bool wraps, int64_t first, lk_span held[2], lk_span *interior) {
    const int64_t last = lk_min(first + cut.step, cut.length);
    const bool has_gap = wraps && cut.step < cut.length;
    const int64_t begin = lk_max(first - cut.reach, 0);
    const int64_t end = lk_min(has_gap ? last + cut.reach : begin + piece_length(cut), cut.length);
    const int64_t before = has_gap ? begin - (first - cut.reach) : 0;
    const int64_t beyond = has_gap ? last + cut.reach - end : 0;
    if (beyond) {
        held[0] = (lk_span){0, 0, beyond};
        held[1] = (lk_span){begin, beyond, end - begin};
    } else {
        held[0] = (lk_span){begin, 0, end - begin};
        held[1] = (lk_span){cut.length - before, end - begin, before};
    }
    *interior = (lk_span){first, beyond + first - begin, last - first};
}

lk_piece lk_piece_at(const lk_pieces *pieces, int64_t index) {
    lk_piece piece;
    for (int axis = LK_AXES - 1; axis >= 0; axis--) {
        const lk_cut cut = pieces->cuts[axis];
        const int64_t count = lk_divide_up(cut.length, cut.step);
        place(cut, pieces->wraps, index % count * cut.step, piece.held[axis],
              &piece.interior[axis]);
        index /= count;
    }
    return piece;
}
