/* One pass: each thread takes four pixels at a time from their samples to all their outputs. */
#include <type_traits>

#include "cuda/launch.cuh"
#include "ops/demodulate/launch.h"

namespace {

constexpr int QUAD = 4;
constexpr int WEIGHTED = 0; /* in place of a number of steps */

template <class T>
using Quad = Pack<T, QUAD>;

#define EACH(i) _Pragma("unroll") for (int i = 0; i < QUAD; i++)

/* A thread's pixels. They are adjacent where that makes a vector, and else a warp apart, so that
 * the warp's own are adjacent. Those past the end repeat the last, and are not written. */
template <bool IN_QUADS>
struct Places {
    unsigned y[QUAD], x[QUAD];
    bool inside[QUAD];

    __device__ Places(unsigned block_start, unsigned pixels, const Divisor &width) {
        const unsigned lane = threadIdx.x % WARP, start = block_start + (threadIdx.x - lane) * QUAD;
        EACH(i) {
            const unsigned index = start + (IN_QUADS ? lane * QUAD : lane + i * WARP);
            const unsigned kept = min(index, pixels - (IN_QUADS ? QUAD : 1));
            inside[i] = index < pixels;
            y[i] = width.into(kept);
            x[i] = kept - y[i] * width.value;
        }
    }

    template <class T>
    __device__ T *address(const lk_band_plane &plane, int i) const {
        char *row = plane.data + y[i] * plane.row_stride;
        return IN_QUADS ? reinterpret_cast<T *>(row) + x[i]
                        : reinterpret_cast<T *>(row + x[i] * plane.pixel_stride);
    }

    template <class T>
    __device__ Quad<T> read(const lk_band_plane &plane) const {
        Quad<T> quad;
        if constexpr (IN_QUADS)
            quad = *reinterpret_cast<const Quad<T> *>(address<T>(plane, 0));
        else
            EACH(i) quad.at[i] = *address<T>(plane, i);
        return quad;
    }

