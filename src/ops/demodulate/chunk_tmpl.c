/* The steps before and after polar_tmpl.c that only some calls take. */
#include "ops/demodulate/kernels.h"
#include "simd/simd.h"

#define LANES (LK_VECTOR_BYTES / 4)

/* Vectors of floats at a time. Each makes two of doubles. */
#define ABREAST (LK_REGISTERS / 16)
#define EACH(i, count) LK_UNROLL for (int i = 0; i < (count); i++)

/* Frames a power of two apart would push each other out of the first-level cache. */
#define SECOND_LEVEL 2

typedef struct totals {
    lk_vf64 samples[2], real[2], imaginary[2];
} totals;

/* Integers are summed exactly as they are, which is quicker. */
typedef struct progress {
    totals so_far;
    lk_vi32 integer_sum;
    lk_vf32 peak;
} progress;

LK_ALWAYS_INLINE lk_vf64 splat(double value) {
    return value - (lk_vf64){0};
}

LK_ALWAYS_INLINE lk_vf32 read_samples(progress *state, lk_vf64 samples[2], const void *frame,
                                      int64_t x, lumik_type type) {
    if (!lk_is_float(type)) {
        const lk_vi32 integers = lk_widen(frame, x, type);
        state->integer_sum += integers;
        lk_split_i32(samples, integers);
        return __builtin_convertvector(integers, lk_vf32);
    }
    if (type == LUMIK_F32)
        lk_split_f32(samples, (lk_vf32)lk_load((const float *)frame + x));
    else
        EACH(half, 2)
    samples[half] = (lk_vf64)lk_load((const double *)frame + x + half * LANES / 2);
    EACH(half, 2) state->so_far.samples[half] += samples[half];
    return type == LUMIK_F32 ? (lk_vf32)lk_load((const float *)frame + x) : lk_join_f64(samples);
}

LK_ALWAYS_INLINE void store_above(float *to, const lk_vf64 total[2], lk_vf32 noise) {
    const lk_vf32 rounded = lk_join_f64(total);
    const lk_mask counts = lk_not_at_least(LK_ALL_LANES, noise, lk_magnitude(rounded));
    lk_store(to, (lk_vu8)lk_add_if(counts, (lk_vf32){0}, rounded));
}

LK_ALWAYS_INLINE void finish(const totals *all, const lk_pixel_rules *rules, lk_vf32 peak,
                             lk_projection *to, int64_t x) {
    lk_vf64 mean[2];
    EACH(half, 2) {
        mean[half] = lk_fma_f64(all->imaginary[half], splat(rules->bias.imaginary),
                                all->samples[half] * rules->share);
        mean[half] = lk_fma_f64(all->real[half], splat(rules->bias.real), mean[half]);
    }
    lk_store(to->mean + x, (lk_vu8)lk_join_f64(mean));
    /* An infinite sample must not pass for noise. */
    const lk_vf32 noise = lk_min_f32(peak * (float)rules->noise, lk_splat(FLT_MAX));
    store_above(to->real + x, all->real, noise);
    store_above(to->imaginary + x, all->imaginary, noise);
}

