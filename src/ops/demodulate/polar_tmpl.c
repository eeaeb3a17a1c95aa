/* From samples to mean, amplitude, phase and their sums, in registers. */
#include "ops/demodulate/kernels.h"
#include "simd/simd.h"

typedef lk_vf32 vector;

#define LANES (LK_VECTOR_BYTES / 4)
#define SIGN_BIT INT32_MIN

/* In place of a number of steps. */
#define PROJECTED 0

/* Each can do what those before it can. */
typedef enum ability {
    BARE,   /* integers and the usual outputs, so every pixel is valid */
    TURNED, /* a matrix that does more than scale */
    JUDGED, /* floats, saturation, and a lowest amplitude */
    FULL,   /* maps and any outputs */
} ability;

/* Constants that shape a kernel. */
typedef struct form {
    lumik_type type;
    int steps;
    ability able;
} form;

/* What the phasor in registers lacks. Two differences of four frames can stand for it as they are.
 */
LK_ALWAYS_INLINE float scale_of(form kind) {
    return kind.able == BARE && kind.steps == 4 ? 0.5f : 1;
}

typedef struct pixels {
    vector mean, amplitude, real, imaginary;
} pixels;

LK_ALWAYS_INLINE vector load(const float *from, int64_t x) {
    return (vector)lk_load(from + x);
}

