/* Both passes of a separable filter in one launch. A block moves down a strip, STEP rows at a time.
 * It sums along the rows into a ring that is stored column by column, so that the second pass is
 * again a sum along a line of shared memory. Either way a thread makes RUN results in a line. */
#include "ops/stencil/weighted.cuh"

namespace {

constexpr int RUN = 16, STEP = WARP, STRIP = 64, THREADS = STEP * STRIP / RUN;
constexpr int MOST_BLOCKS = 5, LAGS_PER_BAND = 16;

/* Shared memory, in quads: the tile, room to read past its end, and the ring. Odd pitches put the
 * lines of neighbouring threads in different banks. */
struct Layout {
    int tile_pitch, ring, ring_pitch, end;
    int lag; /* rows from the newest in the ring back to the newest result */

    explicit Layout(const lk_gpu_weighting &work) {
        lag = lk_round_up(work.extent.height - 1, RUN);
        tile_pitch = (STRIP + work.lead + work.extent.width + 2) / 4 | 1;
        ring = STEP * tile_pitch + RUN / 4;
        ring_pitch = (lag + STEP) / 4 | 1;
        end = ring + STRIP * ring_pitch;
    }
};

/* Up to RUN taps over 2 * RUN pixels, whose halves need not be adjacent. */
template <bool SKIPS_ZEROS, class Real>
__device__ __forceinline__ void add_chunk(Real (&results)[RUN], const Quad<Real> *low,
                                          const Quad<Real> *high, const lk_gpu_weighting &work,
                                          int weights, int taps) {
    Quad<Real> pixels[RUN / 2];
#pragma unroll
    for (int q = 0; q < RUN / 4; q++)
        pixels[q] = low[q];
#pragma unroll
    for (int tap = 0; tap < RUN; tap++) {
        if (SKIPS_ZEROS && tap == taps)
            break;
        if (tap % 4 == 1)
            pixels[(RUN + tap) / 4] = high[tap / 4];
        const Real weight = weight_at<Real>(work, weights, tap);
        if (SKIPS_ZEROS && is_zero(weight))
            continue;
#pragma unroll
        for (int i = 0; i < RUN; i++)
            results[i] = fma(pixels[(tap + i) / 4].at[(tap + i) % 4], weight, results[i]);
    }
}

/* The `count` taps that follow `lead` zeros from `weights` on, along a line of `period` quads that
 * is entered at `start`. */
template <class Real>
__device__ __forceinline__ void sum_line(Real (&results)[RUN], const Quad<Real> *line, int start,
                                         int period, const lk_gpu_weighting &work, int weights,
                                         int lead, int count) {
#pragma unroll
    for (Real &result : results)
        result = 0;
#pragma unroll 1
    for (int tap = 0, end = lead + count; tap < end; tap += RUN) {
        const int next = start + RUN / 4 == period ? 0 : start + RUN / 4;
        if (work.skips_zeros || tap < lead || tap + RUN > end)
            add_chunk<true>(results, line + start, line + next, work, weights + tap, end - tap);
        else
            add_chunk<false>(results, line + start, line + next, work, weights + tap, RUN);
        start = next;
    }
}

template <class Pixel, class Real>
__device__ __forceinline__ void write_column(const Image &out, Tile at, int rows, double divisor,
                                             Real (&results)[RUN]) {
    if (divisor != 1) {
#pragma unroll
        for (Real &result : results)
            result /= Real(divisor);
    }
    with_output_type<Real, Pixel>(out, [&](auto sample) {
        using Out = decltype(sample);
        char *to = out.pixel(at.plane, at.y, at.x);
#pragma unroll
        for (int i = 0; i < RUN; i++, to += out.row_stride)
            if (i < rows)
                *reinterpret_cast<Out *>(to) = Rounding<Out>::of(results[i]);
    });
}

template <class Real, class Pixel>
__global__ void __launch_bounds__(THREADS, sizeof(Real) == 4 ? MOST_BLOCKS : 2)
    separable(Tiles tiles, Image image, Image out, Layout layout,
              const __grid_constant__ lk_gpu_weighting work) {
    Quad<Real> *tile = shared_memory<Quad<Real>>(), *ring = tile + layout.ring;
    const Tile at = tiles.mine();
    const int height = min(tiles.height, out.height - at.y), width = min(STRIP, out.width - at.x);
    const int inputs = height + work.extent.height - 1, period = layout.lag + STEP;
    const int row = threadIdx.x % STEP, first_column = threadIdx.x / STEP * RUN;
    const int column = threadIdx.x % STRIP, first_row = threadIdx.x / STRIP * RUN;
    const auto wrap = [&](int place) { return place < period ? place : place - period; };
    Real results[RUN];

    /* Each round starts to load the rows from y on, makes results from the rows before them while
     * they arrive, and then sums them into the ring at `place`. All threads sum, needed or not, as
     * weights are only cheap where no thread can have branched off. */
    for (int y = 0, place = 0; y - period < height; y += STEP, place = wrap(place + STEP)) {
        if (y < inputs)
            start_real_tile<Real, Pixel>(
                image, work, 1, {at.plane, at.y + y, at.x}, min(STEP, inputs - y),
                width + work.lead + work.extent.width - 1, layout.tile_pitch);
        __syncwarp();
        if (y > layout.lag) {
            const int top = y - period + first_row;
            sum_line(results, ring + column * layout.ring_pitch, wrap(place + first_row) / 4,
                     period / 4, work, work.pitch, 0, work.extent.height);
            write_column<Pixel>(out, {at.plane, at.y + top, at.x + column},
                                top >= 0 && column < width ? height - top : 0, work.divisor,
                                results);
        }
        await_tile();

        if (y < inputs) {
            sum_line(results, tile + row * layout.tile_pitch, first_column / 4, -1, work, 0,
                     work.lead, work.extent.width);
            Real *to = ring[first_column * layout.ring_pitch].at + wrap(place + row);
#pragma unroll
            for (int i = 0; i < RUN; i++)
                to[i * 4 * layout.ring_pitch] = results[i];
        }
        __syncthreads();
    }
}

int shared_bytes(const lk_gpu_weighting &work) {
    return Layout(work).end * 4 * lk_size_of(work.real);
}

/* Tall bands, as each starts with `lag` rows that give no result; and whole waves of blocks. */
int band_height(const lk_gpu *gpu, const lk_stack &out, const lk_gpu_weighting &work) {
    const int64_t resident =
        gpu->multiprocessors * lk_clamp(gpu->shared_bytes / shared_bytes(work), 1, MOST_BLOCKS);
    const int64_t strips = out.planes * lk_divide_up(out.width, STRIP);
    const int64_t wanted =
        strips * lk_divide_up(out.height, LAGS_PER_BAND * lk_max(Layout(work).lag, RUN));
    const int64_t bands = lk_max(1, lk_round_up(wanted, resident) / strips);
    return lk_round_up(lk_divide_up(out.height, bands), RUN);
}

} // namespace

bool lk_separable_fits(const lk_gpu *gpu, const lk_gpu_weighting *work) {
    const int weights = work->pitch + lk_round_up(work->extent.height, RUN);
    return shared_bytes(*work) <= gpu->shared_bytes && Layout(*work).tile_pitch <= THREADS &&
           weights * lk_size_of(work->real) <= LK_WEIGHT_BYTES;
}

cudaError_t lk_launch_separable(const lk_gpu *gpu, const lk_stack *image, const lk_stack *out,
                                const lk_gpu_weighting *work) {
    const Tiles tiles(*out, band_height(gpu, *out, *work), STRIP);
    return with_sum_types(work->real, image->type, [&](auto real, auto pixel) {
        return launch(separable<decltype(real), decltype(pixel)>, gpu, tiles, THREADS,
                      shared_bytes(*work), *image, *out, Layout(*work), *work);
    });
}