/* In f64, or a phase would lose digits wherever other harmonics outweigh its own. */
LK_ALWAYS_INLINE void project(const lk_frame_group *given, lk_projection *to, lumik_type type,
                              bool finds_peaks) {
    const lk_frame_group group = *given;
    const lk_pixel_rules rules = *group.rules;
    const int64_t size = lk_size_of(type);
    for (int64_t first = 0; first < group.pixels; first += ABREAST * LANES) {
        totals *kept = (totals *)to->totals + first / LANES;
        progress states[ABREAST];
        EACH(i, ABREAST) {
            const lk_vf64 zero = {0};
            states[i] = (progress){{{zero, zero}, {zero, zero}, {zero, zero}}, {0}, {0}};
            if (!group.is_first)
                states[i].so_far = kept[i];
            if (!group.is_first && finds_peaks)
                states[i].peak = (lk_vf32)lk_load(to->peaks + first + i * LANES);
        }
        for (int64_t k = 0; k < group.frame_count; k++) {
            const lk_vf64 real = splat(group.weights[k].real);
            const lk_vf64 imaginary = splat(group.weights[k].imaginary);
            EACH(line, lk_divide_up(ABREAST * LANES * size, LK_LINE))
            __builtin_prefetch((const void *)(group.next[k] + first * size + line * LK_LINE), 0,
                               SECOND_LEVEL);
            EACH(i, ABREAST) {
                totals *sums = &states[i].so_far;
                lk_vf64 samples[2];
                const lk_vf32 rounded =
                    read_samples(&states[i], samples, group.frames[k], first + i * LANES, type);
                if (finds_peaks)
                    states[i].peak = lk_max_f32(lk_magnitude(rounded), states[i].peak);
                EACH(half, 2) {
                    sums->real[half] = lk_fma_f64(samples[half], real, sums->real[half]);
                    sums->imaginary[half] =
                        lk_fma_f64(samples[half], imaginary, sums->imaginary[half]);
                }
            }
        }
        EACH(i, ABREAST) {
            const int64_t x = first + i * LANES;
            lk_vf64 integers[2];
            lk_split_i32(integers, states[i].integer_sum);
            if (!lk_is_float(type))
                EACH(half, 2) states[i].so_far.samples[half] += integers[half];
            if (finds_peaks)
                lk_store(to->peaks + x, (lk_vu8)states[i].peak);
            if (group.is_last)
                finish(&states[i].so_far, &rules,
                       lk_is_float(type) ? states[i].peak : lk_splat(UINT16_MAX), to, x);
            else
                kept[i] = states[i].so_far;
        }
    }
}

#define PROJECT(name, type)                                                                        \
    static void name(const lk_frame_group *group, lk_projection *projection) {                     \
        if (lk_is_float(type) || group->rules->has_saturation)                                     \
            project(group, projection, type, true);                                                \
        else                                                                                       \
            project(group, projection, type, false);                                               \
    }

PROJECT(project_u8, LUMIK_U8)
PROJECT(project_u16, LUMIK_U16)
PROJECT(project_i16, LUMIK_I16)
PROJECT(project_f32, LUMIK_F32)
PROJECT(project_f64, LUMIK_F64)

/* The rest are plain loops, which the compiler vectorises. */

static void find_corrections(const float *phases, const float *modulations, int64_t count,
                             float *restrict real, float *restrict imaginary) {
    if (!modulations)
        for (int64_t x = 0; x < count; x++)
            lk_correction(phases[x], 1, &real[x], &imaginary[x]);
    else if (!phases)
        for (int64_t x = 0; x < count; x++)
            lk_correction(0, modulations[x], &real[x], &imaginary[x]);
    else
        for (int64_t x = 0; x < count; x++)
            lk_correction(phases[x], modulations[x], &real[x], &imaginary[x]);
}

LK_ALWAYS_INLINE void derive_as(const lk_chunk *given, int quantity, float *restrict to) {
    const lk_chunk chunk = *given;
    const lk_pixel_rules rules = *chunk.rules;
    for (int64_t x = 0; x < chunk.count; x++) {
        const lk_reading pixel = {chunk.mean[x], chunk.amplitude[x],
                                  quantity == LUMIK_QUANTITY_DISTANCE ? chunk.phase[x] : 0,
                                  chunk.phasor[0][x], chunk.phasor[1][x]};
        to[x] = lk_quantity_of(quantity, &rules, pixel);
    }
}

static void derive(const lk_chunk *chunk, int quantity, float *to) {
    LK_UNROLL for (int each = LUMIK_QUANTITY_MODULATION; each < LUMIK_QUANTITY_VALID; each++) {
        if (each == quantity)
            derive_as(chunk, each, to);
    }
}

const lk_chunk_kernels LK_TABLE(lk_chunk_kernels) = {
    .project = {[LUMIK_U8] = project_u8,
                [LUMIK_U16] = project_u16,
                [LUMIK_I16] = project_i16,
                [LUMIK_F32] = project_f32,
                [LUMIK_F64] = project_f64},
    .find_corrections = find_corrections,
    .derive = derive,
    .stream = lk_stream_bytes,
};
