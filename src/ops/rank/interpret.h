/* Runs the program of steps.h. Besides what networks.h asks for, the includer gives:
 *
 *   ABREAST  the words that go through each step together, and so share the cost of reading it
 *   LANES    the keys from one of those to the next
 *   SLOT     the words from one slot to the next */
#ifndef LK_OPS_RANK_INTERPRET_H
#define LK_OPS_RANK_INTERPRET_H

#include "ops/rank/networks.h"

/* X(count) for each count of keys that a step can hold. */
#define FOR_COUNTS(X)                                                                              \
    X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)

#define FOR_ABREAST(nth) LK_ROLLED for (int nth = 0; nth < ABREAST; nth++)

/* Returns the least of them and `least`. */
LK_OF_SOURCE word sort_taps(int count, const source *from, const lk_tap *taps, word *to,
                            word least) {
    FOR_ABREAST (nth) {
        word keys[LK_HELD_KEYS];
        LK_WHOLLY
        for (int i = 0; i < count; i++) {
            const lk_tap tap = taps[i];
            keys[i] = fetch(from, tap.z, tap.y, tap.x + nth * LANES);
        }
        sort_held(keys, count);
        LK_WHOLLY
        for (int i = 0; i < count; i++)
            to[(ptrdiff_t)i * SLOT + nth] = keys[i];
        least = lesser(least, keys[0]);
    }
    return least;
}

/* Up to four stages of a bitonic merge. Keys that are missing at the end count as too high to move,
 * so it takes any number that first fall and then rise. */
LK_GENERIC(word) void butterfly(int count, word *keys, word *to, ptrdiff_t pitch) {
    LK_WHOLLY
    for (int stage = 3; stage >= 0; stage--) {
        LK_WHOLLY
        for (int i = 0; i < count; i++)
            if (i + (1 << stage) < count && !(i >> stage & 1))
                exchange(keys, i, i + (1 << stage));
    }
    LK_WHOLLY
    for (int i = 0; i < count; i++)
        to[i * pitch] = keys[i];
}

/* A pass of a merge over some of its places. Each butterfly starts at the next one, and takes every
 * `gap`th from there. */
typedef struct butterflies {
    int first, end, gap;
} butterflies;

/* The first pass reads the one list backwards, and then the other. */
LK_GENERIC(word)
void join_lists(int count, word *slots, const lk_rank_step *step, butterflies pass) {
    const int turn = step->a_count, falling = step->a + turn - 1, rising = step->b - turn;
    word *const to = slots + (ptrdiff_t)step->to * SLOT;
    for (int start = pass.first; start < pass.end; start++) {
        const word *sources[LK_HELD_KEYS];
        LK_WHOLLY
        for (int i = 0; i < count; i++) {
            const int place = start + i * pass.gap;
            sources[i] =
                slots + (ptrdiff_t)(place < turn ? falling - place : rising + place) * SLOT;
        }
        FOR_ABREAST (nth) {
            word keys[LK_HELD_KEYS];
            LK_WHOLLY
            for (int i = 0; i < count; i++)
                keys[i] = sources[i][nth];
            butterfly(count, keys, to + (ptrdiff_t)start * SLOT + nth, (ptrdiff_t)pass.gap * SLOT);
        }
    }
}

LK_GENERIC(word) void refine_list(int count, word *list, butterflies pass) {
    const ptrdiff_t pitch = (ptrdiff_t)pass.gap * SLOT;
    for (int start = pass.first; start < pass.end; start++) {
        FOR_ABREAST (nth) {
            word keys[LK_HELD_KEYS], *const first = list + (ptrdiff_t)start * SLOT + nth;
            LK_WHOLLY
            for (int i = 0; i < count; i++)
                keys[i] = first[i * pitch];
            butterfly(count, keys, first, pitch);
        }
    }
}

/* The `length` places from `first` on, with a gap of 1 << `shift`. Where that does not divide the
 * length, the first butterflies have one key more. */