LK_ALWAYS_INLINE void store(float *to, int64_t x, vector values) {
    lk_store(to + x, (lk_vu8)values);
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
    ((steps) == 4                                                                                  \
         ? (pixels){convert((a + c) + (b + d)), {0}, convert(a - c), convert(b - d)}               \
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
    pixels each = kind.steps == PROJECTED
                      ? (pixels){load(sources[0], x), {0}, load(sources[1], x), load(sources[2], x)}
                      : combine(sources, x, kind);
    each.mean = kind.steps == 4   ? lk_fma_f32(each.mean, lk_splat(0.25f), lk_splat(-rules->dark))
                : kind.steps == 3 ? each.mean * (1.0f / 3) - rules->dark
                                  : each.mean - rules->dark;
    if (kind.able == BARE && kind.steps == 3) {
        each.real *= matrix[0][0];
        each.imaginary *= matrix[1][1];
    }
    if (kind.able > BARE && kind.steps != PROJECTED)
        turn(&each, lk_splat(matrix[0][0]), lk_splat(matrix[0][1]), lk_splat(matrix[1][0]),
             lk_splat(matrix[1][1]));
    if (kind.able == FULL && chunk->dark)
        each.mean -= load(chunk->dark, x);
    if (kind.able == FULL && chunk->correction[0]) {
        const vector real = load(chunk->correction[0], x),
                     imaginary = load(chunk->correction[1], x);
        turn(&each, real, -imaginary, imaginary, real);
    }
    return each;
}

/* Returns the t of LK_PHASE_TERMS, which is -1 where the amplitude is 0. The square of a float may
 * not fit one, so those are first scaled by a power of two. */
LK_ALWAYS_INLINE vector find_amplitude(pixels *each, form kind) {
    vector x = lk_magnitude(each->real), y = lk_magnitude(each->imaginary);
    vector unit = lk_splat(scale_of(kind));
    if (kind.type == LUMIK_F32) {
        const vector size = lk_max_f32(x + y, lk_splat(0x1p-126f));
        unit = (vector)((lk_vi32)lk_min_f32(size, lk_splat(0x1p126f)) & LK_EXPONENT_BITS);
        const vector scale = (vector)((int32_t)lk_bits_of(0x1p127f) - (lk_vi32)unit);
        x *= scale;
        y *= scale;
    }
    const vector root = lk_sqrt_f32(lk_fma_f32(x, x, y * y));
    each->amplitude = root * unit;
    /* Of integers alone, only 0 / 0 is NaN. */
    return !lk_is_float(kind.type) && kind.able < FULL ? lk_max_f32((y - x) / root, lk_splat(-1))
                                                       : (y - (x + FLT_MIN)) / (root + FLT_MIN);
}

LK_ALWAYS_INLINE vector find_phase(const pixels *each, vector t) {
    static const float terms[] = LK_PHASE_TERMS;
    vector sum = lk_splat(terms[0]);
    LK_UNROLL for (int term = 1; term < LK_COUNT(terms); term++) sum =
        lk_fma_f32(sum, t * t, lk_splat(terms[term]));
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

LK_ALWAYS_INLINE pixels add_if(lk_mask valid, pixels a, pixels b) {
    return (pixels){lk_add_if(valid, a.mean, b.mean), lk_add_if(valid, a.amplitude, b.amplitude),
                    lk_add_if(valid, a.real, b.real), lk_add_if(valid, a.imaginary, b.imaginary)};
}

LK_ALWAYS_INLINE void keep_total(pixels total, lk_lane_sums *sums) {
    float lanes[4][LANES];
    memcpy(lanes, &total, sizeof(lanes));
    for (int part = 0; part < 4; part++)
        for (int lane = 0; lane < LANES; lane++)
            sums->lanes[part][lane] += lanes[part][lane];
}

LK_ALWAYS_INLINE int64_t count_of(vector ones) {
    const lk_vi32 counts = __builtin_convertvector(ones, lk_vi32);
    int32_t count = 0;
    for (int lane = 0; lane < LANES; lane++)
        count += counts[lane];
    return count;
}

LK_ALWAYS_INLINE vector peak_of(const lk_chunk *chunk, int64_t x, form kind) {
    if (kind.steps == PROJECTED)
        return load(chunk->sources[3], x);
    lk_vu32 peak = {0};
    LK_UNROLL for (int k = 0; k < kind.steps; k++) {
        const void *frame = chunk->sources[k];
        if (lk_is_unsigned(kind.type)) {
            peak = k ? lk_max_u32((lk_vu32)lk_widen(frame, x, kind.type), peak)
                     : (lk_vu32)lk_widen(frame, x, kind.type);
        } else {
            const vector sample = lk_magnitude(
                kind.type == LUMIK_F32 ? load(frame, x) : to_floats(lk_widen(frame, x, kind.type)));
            peak = (lk_vu32)lk_max_f32(sample, (vector)peak);
        }
    }
    return lk_is_unsigned(kind.type) ? to_floats((lk_vi32)peak) : (vector)peak;
}

/* In each lane. */
typedef struct counts {
    vector inside, unsaturated, valid;
} counts;

LK_ALWAYS_INLINE lk_mask judge(const lk_chunk *chunk, const lk_pixel_rules *rules, int64_t x,
                               const pixels *each, counts *seen, form kind) {
    const vector zero = {0}, one = lk_splat(1);
    lk_mask valid = LK_ALL_LANES;
    if (kind.able == FULL && chunk->mask) {
        valid = lk_not_at_least(valid, zero, lk_magnitude(load(chunk->mask, x)));
        seen->inside = lk_add_if(valid, seen->inside, one);
    }
    if (rules->has_saturation) {
        valid = lk_not_at_least(valid, peak_of(chunk, x, kind), lk_splat(rules->saturation));
        seen->unsaturated = lk_add_if(valid, seen->unsaturated, one);
    }
    /* 0 times what is not finite is NaN, which fails the test. */
    const vector strength = lk_is_float(kind.type) || kind.able == FULL
                                ? lk_fma_f32(each->mean + each->amplitude, zero, each->amplitude)
                                : each->amplitude;
    valid = lk_at_least(valid, strength, lk_splat(rules->min_amplitude));
    seen->valid = lk_add_if(valid, seen->valid, one);
    if (kind.able == FULL && chunk->valid)
        store(chunk->valid, x, lk_add_if(valid, zero, one));
    return valid;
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
LK_ALWAYS_INLINE void polar(const lk_chunk *given, lk_lane_sums *sums, form kind) {
    const lk_chunk chunk = *given;
    const lk_pixel_rules rules = *chunk.rules;
    pixels total = no_pixels(), next = project(&chunk, &rules, 0, kind);
    counts seen = {{0}, {0}, {0}};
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
            if (kind.able == FULL && chunk.phasor[0]) {
                store(chunk.phasor[0], x, each.real);
                store(chunk.phasor[1], x, each.imaginary);
            }
            block = kind.able < JUDGED
                        ? add(block, each)
                        : add_if(judge(&chunk, &rules, x, &each, &seen, kind), block, each);
            if (kind.able < FULL || chunk.phase)
                store(chunk.phase, x, find_phase(&each, t));
        }
        total = add(total, block);
    }
    total.real *= scale_of(kind);
    total.imaginary *= scale_of(kind);
    keep_total(total, sums);
    const int64_t inside = chunk.mask ? count_of(seen.inside) : chunk.count;
    const int64_t unsaturated = rules.has_saturation ? count_of(seen.unsaturated) : inside;
    const int64_t valid = kind.able < JUDGED ? inside : count_of(seen.valid);
    sums->rest.valid += valid;
    sums->rest.saturated += inside - unsaturated;
    sums->rest.weak += unsaturated - valid;
}

LK_ALWAYS_INLINE ability needs_of(const lk_chunk *chunk, lumik_type type, int steps) {
    const lk_pixel_rules *rules = chunk->rules;
    if (chunk->dark || chunk->mask || chunk->correction[0] || !chunk->phase || chunk->phasor[0] ||
        chunk->valid)
        return FULL;
    if (lk_is_float(type) || rules->has_saturation || rules->min_amplitude)
        return JUDGED;
    return steps != PROJECTED && rules->turns ? TURNED : BARE;
}

#define POLAR(name, type, steps)                                                                   \
    static void name(const lk_chunk *chunk, lk_lane_sums *sums) {                                  \
        const ability needed = needs_of(chunk, type, steps);                                       \
        if (needed == BARE)                                                                        \
            polar(chunk, sums, (form){type, steps, BARE});                                         \
        else if (needed == TURNED)                                                                 \
            polar(chunk, sums, (form){type, steps, TURNED});                                       \
        else if (needed == JUDGED)                                                                 \
            polar(chunk, sums, (form){type, steps, JUDGED});                                       \
        else                                                                                       \
            polar(chunk, sums, (form){type, steps, FULL});                                         \
    }

POLAR(three_u8, LUMIK_U8, 3)
POLAR(three_u16, LUMIK_U16, 3)
POLAR(three_i16, LUMIK_I16, 3)
POLAR(three_f32, LUMIK_F32, 3)
POLAR(four_u8, LUMIK_U8, 4)
POLAR(four_u16, LUMIK_U16, 4)
POLAR(four_i16, LUMIK_I16, 4)
POLAR(four_f32, LUMIK_F32, 4)
POLAR(of_projected_integers, LUMIK_U16, PROJECTED)
POLAR(of_projected_floats, LUMIK_F32, PROJECTED)

const lk_polar_kernels LK_TABLE(lk_polar_kernels) = {
    .of_three = {[LUMIK_U8] = three_u8,
                 [LUMIK_U16] = three_u16,
                 [LUMIK_I16] = three_i16,
                 [LUMIK_F32] = three_f32},
    .of_four = {[LUMIK_U8] = four_u8,
                [LUMIK_U16] = four_u16,
                [LUMIK_I16] = four_i16,
                [LUMIK_F32] = four_f32},
    .of_projected_integers = of_projected_integers,
    .of_projected_floats = of_projected_floats,
};
