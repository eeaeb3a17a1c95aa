/* Any weights. A thread makes two blocks of 4x4 results, half a tile apart, so that each pixel it
 * reads from shared memory serves many taps, and each weight eight pixels. */
#include <math.h>

#include "ops/stencil/weighted.cuh"

#ifndef DENSE_WARPS
#define DENSE_WARPS 4
#endif
#ifndef DENSE_BLOCKS
#define DENSE_BLOCKS 6
#endif

namespace {

constexpr int ROWS = 4, BLOCKS = 2, ACROSS = WARP / BLOCKS, THREADS = DENSE_WARPS * WARP;
constexpr int TILE_WIDTH = 4 * WARP, TILE_HEIGHT = ROWS * THREADS / ACROSS;
constexpr int CHUNK = LK_WEIGHT_CHUNK, LARGEST_UNROLLED_REACH = 7;

enum class Taps { ALL, NOT_ZERO, MAXIMUM };

/* In quads. */
__host__ __device__ int tile_pitch(int weight_pitch) {
    return (TILE_WIDTH + weight_pitch) / 4;
}

template <class Real>
struct Results {
    Quad<Real> blocks[BLOCKS][ROWS];

    template <class Function>
    __device__ __forceinline__ void each(Function function) {
#pragma unroll
        for (int i = 0; i < BLOCKS * ROWS * 4; i++)
            function(blocks[i / (ROWS * 4)][i / 4 % ROWS].at[i % 4]);
    }

    /* The weights from column `first + BEGIN` to `first + END` of every row. */
    template <Taps KIND, int BEGIN, int END>
    __device__ __forceinline__ void add(const lk_gpu_weighting &work, const Quad<Real> *tile,
                                        int first) {
        constexpr int QUADS = (END + 6) / 4;
        tile += first / 4;
#pragma unroll 1
        for (int y = 0; y < ROWS + work.extent.height - 1; y++, tile += tile_pitch(work.pitch)) {
            Quad<Real> pixels[BLOCKS][QUADS];
#pragma unroll
            for (int i = 0; i < BLOCKS * QUADS; i++)
                pixels[i % BLOCKS][i / BLOCKS] = tile[i % BLOCKS * ACROSS + i / BLOCKS];
#pragma unroll
            for (int row = 0; row < ROWS; row++) {
                if (unsigned(y - row) >= unsigned(work.extent.height))
                    continue;
                const int weights = (y - row) * work.pitch + first;
#pragma unroll
                for (int x = BEGIN; x < END; x++)
                    add_tap<KIND>(row, pixels, x, weight_at<Real>(work, weights, x));
            }
        }
    }

    template <Taps KIND, int QUADS>
    __device__ __forceinline__ void add_tap(int row, const Quad<Real> (&pixels)[BLOCKS][QUADS],
                                            int x, Real weight) {
        if (KIND == Taps::NOT_ZERO && is_zero(weight))
            return;
#pragma unroll
        for (int i = 0; i < 4 * BLOCKS; i++) {
            Real &result = blocks[i / 4][row].at[i % 4];
            const Real pixel = pixels[i / 4][(x + i % 4) / 4].at[(x + i) % 4];
            result =
                KIND == Taps::MAXIMUM ? fmax(result, pixel + weight) : fma(pixel, weight, result);
        }
    }

    /* Centred rows of up to 2 * REACH + 1 taps, with no padding to step over at run time. */
    template <int REACH>
    __device__ __forceinline__ void add_centred(const lk_gpu_weighting &work,
                                                const Quad<Real> *tile) {
        constexpr int LEAD = -REACH & 3;
        if (work.extent.left == REACH)
            add<Taps::ALL, LEAD, LEAD + 2 * REACH + 1>(work, tile, 0);
        else if constexpr (REACH > 0)
            add_centred<REACH - 1>(work, tile);
    }

