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
#define SIZE ((int64_t)sizeof(real))
#define STEP ((int64_t)LK_VECTOR_BYTES)
#define LANES (STEP / SIZE)

/* The outputs, a comb's weights and one loaded vector fill the registers. */
#if LK_REGISTERS == 32
enum { BATCH = 8, ACROSS = 3, LONGEST = 5, ROW_VECTORS = 16, ROW_LONGEST = 5 };
#else
enum { BATCH = 5, ACROSS = 2, LONGEST = 4, ROW_VECTORS = 10, ROW_LONGEST = 5 };
#endif

enum {
    BLOCK = ACROSS * LANES,
    ROW_TAIL = 4,
    LONGEST_OF_ALL = 5,
    NEIGHBOURS = 3,
    MERGED_VECTORS = 8
};

/* All of a wide block's prefetches at once would fill the core's miss buffers, and stall it. */
enum { FETCHES_BETWEEN_COMBS = ACROSS * STEP > LK_LINE };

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

/* What a block has still to prefetch, of the source and of the target. */
typedef struct fetches {
    lk_prefetch source, target;
    int rows;
} fetches;

LK_ALWAYS_INLINE void fetch_row(fetches *ahead) {
    lk_prefetch_row(&ahead->source, BLOCK * SIZE);
    lk_prefetch_row(&ahead->target, BLOCK * SIZE);
    ahead->rows--;
}

typedef enum form { WINDOW, COLUMN, ROW } form;

/* The outputs that a kernel holds: `across` lines of `length` vectors, side by side. A line runs
 * down the rows, or along a ROW. */
typedef struct shape {
    lk_rule rule;
    form form;
    int length, across, longest;
} shape;

LK_ALWAYS_INLINE void add_comb(shape held, int taps, vector *results, const real *weights,
                               const char *const *lines, int64_t offset) {
    vector comb[LONGEST_OF_ALL];
    LK_UNROLL
    for (int tap = 0; tap < taps; tap++)
        comb[tap] = splat(weights[tap]);
    LK_UNROLL
    for (int input = 0; input < held.length + taps - 1; input++) {
        const char *from = (held.form == ROW ? lines[0] + input * STEP : lines[input]) + offset;
        LK_UNROLL
        for (int column = 0; column < held.across; column++) {
            vector pixels = (vector)lk_load(from + column * STEP);
            if (taps > 1 && input > 0 && input < held.length + taps - 2)
                LK_IN_REGISTER(pixels);
            LK_UNROLL
            for (int tap = 0; tap < taps; tap++) {
                const int at = (input - tap) * held.across + column;
                if (input < tap || input - tap >= held.length)
                    continue;
                vector result = add_tap(held.rule, results[at], pixels, comb[tap]);
                LK_IN_REGISTER(result);
                results[at] = result;
            }
        }
    }
}

#ifdef LK_CAN_SLIDE
typedef LK_PASTE(lk_vu, LK_BITS) lanes;

/* Lone taps along a row are bound by their unaligned loads, so a few neighbours share one. */
LK_ALWAYS_INLINE void add_neighbours(int length, vector *results, const real *weights,
                                     const char *from) {
    lanes pixels = (lanes)lk_load(from);
    LK_UNROLL
    for (int i = 0; i < length; i++) {
        lanes next = (lanes)lk_load(from + (i + 1) * STEP);
        LK_IN_REGISTER(next);
        vector result = results[i];
        LK_UNROLL
        for (int tap = 0; tap < NEIGHBOURS; tap++) {
            const lanes shifted = tap ? LK_PASTE(lk_slide_u, LK_BITS)(pixels, next, tap) : pixels;
            result = FMA((vector)shifted, splat(weights[tap]), result);
        }
        LK_IN_REGISTER(result);
        results[i] = result;
        pixels = next;
    }
}
#endif

/* Returns the next weights. */
LK_ALWAYS_INLINE const real *add_like_combs(shape held, int taps, vector *results,
                                            const lk_comb *comb, const real *weights,
                                            const char *const *rows, int64_t x, fetches *ahead) {
    if (taps > held.longest || comb->taps != taps)
        return weights;
    const real *end = weights + (int64_t)comb->count * taps;
    int64_t offset = (x + comb->x) * SIZE;
    rows += held.form == ROW ? 0 : comb->y;
#ifdef LK_CAN_SLIDE
    if (held.form == ROW && taps == 1) {
        for (; end - weights >= NEIGHBOURS; weights += NEIGHBOURS, offset += NEIGHBOURS * SIZE)
            add_neighbours(held.length, results, weights, rows[0] + offset);
        if (weights == end)
            return weights;
    }
#endif
    do {
        if (ahead->rows)
            fetch_row(ahead);
        add_comb(held, taps, results, weights, rows, offset);
        if (held.form == COLUMN) {
            rows += taps;
            LK_OPAQUE(rows); /* or the rows that two combs share are kept, and spill */
        } else {
            offset += SIZE;
        }
        weights += taps;
    } while (weights < end);
    return weights;
}