    template <class T>
    __device__ void write(const lk_band_plane &plane, const Quad<T> &quad) const {
        if (!IN_QUADS) {
            EACH(i) if (inside[i]) * address<T>(plane, i) = quad.at[i];
        } else if (inside[0]) {
            *reinterpret_cast<Quad<T> *>(address<T>(plane, 0)) = quad;
        }
    }
};

template <class To, class From>
__device__ Quad<To> converted(const Quad<From> &from) {
    Quad<To> to;
    EACH(i) to.at[i] = To(from.at[i]);
    return to;
}

template <class Where>
__device__ Quad<float> read_map(const Where &places, const lk_band_plane &map, float if_absent) {
    switch (map.data ? map.type : 0) {
#define CASE(name, type, lowest, highest)                                                          \
    case LUMIK_##name:                                                                             \
        return converted<float>(places.template read<type>(map));
        LK_FOR_TYPES(CASE)
#undef CASE
    default:
        return {if_absent, if_absent, if_absent, if_absent};
    }
}

/* a * x + b * y, but never -0, whose sign would turn the phase. */
__device__ float mix(float a, float x, float b, float y) {
    return fmaf(a, x, fmaf(b, y, 0));
}

struct Pixel : lk_reading {
    float peak;
};

template <class Sample, int STEPS, class Where>
__device__ void project_differences(const lk_band &band, const Where &places, Pixel *pixels) {
    Quad<float> samples[STEPS];
#pragma unroll
    for (int k = 0; k < STEPS; k++)
        samples[k] = converted<float>(places.template read<Sample>(band.steps[k].frame));
    const auto &matrix = band.rules.matrix;
    EACH(i) {
        const float a = samples[0].at[i], b = samples[1].at[i], c = samples[2].at[i];
        const float d = samples[STEPS - 1].at[i];
        const float u = STEPS == 4 ? a - c : (a - b) + (a - c), v = STEPS == 4 ? b - d : b - c;
        pixels[i].mean = STEPS == 4 ? ((a + c) + (b + d)) * 0.25f : (a + (b + c)) * (1.0f / 3);
        pixels[i].real = mix(u, matrix[0][0], v, matrix[0][1]);
        pixels[i].imaginary = mix(u, matrix[1][0], v, matrix[1][1]);
        pixels[i].peak = fmaxf(fmaxf(fabsf(a), fabsf(b)), fmaxf(fabsf(c), fabsf(d)));
    }
}

/* Conversions to f64 are slow, so an integer is laid into the low bits of 2^52 instead. */
template <class Sample>
__device__ double to_double(Sample sample) {
    if constexpr (std::is_floating_point_v<Sample>)
        return sample;
    constexpr unsigned BIAS = std::is_signed_v<Sample> ? 1u << 31 : 0;
    return __hiloint2double(0x43300000, int(sample) ^ BIAS) - (0x1p52 + BIAS);
}

template <class Sample>
constexpr bool IS_SHORT_INTEGER = sizeof(Sample) <= 2;

template <class Sample, class Where>
__device__ void project_by_weights(const lk_band &band, const Where &places, Pixel *pixels) {
    constexpr int AT_ONCE = IS_SHORT_INTEGER<Sample> ? 8 : 4; /* loads in flight */
    /* Short integers add up exactly, even over the longest cycle. */
    using Integer = std::conditional_t<std::is_signed_v<Sample>, int, unsigned>;
    using Sum = std::conditional_t<IS_SHORT_INTEGER<Sample>, Integer, double>;
    using Peak = std::conditional_t<IS_SHORT_INTEGER<Sample>, int, float>;
    const lk_band_step *steps = band.table ? band.table : band.steps;
    lk_weights totals[QUAD] = {};
    Sum sums[QUAD] = {};
    Peak peaks[QUAD] = {};
    for (int first = 0; first < band.step_count; first += AT_ONCE) {
        Quad<Sample> samples[AT_ONCE];
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++)
            if (first + k < band.step_count)
                samples[k] = places.template read<Sample>(steps[first + k].frame);
#pragma unroll
        for (int k = 0; k < AT_ONCE && first + k < band.step_count; k++) {
            const lk_weights weights = steps[first + k].weights;
            EACH(i) {
                const double sample = to_double(samples[k].at[i]);
                sums[i] += samples[k].at[i];
                totals[i].real = fma(sample, weights.real, totals[i].real);
                totals[i].imaginary = fma(sample, weights.imaginary, totals[i].imaginary);
                peaks[i] = max(peaks[i], abs(Peak(samples[k].at[i])));
            }
        }
    }
    EACH(i) {
        const float noise = fminf(float(band.rules.noise) * peaks[i], FLT_MAX);
        const float real = totals[i].real, imaginary = totals[i].imaginary;
        const lk_weights &bias = band.rules.bias;
        pixels[i].mean = fma(totals[i].real, bias.real,
                             fma(totals[i].imaginary, bias.imaginary, sums[i] * band.rules.share));
        pixels[i].real = fabsf(real) <= noise ? 0 : real;
        pixels[i].imaginary = fabsf(imaginary) <= noise ? 0 : imaginary;
        pixels[i].peak = peaks[i];
    }
}

template <class Where>
__device__ void calibrate(const lk_band &band, const Where &places, Pixel *pixels) {
    if (band.maps[LK_DARK].data) {
        const Quad<float> dark = read_map(places, band.maps[LK_DARK], 0);
        EACH(i) pixels[i].mean -= dark.at[i];
    }
    if (!band.maps[LK_REFERENCE_PHASE].data && !band.maps[LK_REFERENCE_MODULATION].data)
        return;
    const Quad<float> phases = read_map(places, band.maps[LK_REFERENCE_PHASE], 0);
    const Quad<float> modulations = read_map(places, band.maps[LK_REFERENCE_MODULATION], 1);
    EACH(i) {
        float real, imaginary;
        lk_correction(phases.at[i], modulations.at[i], &real, &imaginary);
        const float turned = mix(pixels[i].real, real, pixels[i].imaginary, -imaginary);
        pixels[i].imaginary = mix(pixels[i].real, imaginary, pixels[i].imaginary, real);
        pixels[i].real = turned;
    }
}

__device__ float inverse_root(float square) {
    float inverse;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(square));
    return inverse;
}

