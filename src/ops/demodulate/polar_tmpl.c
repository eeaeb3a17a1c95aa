/* From samples to mean, amplitude, phase and their sums, in registers. */
#include "ops/demodulate/kernels.h"
#include "simd/simd.h"

typedef lk_vf32 vector;

#define LANES (LK_VECTOR_BYTES / 4)
#define SIGN_BIT INT32_MIN

/* In place of a number of steps. */
#define TOTALS 0

/* Constants that shape a kernel. */
typedef struct form {
    lumik_type type;
    int steps;
    /* Integers and the usual outputs, with no turn and no maps. The phasor then stays as it comes
     * from the samples, and only the amplitude and the sums are scaled. */
    bool plain;
} form;

typedef struct pixels {
    vector mean, amplitude, real, imaginary;
} pixels;

LK_ALWAYS_INLINE vector load(const float *from, int64_t x) {
    return (vector)lk_load(from + x);
}

LK_ALWAYS_INLINE void store(float *to, int64_t x, vector values) {
    lk_store(to + x, (lk_vu8)values);
}

LK_ALWAYS_INLINE vector magnitude(vector values) {
    return (vector)((lk_vi32)values & ~SIGN_BIT);
}

LK_ALWAYS_INLINE vector signed_as(vector positive, vector other) {
    return (vector)((lk_vi32)positive | ((lk_vi32)other & SIGN_BIT));
}

LK_ALWAYS_INLINE vector to_floats(lk_vi32 values) {
    return __builtin_convertvector(values, vector);
}

/* a * x + b * y, but never -0, whose sign would turn the phase. */
LK_ALWAYS_INLINE vector mix(vector a, vector x, vector b, vector y) {
    return lk_fma_f32(a, x, lk_fma_f32(b, y, (vector){0}));
}

LK_ALWAYS_INLINE void turn(pixels *each, vector a, vector b, vector c, vector d) {
    const vector real = mix(each->real, a, each->imaginary, b);
    each->imaginary = mix(each->real, c, each->imaginary, d);
    each->real = real;
}

/* The sum of the samples, and their two differences in place of the phasor. */
#define COMBINE(a, b, c, d, steps, convert)                                                        \
    ((steps) == 4 ? (pixels){convert((a + c) + (b + d)), {0}, convert(a - c), convert(b - d)}      \
                  : (pixels){convert(a + (b + c)), {0}, convert((a - b) + (a - c)), convert(b - c)})

LK_ALWAYS_INLINE pixels combine(const void *const *frames, int64_t x, form kind) {
    if (kind.type == LUMIK_F32) {
        const vector a = load(frames[0], x), b = load(frames[1], x);
        const vector c = load(frames[2], x), d = load(frames[kind.steps - 1], x);
        return COMBINE(a, b, c, d, kind.steps, );
    }
    const lk_vi32 a = lk_widen(frames[0], x, kind.type), b = lk_widen(frames[1], x, kind.type);
    const lk_vi32 c = lk_widen(frames[2], x, kind.type);
    const lk_vi32 d = lk_widen(frames[kind.steps - 1], x, kind.type);
    return COMBINE(a, b, c, d, kind.steps, to_floats);
}

/* All but the amplitude. */
LK_ALWAYS_INLINE pixels project(const lk_chunk *chunk, const lk_pixel_rules *rules, int64_t x,
                                form kind) {
    const void *const *sources = chunk->sources;
    const float(*matrix)[2] = rules->matrix;
    pixels each = kind.steps == TOTALS
                      ? (pixels){load(sources[0], x), {0}, load(sources[1], x), load(sources[2], x)}
                      : combine(sources, x, kind);
    each.mean = kind.steps == 4   ? lk_fma_f32(each.mean, lk_splat(0.25f), lk_splat(-rules->dark))
                : kind.steps == 3 ? each.mean * (1.0f / 3) - rules->dark
                                  : each.mean - rules->dark;
    if (kind.plain) {
        if (kind.steps == 3) {
            each.real *= matrix[0][0];
            each.imaginary *= matrix[1][1];
        }
        return each;
    }
    if (kind.steps != TOTALS)
        turn(&each, lk_splat(matrix[0][0]), lk_splat(matrix[0][1]), lk_splat(matrix[1][0]),
             lk_splat(matrix[1][1]));
    if (chunk->dark)
        each.mean -= load(chunk->dark, x);
    if (chunk->correction[0]) {
        const vector real = load(chunk->correction[0], x), imaginary = load(chunk->correction[1], x);
        turn(&each, real, -imaginary, imaginary, real);
    }
    return each;
}