LK_GENERIC(word)
void merge_block(word *slots, const lk_rank_step *step, bool joins, int first, int length,
                 int shift) {
    const int gap = 1 << shift, rest = length & (gap - 1);
    butterflies pass = {first, first + rest, gap};
    for (int count = (length >> shift) + 1; pass.first < first + gap; count--) {
#define CASE(count)                                                                                \
    case count:                                                                                    \
        if (joins)                                                                                 \
            join_lists(count, slots, step, pass);                                                  \
        else if ((count) > 1)                                                                      \
            refine_list(count, slots + (ptrdiff_t)step->to * SLOT, pass);                          \
        break;
        switch (pass.first < pass.end ? count : 0) { FOR_COUNTS(CASE) }
#undef CASE
        pass.first = pass.end, pass.end = first + gap;
    }
}

/* After each pass, no key of a block is above any of the next. So later passes skip the blocks that
 * hold no place that is wanted. */
LK_GENERIC(word) void merge_lists(word *slots, const lk_rank_step *step) {
    const int length = step->a_count + step->b_count;
    int widest = 0;
    while (LK_HELD_KEYS << widest < length)
        widest += 4;
    for (int shift = widest; shift >= 0; shift -= 4) {
        const int size = LK_HELD_KEYS << shift;
        for (int first = step->first & -size; first < step->end; first += size) {
            if (!shift && widest && length - first >= size)
                refine_list(LK_HELD_KEYS, slots + (ptrdiff_t)(step->to + first) * SLOT,
                            (butterflies){0, 1, 1});
            else
                merge_block(slots, step, shift == widest, first,
                            length - first < size ? length - first : size, shift);
        }
    }
}

/* Of all ways to take so many keys from the starts of two lists, the right one has the least
 * greatest. */
LK_GENERIC(word) word pick_from_lists(const word *slots, const lk_rank_step *step) {
    const word *a = slots + (ptrdiff_t)step->a * SLOT, *b = slots + (ptrdiff_t)step->b * SLOT;
    const int rank = step->first, a_count = step->a_count, b_count = step->b_count;
    const int first = rank > a_count ? rank - a_count : 0, end = rank < b_count ? rank : b_count;
    word result = rank < b_count   ? b[(ptrdiff_t)rank * SLOT]
                  : rank < a_count ? a[(ptrdiff_t)rank * SLOT]
                                   : greater(a[(ptrdiff_t)(a_count - 1) * SLOT],
                                             b[(ptrdiff_t)(b_count - 1) * SLOT]);
    if (rank < a_count)
        result = lesser(result, a[(ptrdiff_t)rank * SLOT]);
    for (int i = first; i < end; i++)
        result =
            lesser(result, greater(a[(ptrdiff_t)(rank - 1 - i) * SLOT], b[(ptrdiff_t)i * SLOT]));
    return result;
}

/* Emits the program's rows, and returns the least key that it has read. */
LK_OF_SOURCE word run_program(const source *from, const lk_rank_program *program, word *slots) {
    const lk_tap *taps = program->taps;
    word least = fetch(from, taps->z, taps->y, taps->x);
    for (int i = 0; i < program->step_count; i++) {
        const lk_rank_step step = program->steps[i];
        word *const to = slots + (ptrdiff_t)step.to * SLOT;
        if (step.action == LK_MERGE) {
            merge_lists(slots, &step);
        } else if (step.action == LK_PICK) {
            FOR_ABREAST (nth)
                emit(from, step.to * ABREAST + nth, pick_from_lists(slots + nth, &step));
        } else {
#define CASE(count)                                                                                \
    case count:                                                                                    \
        least = sort_taps(count, from, taps + step.a, to, least);                                  \
        break;
            switch (step.a_count) { FOR_COUNTS(CASE) }
#undef CASE
        }
    }
    return least;
}

#endif