LK_ALWAYS_INLINE void add_combs(shape held, vector *results, const lk_combs *combs,
                                const char *const *rows, int64_t x, fetches *ahead) {
    LK_UNROLL
    for (int i = 0; i < held.length * held.across; i++)
        results[i] = splat(held.rule == LK_SUM ? 0 : held.rule == LK_MAX ? -INFINITY : NAN);
    const real *weights = combs->weights;
    for (const lk_comb *comb = combs->combs, *end = comb + combs->count; comb < end; comb++) {
        /* Spelt out, so that each length is a constant from the start. */
        weights = add_like_combs(held, 1, results, comb, weights, rows, x, ahead);
        weights = add_like_combs(held, 2, results, comb, weights, rows, x, ahead);
        weights = add_like_combs(held, 3, results, comb, weights, rows, x, ahead);
        weights = add_like_combs(held, 4, results, comb, weights, rows, x, ahead);
        weights = add_like_combs(held, 5, results, comb, weights, rows, x, ahead);
    }
}

/* Writes no byte twice: a plain store to a line that is also streamed stalls for long. */
static __attribute__((noinline)) void store_part(const lk_weighted_rows *work, const real *block,
                                                 int64_t x) {
    const int64_t begin = lk_max(x, 0), end = lk_min(x + BLOCK, work->count);
    for (int row = 0; row < BATCH; row++, block += BLOCK)
        memcpy(work->out[row] + begin * SIZE, block + (begin - x), (size_t)((end - begin) * SIZE));
}

LK_ALWAYS_INLINE void window_block(lk_rule rule, form kind, const lk_weighted_rows *work,
                                   int64_t x) {
    vector results[BATCH * ACROSS];
    fetches ahead = {lk_prefetch_from(work->source, x), lk_prefetch_from(work->target, x), BATCH};
    while (!FETCHES_BETWEEN_COMBS && ahead.rows)
        fetch_row(&ahead);
    add_combs((shape){rule, kind, BATCH, ACROSS, LONGEST}, results, work->combs, work->rows, x,
              &ahead);
    while (ahead.rows)
        fetch_row(&ahead);
    if (work->divisor != 1) {
        const vector divisor = splat((real)work->divisor);
        LK_UNROLL
        for (int i = 0; i < BATCH * ACROSS; i++)
            results[i] = results[i] / divisor + 0; /* never -0 */
    }
    const int64_t offset = x * SIZE;
    if (x < 0 || x + BLOCK > work->count) {
        vector block[BATCH * ACROSS];
        LK_UNROLL
        for (int i = 0; i < BATCH * ACROSS; i++)
            block[i] = results[i];
        store_part(work, (const real *)block, x);
    } else if (work->stream) {
        LK_UNROLL
        for (int i = 0; i < BATCH * ACROSS; i++)
            lk_stream(work->out[i / ACROSS] + offset + i % ACROSS * STEP, (lk_vu8)results[i]);
    } else {
        LK_UNROLL
        for (int i = 0; i < BATCH * ACROSS; i++)
            lk_store(work->out[i / ACROSS] + offset + i % ACROSS * STEP, (lk_vu8)results[i]);
    }
}

/* Blocks meet on the output's cache lines. */
LK_ALWAYS_INLINE void window(lk_rule rule, form kind, const lk_weighted_rows *work) {
    for (int64_t x = -(lk_line_offset(work->out[0]) / SIZE % BLOCK); x < work->count; x += BLOCK)
        window_block(rule, kind, work, x);
}

static void window_sum(const lk_weighted_rows *work) {
    window(LK_SUM, WINDOW, work);
}

static void column_sum(const lk_weighted_rows *work) {
    window(LK_SUM, COLUMN, work);
}

static void window_max(const lk_weighted_rows *work) {
    window(LK_MAX, WINDOW, work);
}

static void window_max_number(const lk_weighted_rows *work) {
    window(LK_MAX_NUMBER, WINDOW, work);
}

