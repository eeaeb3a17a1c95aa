#include "ops/morphology/flat_kernels.h"

#include "ops/morphology/key.h"
#include "simd/simd.h"

typedef LK_PASTE(LK_PASTE(uint, LK_BITS), _t) key;
typedef LK_PASTE(lk_vu, LK_BITS) vector;
typedef LK_PASTE(lk_vi, LK_BITS) signed_vector;
#define MAX LK_PASTE(lk_max_u, LK_BITS)
#define SIZE ((int64_t)sizeof(key))
#define STEP ((int64_t)LK_VECTOR_BYTES)

/* In vectors. A block is long enough to repay finding each operand. */
enum { BLOCK = 8, LINE = LK_LINE / STEP };

/* Sweeps of up to this many operands keep their addresses at hand. */
#define FEW 64

static void integer_keys(void *restrict to, const void *restrict from, int64_t count,
                         uint64_t flip) {
    for (int64_t i = 0; i < count; i++)
        ((key *)to)[i] = ((const key *)from)[i] ^ (key)flip;
}

#if LK_BITS >= 32
static void float_keys(void *restrict to, const void *restrict from, int64_t count, uint64_t flip) {
    for (int64_t i = 0; i < count; i++)
        ((key *)to)[i] = LK_PASTE(lk_float_key_, LK_BITS)(((const key *)from)[i], (key)flip);
}
#endif

static void maximum(char *to, const char *a, const char *b, int64_t count) {
#pragma GCC unroll 4
    for (int64_t at = 0; at < count * SIZE; at += STEP)
        lk_store(to + at, (lk_vu8)MAX((vector)lk_load(a + at), (vector)lk_load(b + at)));
}

LK_ALWAYS_INLINE void gather(vector *results, int length, const char *const *operands, int count,
                             int64_t at) {
    LK_UNROLL
    for (int i = 0; i < length; i++)
        results[i] = (vector)lk_load(operands[0] + at + i * STEP);
    for (int operand = 1; operand < count; operand++) {
        const char *from = operands[operand] + at;
        LK_UNROLL
        for (int i = 0; i < length; i++)
            results[i] = MAX(results[i], (vector)lk_load(from + i * STEP));
    }
}

LK_ALWAYS_INLINE void put_keys(char *to, int length, const char *const *operands, int count,
                               int64_t at) {
    vector results[BLOCK];
    gather(results, length, operands, count, at);
    LK_UNROLL
    for (int i = 0; i < length; i++)
        lk_store(to + at + i * STEP, (lk_vu8)results[i]);
}

static void inner_sweep(char *to, int64_t bytes, const char *const *operands, int count,
                        lk_prefetch *source) {
    int64_t at = 0;
    for (; at + BLOCK * STEP <= bytes; at += BLOCK * STEP) {
        lk_prefetch_some(source);
        put_keys(to, BLOCK, operands, count, at);
    }
    for (; at < bytes; at += LK_LINE)
        put_keys(to, LINE, operands, count, at);
}

LK_ALWAYS_INLINE void put_pixels(const lk_flat_row *work, bool stream, int length,
                                 const char *const *operands, int count, int64_t at) {
    vector results[BLOCK];
    gather(results, length, operands, count, at);
    char *to = work->out + at;
    const key flip = (key)work->flip, magnitude = work->is_float ? (key) ~(key)0 >> 1 : 0;
    LK_UNROLL
    for (int i = 0; i < length; i++) {
        vector pixels = results[i] ^ flip;
        if (LK_BITS >= 32)
            pixels ^= (vector)((signed_vector)pixels < 0) & magnitude;
        if (stream)
            lk_stream(to + i * STEP, (lk_vu8)pixels);
        else
            lk_store(to + i * STEP, (lk_vu8)pixels);
    }
}

/* Lines overlap at both ends of the row: to reach the output's alignment, and to stop with it. */
LK_ALWAYS_INLINE void last_sweep(lk_flat_row *work, bool stream, const char *const *operands,
                                 int count) {
    const int64_t bytes = work->count * SIZE;
    int64_t at = (LK_LINE - lk_line_offset(work->out)) % LK_LINE;
    if (at)
        put_pixels(work, false, LINE, operands, count, 0);
    for (; at + BLOCK * STEP <= bytes; at += BLOCK * STEP) {
        lk_prefetch_some(&work->source);
        put_pixels(work, stream, BLOCK, operands, count, at);
    }
    for (; at + LK_LINE <= bytes; at += LK_LINE)
        put_pixels(work, stream, LINE, operands, count, at);
    if (at < bytes)
        put_pixels(work, false, LINE, operands, count, bytes - LK_LINE);
}

static void sweep(lk_flat_row *work) {
    const lk_sweeps *plan = work->plan;
    const lk_operand *operand = plan->operands;
    lk_spread_prefetch(&work->source, plan->count * (work->count * SIZE / (BLOCK * STEP) - 1));
    for (int i = 0; i < plan->count; i++) {
        char *to = work->running[i & 1], *previous = work->running[~i & 1];
        const int64_t bytes = (work->count + plan->sweeps[i].extra) * SIZE;
        const char *operands[FEW];
        int count = 0;
        for (const lk_operand *end = operand + plan->sweeps[i].operands; operand < end; operand++) {
            if (count == FEW) {
                inner_sweep(to, bytes, operands, count, &work->source);
                operands[0] = to;
                count = 1;
            }
            operands[count++] =
                (operand->y == LK_PREVIOUS ? previous : work->rows[operand->y]) + operand->x * SIZE;
        }
        if (i + 1 < plan->count)
            inner_sweep(to, bytes, operands, count, &work->source);
        else if (work->stream)
            last_sweep(work, true, operands, count);
        else
            last_sweep(work, false, operands, count);
    }
}

const lk_flat_kernels LK_TABLE(LK_PASTE(lk_flat_, LK_BITS)) = {
    .integer_keys = integer_keys,
#if LK_BITS >= 32
    .float_keys = float_keys,
#endif
    .sweep = sweep,
    .maximum = maximum,
};