/* The square of a float may not fit one, so those are first scaled by a power of two. */
template <bool SCALES>
__device__ void find_polar(Pixel &pixel) {
    float x = fabsf(pixel.real), y = fabsf(pixel.imaginary), unit = 1;
    if (SCALES) {
        unit = lk_float_of(lk_bits_of(fminf(fmaxf(x + y, 0x1p-126f), 0x1p126f)) & LK_EXPONENT_BITS);
        const float scale = lk_float_of(lk_bits_of(0x1p127f) - lk_bits_of(unit));
        x *= scale;
        y *= scale;
    }
    /* The steps of a correctly rounded root and quotient, without their tests for odd ranges. */
    const float square = fmaf(x, x, y * y), guess = inverse_root(fmaxf(square, FLT_MIN));
    const float rough = square * guess, root = fmaf(fmaf(-rough, rough, square), guess / 2, rough);
    const float ratio = (y - x) * guess;
    const float t = square == 0 ? -1 : fmaf(fmaf(-ratio, root, y - x), guess, ratio);
    pixel.amplitude = root * unit;

    constexpr float TERMS[] = LK_PHASE_TERMS;
    float sum = TERMS[0];
#pragma unroll
    for (int term = 1; term < LK_COUNT(TERMS); term++)
        sum = fmaf(sum, t * t, TERMS[term]);
    const float from_imaginary = copysignf(fmaf(sum, -t, LK_EIGHTH_TURN), pixel.real);
    pixel.phase = copysignf(2 * LK_EIGHTH_TURN - from_imaginary, pixel.imaginary);
}

/* A band has too few pixels to overflow 32 bits. */
struct Tally {
    double mean, amplitude, real, imaginary;
    unsigned valid, saturated, weak;
};

__device__ void add_pixels(const Pixel *pixels, const bool *valid, Tally &tally) {
    lk_reading sum = {};
    EACH(i) if (valid[i]) {
        tally.valid++;
        sum.mean += pixels[i].mean;
        sum.amplitude += pixels[i].amplitude;
        sum.real += pixels[i].real;
        sum.imaginary += pixels[i].imaginary;
    }
    tally.mean += sum.mean;
    tally.amplitude += sum.amplitude;
    tally.real += sum.real;
    tally.imaginary += sum.imaginary;
}

template <class Where>
__device__ Quad<bool> judge(const lk_band &band, const Where &places, const Pixel *pixels,
                            Tally &tally) {
    const Quad<float> mask = read_map(places, band.maps[LK_MASK], 1);
    Quad<bool> valid;
    EACH(i) {
        const Pixel &pixel = pixels[i];
        const bool inside = places.inside[i] && mask.at[i] != 0;
        const bool saturated = band.rules.has_saturation && pixel.peak >= band.rules.saturation;
        const bool strong =
            isfinite(pixel.mean + pixel.amplitude) && pixel.amplitude >= band.rules.min_amplitude;
        valid.at[i] = inside && !saturated && strong;
        tally.saturated += inside && saturated;
        tally.weak += inside && !saturated && !strong;
    }
    add_pixels(pixels, valid.at, tally);
    return valid;
}

template <class Where>
__device__ void write_quantity(const lk_band &band, const Where &places, const Pixel *pixels,
                               int quantity) {
    Quad<float> values;
    EACH(i) values.at[i] = lk_quantity_of(quantity, &band.rules, pixels[i]);
    places.write(band.outputs[LK_OUTPUT_PLANE(quantity)], values);
}

template <class Where>
__device__ void write_outputs(const lk_band &band, const Where &places, const Pixel *pixels,
                              const Quad<bool> &valid) {
#pragma unroll
    for (int quantity = LUMIK_QUANTITY_MEAN; quantity < LUMIK_QUANTITY_VALID; quantity++)
        if (band.outputs[LK_OUTPUT_PLANE(quantity)].data)
            write_quantity(band, places, pixels, quantity);
    const lk_band_plane &output = band.outputs[LK_OUTPUT_PLANE(LUMIK_QUANTITY_VALID)];
    if (output.data && output.type == LUMIK_U8)
        places.write(output, converted<uint8_t>(valid));
    else if (output.data)
        places.write(output, converted<float>(valid));
}

/* What judge() and write_outputs() come to for a bare band. */
template <class Where>
__device__ void finish_bare(const lk_band &band, const Where &places, const Pixel *pixels,
                            Tally &tally) {
#pragma unroll
    for (int quantity = LUMIK_QUANTITY_MEAN; quantity <= LUMIK_QUANTITY_PHASE; quantity++)
        write_quantity(band, places, pixels, quantity);
    add_pixels(pixels, places.inside, tally);
}