LK_ALWAYS_INLINE void row_block(int length, char *to, const char *from, int64_t x,
                                const lk_combs *combs, const lk_prefetch *source) {
    lk_prefetch ahead = lk_prefetch_from(*source, x);
    lk_prefetch_row(&ahead, length * STEP);
    vector results[ROW_VECTORS];
    add_combs((shape){LK_SUM, ROW, length, 1, ROW_LONGEST}, results, combs, &from, x,
              &(fetches){0});
    LK_UNROLL
    for (int i = 0; i < length; i++)
        lk_store((real *)to + x + i * LANES, (lk_vu8)results[i]);
}

static void row_sum(char *to, const char *from, int64_t count, const lk_combs *combs,
                    const lk_prefetch *source) {
    int64_t x = 0;
    for (; count - x > (ROW_VECTORS - ROW_TAIL) * LANES; x += ROW_VECTORS * LANES)
        row_block(ROW_VECTORS, to, from, x, combs, source);
    for (; x < count; x += ROW_TAIL * LANES)
        row_block(ROW_TAIL, to, from, x, combs, source);
}

#define REAL_TYPE LK_PASTE(LUMIK_F, LK_BITS)

LK_ALWAYS_INLINE vector load_as_reals(const char *row, int64_t x, lumik_type type) {
#if LK_BITS == 32
    if (type != REAL_TYPE)
        return __builtin_convertvector(lk_widen(row, x, type), vector);
#endif
    return (vector)lk_load(row + x * lk_size_of(type));
}

LK_ALWAYS_INLINE real real_at(const char *row, int64_t x, lumik_type type) {
    return type == LUMIK_U8    ? ((const uint8_t *)row)[x]
           : type == LUMIK_U16 ? ((const uint16_t *)row)[x]
           : type == LUMIK_I16 ? ((const int16_t *)row)[x]
                               : ((const real *)row)[x];
}

LK_ALWAYS_INLINE void merge_vectors(int length, real *to, const lk_merged_rows *from,
                                    const real *weights, int64_t x, lumik_type type) {
    vector sums[MERGED_VECTORS];
    LK_UNROLL
    for (int i = 0; i < length; i++)
        sums[i] = (vector)lk_load(to + x + i * LANES);
    for (int row = 0; row < from->count; row++) {
        const char *pixels = from->rows[row] + x * lk_size_of(type);
        const vector weight = splat(weights[row]);
        LK_UNROLL
        for (int i = 0; i < length; i++)
            sums[i] = FMA(load_as_reals(pixels, i * LANES, type), weight, sums[i]);
    }
    LK_UNROLL
    for (int i = 0; i < length; i++)
        lk_store(to + x + i * LANES, (lk_vu8)sums[i]);
}

/* The last pixels take a vector each, so as to round like the others. */
LK_ALWAYS_INLINE void merge(real *to, const lk_merged_rows *from, int64_t count, lumik_type type) {
    real weights[LK_MERGED_AT_ONCE];
    for (int row = 0; row < from->count; row++)
        weights[row] = (real)from->weights[row];
    int64_t x = 0;
    for (; x + MERGED_VECTORS * LANES <= count; x += MERGED_VECTORS * LANES)
        merge_vectors(MERGED_VECTORS, to, from, weights, x, type);
    for (; x + LANES <= count; x += LANES)
        merge_vectors(1, to, from, weights, x, type);
    for (; x < count; x++) {
        vector sum = splat(to[x]);
        for (int row = 0; row < from->count; row++)
            sum = FMA(splat(real_at(from->rows[row], x, type)), splat(weights[row]), sum);
        to[x] = sum[0];
    }
}

#define MERGE(name, type)                                                                          \
    static void name(char *to, const lk_merged_rows *from, int64_t count) {                        \
        merge((real *)to, from, count, type);                                                      \
    }

MERGE(merge_reals, REAL_TYPE)
#if LK_BITS == 32
MERGE(merge_u8, LUMIK_U8)
MERGE(merge_u16, LUMIK_U16)
MERGE(merge_i16, LUMIK_I16)
#endif

const lk_weighted_kernels LK_TABLE(LK_PASTE(lk_weighted_, LK_BITS)) = {
    .batch = BATCH,
    .lanes = LANES,
    .longest = LONGEST,
    .row_longest = ROW_LONGEST,
    .window = {[LK_SUM] = window_sum, [LK_MAX] = window_max, [LK_MAX_NUMBER] = window_max_number},
    .column = column_sum,
    .row = row_sum,
    .merge[REAL_TYPE] = merge_reals,
#if LK_BITS == 32
    .merge[LUMIK_U8] = merge_u8,
    .merge[LUMIK_U16] = merge_u16,
    .merge[LUMIK_I16] = merge_i16,
#endif
};
