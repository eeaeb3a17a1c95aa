/* The steps before and after polar_tmpl.c that only some calls take. Most are plain loops, which
 * the compiler vectorises. */
#include "ops/demodulate/kernels.h"
#include "simd/simd.h"

#define LANES (LK_VECTOR_BYTES / 8)
#define ABREAST (LK_REGISTERS / 8)
#define EACH(i) LK_UNROLL for (int i = 0; i < ABREAST; i++)

LK_ALWAYS_INLINE lk_vf64 splat(double value) {
    return value - (lk_vf64){0};
}

LK_ALWAYS_INLINE void load_samples(lk_vf64 *samples, const void *frame, int64_t x,
                                   lumik_type type) {
    if (type == LUMIK_F64) {
        EACH(i) samples[i] = (lk_vf64)lk_load((const double *)frame + x + i * LANES);
        return;
    }
    LK_UNROLL for (int i = 0; i < ABREAST; i += 2) {
        const int64_t at = x + i * LANES;
        lk_split_f32(samples + i, type == LUMIK_F32 ? (lk_vf32)lk_load((const float *)frame + at)
                                                    : __builtin_convertvector(
                                                          lk_widen(frame, at, type), lk_vf32));
    }
}

/* In f64, or a phase would lose digits wherever other harmonics outweigh its own. */
LK_ALWAYS_INLINE void add_frames(const lk_frame_group *given, const lk_weights *weights,
                                 lk_totals *totals, lumik_type type) {
    const lk_frame_group group = *given;
    const int64_t size = lk_size_of(type);
    double *const parts[] = {totals->mean, totals->real, totals->imaginary};
    for (int64_t x = 0; x < group.pixels; x += ABREAST * LANES) {
        lk_vf64 sums[3][ABREAST];
        LK_UNROLL for (int part = 0; part < 3; part++) {
            EACH(i)
            sums[part][i] =
                group.is_first ? splat(0) : (lk_vf64)lk_load(parts[part] + x + i * LANES);
        }
        for (int k = 0; k < group.count; k++) {
            LK_UNROLL for (int64_t at = 0; at < ABREAST * LANES * size; at += LK_LINE)
                lk_prefetch_past(group.next[k], x * size + at);
            lk_vf64 samples[ABREAST];
            load_samples(samples, group.frames[k], x, type);
            EACH(i) {
                sums[0][i] = lk_fma_f64(samples[i], splat(weights[k].mean), sums[0][i]);
                sums[1][i] = lk_fma_f64(samples[i], splat(weights[k].real), sums[1][i]);
                sums[2][i] = lk_fma_f64(samples[i], splat(weights[k].imaginary), sums[2][i]);
            }
        }
        LK_UNROLL for (int part = 0; part < 3; part++) {
            EACH(i) lk_store(parts[part] + x + i * LANES, (lk_vu8)sums[part][i]);
        }
    }
}

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))

#define FRAME_KERNELS(name, type, is_signed)                                                       \
    static void add_frames_##name(const lk_frame_group *group, const lk_weights *weights,          \
                                  lk_totals *totals) {                                             \
        add_frames(group, weights, totals, LUMIK_##name);                                          \
    }                                                                                              \
                                                                                                   \
    static void add_peaks_##name(const lk_frame_group *group, float *restrict peaks) {             \
        if (group->is_first)                                                                       \
            memset(peaks, 0, (size_t)group->pixels * sizeof(*peaks));                              \
        for (int k = 0; k < group->count; k += 4) {                                                \
            const type *const *frames = (const type *const *)group->frames + k;                    \
            const type *a = frames[0], *b = frames[1], *c = frames[2], *d = frames[3];             \
            for (int64_t x = 0, count = group->pixels; x < count; x++) {                           \
                const type top = LARGER(LARGER(a[x], b[x]), LARGER(c[x], d[x]));                   \
                const type bottom = SMALLER(SMALLER(a[x], b[x]), SMALLER(c[x], d[x]));             \
                const float peak = (is_signed) ? LARGER((float)top, -(float)bottom) : (float)top;  \
                peaks[x] = LARGER(peak, peaks[x]);                                                 \
            }                                                                                      \
        }                                                                                          \
    }

FRAME_KERNELS(U8, uint8_t, false)
FRAME_KERNELS(U16, uint16_t, false)
FRAME_KERNELS(I16, int16_t, true)
FRAME_KERNELS(F32, float, true)
FRAME_KERNELS(F64, double, true)

static void round_totals(const lk_totals *restrict totals, double noise, const float *peaks,
                         int64_t count, float *restrict mean, float *restrict real,
                         float *restrict imaginary) {
    for (int64_t x = 0; x < count; x++) {
        const float least = (float)noise * (peaks ? peaks[x] : 1);
        mean[x] = (float)totals->mean[x];
        real[x] = lk_above_noise(totals->real[x], least);
        imaginary[x] = lk_above_noise(totals->imaginary[x], least);
    }
}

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
                                  chunk.real[x], chunk.imaginary[x]};
        to[x] = lk_quantity_of(quantity, &rules, pixel);
    }
}

static void derive(const lk_chunk *chunk, int quantity, float *to) {
    LK_UNROLL for (int each = LUMIK_QUANTITY_MODULATION; each < LUMIK_QUANTITY_VALID; each++) {
        if (each == quantity)
            derive_as(chunk, each, to);
    }
}

#define ENTRIES(name)                                                                              \
    .add_frames[LUMIK_##name] = add_frames_##name, .add_peaks[LUMIK_##name] = add_peaks_##name

const lk_chunk_kernels LK_TABLE(lk_chunk_kernels) = {
    .round_totals = round_totals,
    .find_corrections = find_corrections,
    .derive = derive,
    .stream = lk_stream_bytes,
    ENTRIES(U8),
    ENTRIES(U16),
    ENTRIES(I16),
    ENTRIES(F32),
    ENTRIES(F64),
};