/* Returns the t of LK_PHASE_TERMS, which is -1 where the amplitude is 0. The square of a float may
 * not fit one, so those are first scaled by a power of two. */
LK_ALWAYS_INLINE vector find_amplitude(pixels *each, form kind) {
    vector x = magnitude(each->real), y = magnitude(each->imaginary);
    vector unit = lk_splat(kind.plain && kind.steps == 4 ? 0.5f : 1);
    if (kind.type == LUMIK_F32) {
        const vector size = lk_max_f32(x + y, lk_splat(0x1p-126f));
        unit = (vector)((lk_vi32)lk_min_f32(size, lk_splat(0x1p126f)) & LK_EXPONENT_BITS);
        const vector scale = (vector)((int32_t)lk_bits_of(0x1p127f) - (lk_vi32)unit);
        x *= scale;
        y *= scale;
    }
    const vector root = lk_sqrt_f32(lk_fma_f32(x, x, y * y));
    each->amplitude = root * unit;
    /* Only 0 / 0 is NaN in the plain form. */
    return kind.plain ? lk_max_f32((y - x) / root, lk_splat(-1))
                      : (y - (x + FLT_MIN)) / (root + FLT_MIN);
}

LK_ALWAYS_INLINE vector find_phase(const pixels *each, vector t) {
    static const float terms[] = LK_PHASE_TERMS;
    vector sum = lk_splat(terms[0]);
    LK_UNROLL for (int term = 1; term < LK_COUNT(terms); term++)
        sum = lk_fma_f32(sum, t * t, lk_splat(terms[term]));
    const vector from_imaginary = lk_fma_f32(sum, -t, lk_splat(LK_EIGHTH_TURN));
    return signed_as(2 * LK_EIGHTH_TURN - signed_as(from_imaginary, each->real), each->imaginary);
}

/* -0 is the number that the compiler may leave out of a sum. */
LK_ALWAYS_INLINE pixels no_pixels(void) {
    const vector zero = lk_splat(-0.0f);
    return (pixels){zero, zero, zero, zero};
}

LK_ALWAYS_INLINE pixels add(pixels a, pixels b) {
    return (pixels){a.mean + b.mean, a.amplitude + b.amplitude, a.real + b.real,
                    a.imaginary + b.imaginary};
}

LK_ALWAYS_INLINE void keep_total(pixels total, lk_lane_sums *sums) {
    float lanes[4][LANES];
    memcpy(lanes, &total, sizeof(lanes));
    for (int part = 0; part < 4; part++)
        for (int lane = 0; lane < LANES; lane++)
            sums->lanes[part][lane] += lanes[part][lane];
}

/* Comparisons give -1 for true. */
LK_ALWAYS_INLINE int32_t count_true(lk_vi32 sums) {
    int32_t count = 0;
    for (int lane = 0; lane < LANES; lane++)
        count -= sums[lane];
    return count;
}

LK_ALWAYS_INLINE void prefetch_block(const lk_chunk *chunk, int64_t x, form kind) {
    const int64_t size = lk_size_of(kind.type);
    LK_UNROLL for (int k = 0; k < kind.steps; k++) {
        LK_UNROLL for (int64_t at = 0; at < LK_CYCLE_BLOCK * size; at += LK_LINE)
            lk_prefetch_past(chunk->sources[k], (x + LK_CYCLE_CHUNK) * size + at);
    }
}

/* The way to a phase is one long chain. So the next vector is read while this one is in the
 * divider. Each block has sums of its own, which rounds less. */
LK_ALWAYS_INLINE bool polar(const lk_chunk *given, lk_lane_sums *sums, form kind) {
    const lk_chunk chunk = *given;
    const lk_pixel_rules rules = *chunk.rules;
    pixels total = no_pixels(), next = project(&chunk, &rules, 0, kind);
    for (int64_t first = 0; first < chunk.count; first += LK_CYCLE_BLOCK) {
        prefetch_block(&chunk, first, kind);
        pixels block = no_pixels();
        _Pragma("GCC unroll 4") for (int i = 0; i < LK_CYCLE_BLOCK; i += LANES) {
            const int64_t x = first + i;
            const bool is_last = i + LANES == LK_CYCLE_BLOCK && x + LANES == chunk.count;
            pixels each = next;
            const vector t = find_amplitude(&each, kind);
            next = project(&chunk, &rules, is_last ? x : x + LANES, kind);
            store(chunk.mean, x, each.mean);
            store(chunk.amplitude, x, each.amplitude);
            if (!kind.plain && chunk.real) {
                store(chunk.real, x, each.real);
                store(chunk.imaginary, x, each.imaginary);
            }
            block = add(block, each);
            if (kind.plain || chunk.phase)
                store(chunk.phase, x, find_phase(&each, t));
        }
        total = add(total, block);
    }
    if (kind.plain && kind.steps == 4) {
        total.real *= 0.5f;
        total.imaginary *= 0.5f;
    }
    if (!kind.plain &&
        (!sums || count_true(magnitude(total.mean + total.amplitude) <= FLT_MAX) != LANES))
        return false;
    keep_total(total, sums);
    sums->rest.valid += chunk.count;
    return true;
}

