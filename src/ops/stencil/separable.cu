/* Both passes of a separable filter in one launch. A block moves down a strip, STEP rows at a time.
 * It sums along the rows into a ring that is stored column by column, so that the second pass is
 * again a sum along a line of shared memory. Either way a thread makes RUN results in a line. */
#include "ops/stencil/weighted.cuh"

#ifndef SEP_STRIP
#define SEP_STRIP 128
#endif
#ifndef SEP_BLOCKS
#define SEP_BLOCKS 3
#endif
#ifndef SEP_BAND
#define SEP_BAND 32
#endif

namespace {

constexpr int RUN = LK_WEIGHT_CHUNK, STEP = WARP, STRIP = SEP_STRIP, THREADS = STEP * STRIP / RUN;
constexpr int MOST_BLOCKS = SEP_BLOCKS;

/* Shared memory, in quads: the tile, the weights, the ring. Odd pitches put the lines of
 * neighbouring threads in different banks. */
struct Layout {
    int tile_pitch, weights, ring, ring_pitch, end;
    int lag; /* rows from the newest in the ring back to the newest result */

    explicit Layout(const lk_gpu_weighting &work) {
        lag = lk_round_up(work.extent.height - 1, RUN);
        tile_pitch = (STRIP + work.lead + work.extent.width + 2) / 4 | 1;
        ring_pitch = (lag + STEP) / 4 | 1;
        weights = STEP * tile_pitch;
        ring = weights + (work.pitch + lk_round_up(work.extent.height, RUN)) / 4;
        end = ring + STRIP * ring_pitch;
    }
};

/* RUN taps over 2 * RUN pixels, whose halves need not be adjacent. */
template <bool SKIPS_ZEROS, class Real>
__device__ __forceinline__ void add_chunk(Real (&results)[RUN], const Quad<Real> *low,
                                          const Quad<Real> *high, const Quad<Real> *weights,
                                          int taps) {
    Quad<Real> pixels[RUN / 2];
#pragma unroll
    for (int q = 0; q < RUN / 4; q++)
        pixels[q] = low[q];
#pragma unroll
    for (int q = 0; q < RUN / 4; q++) {
        if (SKIPS_ZEROS && 4 * q >= taps)
            break;
        const Quad<Real> quad = weights[q];
        pixels[RUN / 4 + q] = high[q];
#pragma unroll
        for (int tap = 4 * q; tap < 4 * q + 4; tap++) {
            if (SKIPS_ZEROS && quad.at[tap % 4] == 0)
                continue;
#pragma unroll
            for (int i = 0; i < RUN; i++)
                results[i] =
                    fma(pixels[(tap + i) / 4].at[(tap + i) % 4], quad.at[tap % 4], results[i]);
        }
    }
}

/* The taps from `first` to `end`, along a line of `period` quads that is entered at `start`. */
template <class Real>
__device__ __forceinline__ void sum_line(Real (&results)[RUN], const Quad<Real> *line, int start,
                                         int period, const Quad<Real> *weights, int first, int end,
                                         bool has_gaps) {
#pragma unroll
    for (Real &result : results)
        result = 0;
#pragma unroll 1
    for (int tap = 0; tap < end; tap += RUN, weights += RUN / 4) {
        const int next = start + RUN / 4 == period ? 0 : start + RUN / 4;
        if (has_gaps || tap < first || tap + RUN > end)
            add_chunk<true>(results, line + start, line + next, weights, end - tap);
        else
            add_chunk<false>(results, line + start, line + next, weights, RUN);
        start = next;
    }
}

template <class Pixel, class Real>
__device__ __forceinline__ void write_column(const lk_gpu_weighting &work, Tile at, int rows,
                                             Real (&results)[RUN]) {
    if (work.divisor != 1) {
#pragma unroll
        for (Real &result : results)
            result /= Real(work.divisor);
    }
    with_output_type<Real, Pixel>(work, [&](auto sample) {
        using Out = decltype(sample);
        char *to = lk_stack_pixel(&work.out, at.plane, at.y, at.x);
#pragma unroll
        for (int i = 0; i < RUN; i++, to += work.out.row_stride)
            if (i < rows)
                *reinterpret_cast<Out *>(to) = Rounding<Out>::of(results[i]);
    });
}

template <class Real, class Pixel>
__global__ void __launch_bounds__(THREADS, sizeof(Real) == 4 ? MOST_BLOCKS : 1)
    separable(Tiles tiles, const __grid_constant__ lk_gpu_weighting work, Layout layout) {
    Quad<Real> *tile = shared_memory<Quad<Real>>();
    Quad<Real> *weights = tile + layout.weights, *ring = tile + layout.ring;
    for (int i = threadIdx.x; i < layout.ring - layout.weights; i += THREADS)
        weights[i] = static_cast<const Quad<Real> *>(work.weights)[i];

    const Tile at = tiles.mine();
    const int height = lk_min(tiles.height, work.out.height - at.y);
    const int width = lk_min(STRIP, work.out.width - at.x);
    const int inputs = height + work.extent.height - 1, period = layout.lag + STEP;
    const int row = threadIdx.x % STEP, first_column = threadIdx.x / STEP * RUN;
    const int column = threadIdx.x % STRIP, first_row = threadIdx.x / STRIP * RUN;
    const auto wrap = [&](int place) { return place < period ? place : place - period; };
    Real results[RUN];

    /* Each round starts to load the rows from y on, makes results from the rows before them while
     * they arrive, and then sums them into the ring at `place`. */
    for (int y = 0, place = 0; y - STEP - layout.lag < height;
         y += STEP, place = wrap(place + STEP)) {
        if (y < inputs)
            start_real_tile<Real, Pixel>(work, 1, {at.plane, at.y + y, at.x}, min(STEP, inputs - y),
                                         width + work.lead + work.extent.width - 1,
                                         layout.tile_pitch);

        const int top = y - period + first_row;
        if (top >= 0 && top < height && column < width) {
            sum_line(results, ring + column * layout.ring_pitch, wrap(place + first_row) / 4,
                     period / 4, weights + work.pitch / 4, 0, work.extent.height, work.has_gaps);
            write_column<Pixel>(work, {at.plane, at.y + top, at.x + column}, height - top, results);
        }
        await_tile();

        if (y < inputs && first_column < width) {
            sum_line(results, tile + row * layout.tile_pitch, first_column / 4, -1, weights,
                     work.lead, work.lead + work.extent.width, work.has_gaps);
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
int band_height(const lk_gpu *gpu, const lk_gpu_weighting &work, int lag) {
    const int64_t resident =
        gpu->multiprocessors * lk_clamp(gpu->shared_bytes / shared_bytes(work), 1, MOST_BLOCKS);
    const int64_t strips = work.out.planes * lk_divide_up(work.out.width, STRIP);
    const int64_t wanted = strips * lk_divide_up(work.out.height, SEP_BAND * lk_max(lag, RUN));
    const int64_t bands = lk_max(1, lk_round_up(wanted, resident) / strips);
    return lk_round_up(lk_divide_up(work.out.height, bands), RUN);
}

} // namespace

bool lk_separable_fits(const lk_gpu *gpu, const lk_gpu_weighting *work) {
    const int tile_columns = (STRIP + work->lead + work->extent.width + 2) / 4;
    return shared_bytes(*work) <= gpu->shared_bytes && tile_columns <= THREADS;
}

cudaError_t lk_launch_separable(const lk_gpu *gpu, const lk_gpu_weighting *work) {
    const Layout layout(*work);
    const Tiles tiles(work->out, band_height(gpu, *work, layout.lag), STRIP);
    return with_sum_types(*work, [&](auto real, auto pixel) {
        return launch(separable<decltype(real), decltype(pixel)>, gpu, tiles, THREADS,
                      shared_bytes(*work), *work, layout);
    });
}