template <class T>
__device__ T warp_total(T value) {
#pragma unroll
    for (int distance = WARP / 2; distance; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

/* In a fixed order, and with one write of adjacent words, as it may cross the bus. */
__device__ void write_sums(const Tally &tally, lk_sums *to) {
    constexpr int WARPS = LK_BAND_THREADS / WARP;
    __shared__ lk_sums parts[WARPS];
    const lk_sums part = {warp_total(tally.mean),  warp_total(tally.amplitude),
                          warp_total(tally.real),  warp_total(tally.imaginary),
                          warp_total(tally.valid), warp_total(tally.saturated),
                          warp_total(tally.weak)};
    if (threadIdx.x % WARP == 0)
        parts[threadIdx.x / WARP] = part;
    __syncthreads();
    if (threadIdx.x == 0) {
        lk_sums total = part;
        for (int warp = 1; warp < WARPS; warp++)
            lk_add_sums(&total, &parts[warp]);
        parts[0] = total;
    }
    __syncwarp();
    if (threadIdx.x < sizeof(lk_sums) / sizeof(uint64_t))
        reinterpret_cast<uint64_t *>(to)[threadIdx.x] =
            reinterpret_cast<const uint64_t *>(parts)[threadIdx.x];
}

/* As many blocks share a multiprocessor as leave each form its registers. */
template <class Sample, int STEPS, bool IN_QUADS>
__global__ void __launch_bounds__(LK_BAND_THREADS, 2 + IN_QUADS + (STEPS != WEIGHTED))
    demodulate(const __grid_constant__ lk_band band, Divisor width) {
    Tally tally = {};
    for (unsigned start = blockIdx.x * LK_BAND_BLOCK_PIXELS; start < band.pixels;
         start += gridDim.x * LK_BAND_BLOCK_PIXELS) {
        const Places<IN_QUADS> places(start, band.pixels, width);
        Pixel pixels[QUAD];
        if constexpr (STEPS == WEIGHTED)
            project_by_weights<Sample>(band, places, pixels);
        else
            project_differences<Sample, STEPS>(band, places, pixels);
        EACH(i) pixels[i].mean -= band.rules.dark;
        if (IS_SHORT_INTEGER<Sample> && band.bare) {
            EACH(i) find_polar<false>(pixels[i]);
            finish_bare(band, places, pixels, tally);
            continue;
        }
        calibrate(band, places, pixels);
        EACH(i) find_polar<STEPS == WEIGHTED || std::is_floating_point_v<Sample>>(pixels[i]);
        write_outputs(band, places, pixels, judge(band, places, pixels, tally));
    }
    if (band.sums)
        write_sums(tally, band.sums + blockIdx.x);
}

__global__ void fold_sums(const lk_sums *parts, unsigned count, lk_sums *to) {
    const unsigned index = blockIdx.x * LK_BAND_THREADS + threadIdx.x;
    const lk_sums part = index < count ? parts[index] : lk_sums{};
    write_sums({part.mean, part.amplitude, part.real, part.imaginary, unsigned(part.valid),
                unsigned(part.saturated), unsigned(part.weak)},
               to + blockIdx.x);
}

using Kernel = void (*)(lk_band, Divisor);

template <class Sample, int STEPS>
Kernel kernel_for_layout(const lk_band &band) {
    return band.in_quads ? demodulate<Sample, STEPS, true> : demodulate<Sample, STEPS, false>;
}

template <class Sample, lumik_type TYPE>
Kernel kernel_for_steps(const lk_band &band) {
    if constexpr (LK_HAS_DIFFERENCE_KERNEL(TYPE))
        if (!band.weighted)
            return band.step_count == 3 ? kernel_for_layout<Sample, 3>(band)
                                        : kernel_for_layout<Sample, 4>(band);
    return kernel_for_layout<Sample, WEIGHTED>(band);
}

} // namespace

cudaError_t lk_launch_demodulate(const lk_gpu *gpu, const lk_band *band, unsigned blocks) {
    Kernel kernel = nullptr;
    switch (band->steps[0].frame.type) {
#define CASE(name, type, lowest, highest)                                                          \
    case LUMIK_##name:                                                                             \
        kernel = kernel_for_steps<type, LUMIK_##name>(*band);                                      \
        break;
        LK_FOR_TYPES(CASE)
#undef CASE
    }
    return launch_blocks(kernel, gpu, blocks, LK_BAND_THREADS, 0, *band, Divisor(band->width));
}

cudaError_t lk_launch_fold_sums(const lk_gpu *gpu, const lk_sums *parts, unsigned count,
                                lk_sums *to) {
    return launch_blocks(fold_sums, gpu, lk_divide_up(count, LK_BAND_THREADS), LK_BAND_THREADS, 0,
                         parts, count, to);
}