LK_ALWAYS_INLINE bool is_plain(const lk_chunk *chunk) {
    return chunk->rules->unturned && !chunk->dark && !chunk->correction[0] && !chunk->real &&
           chunk->phase;
}

#define POLAR(name, type, steps)                                                                   \
    static bool name(const lk_chunk *chunk, lk_lane_sums *sums) {                                  \
        if (type != LUMIK_F32 && sums && is_plain(chunk))                                          \
            return polar(chunk, sums, (form){type, steps, true});                                  \
        return polar(chunk, sums, (form){type, steps, false});                                     \
    }

POLAR(three_u8, LUMIK_U8, 3)
POLAR(three_u16, LUMIK_U16, 3)
POLAR(three_i16, LUMIK_I16, 3)
POLAR(three_f32, LUMIK_F32, 3)
POLAR(four_u8, LUMIK_U8, 4)
POLAR(four_u16, LUMIK_U16, 4)
POLAR(four_i16, LUMIK_I16, 4)
POLAR(four_f32, LUMIK_F32, 4)
POLAR(of_totals, LUMIK_F32, TOTALS)

LK_ALWAYS_INLINE vector keep_if(lk_vi32 wanted, vector values) {
    return (vector)(wanted & (lk_vi32)values);
}

static void judge(const lk_chunk *given, const float *peaks, const float *mask, float *valid,
                  lk_lane_sums *sums) {
    const lk_chunk chunk = *given;
    const float saturation = chunk.rules->saturation, lowest = chunk.rules->min_amplitude;
    pixels total = no_pixels();
    lk_vi32 inside_count = {0}, saturated_count = {0}, valid_count = {0};
    for (int64_t first = 0; first < chunk.count; first += LK_CYCLE_BLOCK) {
        pixels block = no_pixels();
        _Pragma("GCC unroll 4") for (int i = 0; i < LK_CYCLE_BLOCK; i += LANES) {
            const int64_t x = first + i;
            const vector mean = load(chunk.mean, x), amplitude = load(chunk.amplitude, x);
            const lk_vi32 inside = (mask ? load(mask, x) : lk_splat(1)) != 0;
            const lk_vi32 saturated = (peaks ? load(peaks, x) : lk_splat(NAN)) >= saturation;
            /* 0 times what is not finite is NaN, which fails the test. */
            const vector strength = lk_fma_f32(mean + amplitude, (vector){0}, amplitude);
            const lk_vi32 counts = inside & ~saturated & (strength >= lowest);
            inside_count += inside;
            saturated_count += inside & saturated;
            valid_count += counts;
            store(valid, x, keep_if(counts, lk_splat(1)));
            block = add(block, (pixels){keep_if(counts, mean), keep_if(counts, amplitude),
                                        keep_if(counts, load(chunk.real, x)),
                                        keep_if(counts, load(chunk.imaginary, x))});
        }
        total = add(total, block);
    }
    keep_total(total, sums);
    sums->rest.valid += count_true(valid_count);
    sums->rest.saturated += count_true(saturated_count);
    sums->rest.weak += count_true(inside_count - saturated_count - valid_count);
}

const lk_polar_kernels LK_TABLE(lk_polar_kernels) = {
    .of_three = {[LUMIK_U8] = three_u8,
                 [LUMIK_U16] = three_u16,
                 [LUMIK_I16] = three_i16,
                 [LUMIK_F32] = three_f32},
    .of_four = {[LUMIK_U8] = four_u8,
                [LUMIK_U16] = four_u16,
                [LUMIK_I16] = four_i16,
                [LUMIK_F32] = four_f32},
    .of_totals = of_totals,
    .judge = judge,
};
