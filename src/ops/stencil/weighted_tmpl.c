#include "ops/stencil/weighted_kernels.h"

#include <math.h>

#include "simd/simd.h"

#if LK_BITS == 32
typedef float real;
#else
typedef double real;
#endif
typedef LK_PASTE(lk_vf, LK_BITS) vector;
#define FMA LK_PASTE(lk_fma_f, LK_BITS)
#define MAX LK_PASTE(lk_max_f, LK_BITS)
#define LANES (LK_VECTOR_BYTES / (int64_t)sizeof(real))

/* The outputs, a comb's weights and one loaded vector fill the registers. */
#if LK_REGISTERS == 32
enum { BATCH = 8, ACROSS = 3, LONGEST = 5, ROW_VECTORS = 16, ROW_LONGEST = 5 };
#else
enum { BATCH = 5, ACROSS = 2, LONGEST = 4, ROW_VECTORS = 12, ROW_LONGEST = 3 };
#endif
enum { BLOCK = ACROSS * LANES, ROW_TAIL = 4 };

LK_ALWAYS_INLINE vector splat(real value) {
    return value - (vector){0};
}

LK_ALWAYS_INLINE vector add_tap(lk_rule rule, vector result, vector pixels, vector weight) {
    if (rule == LK_SUM)
        return FMA(pixels, weight, result);
    const vector candidate = pixels + weight;
    if (rule == LK_MAX)
        return MAX(candidate, result);
    return (vector)LK_SELECT(result != result, candidate, MAX(candidate, result));
}

/* Applies a comb to `length` outputs in a line, `across` such lines side by side. Its inputs are
 * at `offset` in each of `rows`; or, without `rows`, follow one another from `line`. */
LK_ALWAYS_INLINE void add_comb(lk_rule rule, int taps, int length, int across, vector *results,
                               const real *weights, char *const *rows, int64_t offset,
                               const char *line) {
    vector comb[LONGEST];
    LK_UNROLL
    for (int tap = 0; tap < taps; tap++)
        comb[tap] = splat(weights[tap]);
    LK_UNROLL
    for (int input = 0; input < length + taps - 1; input++) {
        const char *from = line ? line + (int64_t)input * LK_VECTOR_BYTES : rows[input] + offset;
        LK_UNROLL
        for (int column = 0; column < across; column++) {
            vector pixels = (vector)lk_load(from + (int64_t)column * LK_VECTOR_BYTES);
            LK_IN_REGISTER(pixels);
            LK_UNROLL
            for (int tap = 0; tap < taps; tap++) {
                const int at = (input - tap) * across + column;
                if (input >= tap && input - tap < length)
                    results[at] = add_tap(rule, results[at], pixels, comb[tap]);
            }
        }
    }
}

LK_ALWAYS_INLINE void add_combs(lk_rule rule, int longest, int length, int across, vector *results,
                                const lk_combs *combs, char *const *rows, const char *line,
                                int64_t x) {
    LK_UNROLL
    for (int i = 0; i < length * across; i++)
        results[i] = splat(rule == LK_SUM ? 0 : rule == LK_MAX ? -INFINITY : NAN);
    const real *weights = combs->weights;
    for (const lk_comb *comb = combs->combs, *end = comb + combs->count; comb < end; comb++) {
        const int64_t offset = (x + comb->x) * (int64_t)sizeof(real);
        LK_UNROLL
        for (int taps = longest; taps > 0; taps--) {
            if (comb->taps == taps || taps == 1) {
                add_comb(rule, taps, length, across, results, weights, line ? NULL : rows + comb->y,
                         offset, line ? line + offset : NULL);
                weights += taps;
                break;
            }
        }
    }
}

LK_ALWAYS_INLINE void window_block(lk_rule rule, const lk_weighted_rows *work, int64_t x) {
    vector results[BATCH * ACROSS];
    add_combs(rule, LONGEST, BATCH, ACROSS, results, work->combs, work->rows, NULL, x);
    if (work->divisor != 1) {
        const vector divisor = splat((real)work->divisor);
        LK_UNROLL
        for (int i = 0; i < BATCH * ACROSS; i++)
            results[i] = results[i] / divisor + 0; /* never -0 */
    }
    const int64_t offset = x * (int64_t)sizeof(real);
    if (work->stream && !lk_line_offset(work->out[0] + offset)) {
        LK_UNROLL
        for (int i = 0; i < BATCH * ACROSS; i++)
            lk_stream((vector *)(work->out[i / ACROSS] + offset) + i % ACROSS, (lk_vu8)results[i]);
    } else {
        LK_UNROLL
        for (int i = 0; i < BATCH * ACROSS; i++)
            lk_store(work->out[i / ACROSS] + offset + (int64_t)(i % ACROSS) * LK_VECTOR_BYTES,
                     (lk_vu8)results[i]);
    }
}

/* Blocks overlap at both ends of the row: to reach the output's alignment, and to stop with it. */
LK_ALWAYS_INLINE void window(lk_rule rule, lk_weighted_rows *work) {
    const int64_t last = work->count - BLOCK;
    int64_t next = BLOCK - lk_line_offset(work->out[0]) / (int64_t)sizeof(real) % BLOCK;
    for (int64_t x = 0;; x = lk_min(next, last), next += BLOCK) {
        lk_prefetch_some(&work->source);
        lk_prefetch_some(&work->target);
        window_block(rule, work, x);
        if (x == last)
            break;
    }
}

static void window_sum(lk_weighted_rows *work) {
    window(LK_SUM, work);
}

static void window_max(lk_weighted_rows *work) {
    window(LK_MAX, work);
}

static void window_max_number(lk_weighted_rows *work) {
    window(LK_MAX_NUMBER, work);
}

LK_ALWAYS_INLINE void row_block(int length, char *to, const char *from, int64_t x,
                                const lk_combs *combs) {
    vector results[ROW_VECTORS];
    add_combs(LK_SUM, ROW_LONGEST, length, 1, results, combs, NULL, from, x);
    LK_UNROLL
    for (int i = 0; i < length; i++)
        lk_store((real *)to + x + i * LANES, (lk_vu8)results[i]);
}

__attribute__((nonnull)) static void row_sum(char *to, const char *from, int64_t count,
                                             const lk_combs *combs, lk_prefetch *source) {
    int64_t x = 0;
    lk_spread_prefetch(source, count / (ROW_VECTORS * LANES));
    for (; count - x > (ROW_VECTORS - ROW_TAIL) * LANES; x += ROW_VECTORS * LANES) {
        lk_prefetch_some(source);
        row_block(ROW_VECTORS, to, from, x, combs);
    }
    for (; x < count; x += ROW_TAIL * LANES)
        row_block(ROW_TAIL, to, from, x, combs);
}

const lk_weighted_kernels LK_TABLE(LK_PASTE(lk_weighted_, LK_BITS)) = {
    .batch = BATCH,
    .block = BLOCK,
    .lanes = LANES,
    .longest = LONGEST,
    .row_longest = ROW_LONGEST,
    .window = {[LK_SUM] = window_sum, [LK_MAX] = window_max, [LK_MAX_NUMBER] = window_max_number},
    .row = row_sum,
};