    template <bool IS_SUM>
    __device__ __forceinline__ void add_all(const lk_gpu_weighting &work, const Quad<Real> *tile) {
        const bool is_plain = IS_SUM && !work.skips_zeros;
        const int reach = work.extent.left, end = work.lead + work.extent.width;
        if (is_plain && work.extent.width == 2 * reach + 1 && reach <= LARGEST_UNROLLED_REACH)
            return add_centred<LARGEST_UNROLLED_REACH>(work, tile);
        for (int x = 0; x < end; x += CHUNK) {
            if (is_plain && x >= work.lead && x + CHUNK <= end)
                add<Taps::ALL, 0, CHUNK>(work, tile, x);
            else
                add<IS_SUM ? Taps::NOT_ZERO : Taps::MAXIMUM, 0, CHUNK>(work, tile, x);
        }
    }
};

template <class Real, class Pixel, bool IS_SUM>
__global__ void __launch_bounds__(THREADS, sizeof(Real) == 4 ? DENSE_BLOCKS : 2)
    dense(Tiles tiles, Image image, Image earlier, Image out,
          const __grid_constant__ lk_gpu_weighting work) {
    const Tile tile = tiles.mine();
    start_real_tile<Real, Pixel>(image, work, IS_SUM ? 1 : work.sign, tile,
                                 min(TILE_HEIGHT, out.height - tile.y) + work.extent.height - 1,
                                 min(TILE_WIDTH, out.width - tile.x) + work.lead +
                                     work.extent.width - 1,
                                 tile_pitch(work.pitch));
    await_tile();

    const int column = threadIdx.x % ACROSS, row = threadIdx.x / ACROSS * ROWS;
    Results<Real> results;
    results.each([](Real &result) { result = IS_SUM ? 0 : NAN; });
    results.template add_all<IS_SUM>(work, shared_memory<Quad<Real>>() +
                                               row * tile_pitch(work.pitch) + column);

    const auto place = [&](int block) {
        return Tile{tile.plane, tile.y + row, tile.x + 4 * (column + block * ACROSS)};
    };
    const auto add_earlier = [&](int block) {
        Quad<Real> before[ROWS];
        read_quads<Real>(earlier, place(block), before);
#pragma unroll
        for (int i = 0; i < 4 * ROWS; i++) {
            Real &result = results.blocks[block][i / 4].at[i % 4];
            result =
                IS_SUM ? result + before[i / 4].at[i % 4] : fmax(result, before[i / 4].at[i % 4]);
        }
    };
    if (earlier.data) {
        add_earlier(0);
        add_earlier(1);
    }
    if (work.divisor != 1)
        results.each(
            [&](Real &result) { result = IS_SUM ? result / Real(work.divisor) : 0 - result; });
    with_output_type<Real, Pixel>(out, [&](auto sample) {
        write_quads<decltype(sample)>(out, place(0), results.blocks[0]);
        write_quads<decltype(sample)>(out, place(1), results.blocks[1]);
    });
}

int row_bytes(lumik_type real, int weight_pitch) {
    return tile_pitch(weight_pitch) * 4 * lk_size_of(real);
}

} // namespace

int lk_tallest_dense(const lk_gpu *gpu, lumik_type real, int width) {
    /* Larger tiles would leave too few blocks to hide their loading. */
    const int budget = lk_max(gpu->shared_bytes / 3, 64 << 10),
              pitch = lk_round_up(width + 3, CHUNK);
    return lk_min(budget / row_bytes(real, pitch) - TILE_HEIGHT + 1,
                  LK_WEIGHT_BYTES / lk_size_of(real) / pitch);
}

cudaError_t lk_launch_dense(const lk_gpu *gpu, const lk_stack *image, const lk_stack *earlier,
                            const lk_stack *out, const lk_gpu_weighting *work) {
    const auto run = [&](auto kernel) {
        return launch(kernel, gpu, Tiles(*out, TILE_HEIGHT, TILE_WIDTH), THREADS,
                      (TILE_HEIGHT + work->extent.height - 1) * row_bytes(work->real, work->pitch),
                      *image, *earlier, *out, *work);
    };
    if (work->rule != LK_SUM)
        return run(work->real == LUMIK_F32 ? dense<float, float, false>
                                           : dense<double, double, false>);
    return with_sum_types(work->real, image->type, [&](auto real, auto pixel) {
        return run(dense<decltype(real), decltype(pixel), true>);
    });
}
