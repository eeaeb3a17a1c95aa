/* Any weights. A thread makes four columns of ROWS rows, so that each pixel it reads from shared
 * memory serves many taps. A window too large for one tile is taken in pieces. */
#include <math.h>

#include "ops/stencil/weighted.cuh"

#ifndef DENSE_WARPS
#define DENSE_WARPS 4
#endif
#ifndef DENSE_BLOCKS
#define DENSE_BLOCKS 5
#endif

namespace {

constexpr int ROWS = 8, WARPS = DENSE_WARPS, THREADS = WARPS * WARP;
constexpr int TILE_WIDTH = 4 * WARP, TILE_HEIGHT = ROWS * WARPS;
constexpr int CHUNK = LK_WEIGHT_CHUNK, LARGEST_UNROLLED_REACH = 7;

/* The part of the window that one tile covers; its width counts the lead. */
struct Piece {
    int height, width;

    __host__ __device__ int tile_pitch() const {
        return (TILE_WIDTH + width + 2) / 4;
    }
    __host__ __device__ int weight_pitch() const {
        return (width + 3) / 4;
    }
    __host__ __device__ int tile_quads() const {
        return (TILE_HEIGHT + height - 1) * tile_pitch();
    }
    int quads() const {
        return tile_quads() + height * weight_pitch();
    }
};

enum class Taps { ALL, SOME, MAXIMUM };

template <Taps KIND, class Real>
__device__ __forceinline__ void add_tap(Quad<Real> &results, const Real *pixels, Real weight) {
#pragma unroll
    for (int i = 0; i < 4; i++) {
        if (KIND == Taps::MAXIMUM)
            results.at[i] = fmax(results.at[i], pixels[i] + weight);
        else if (KIND == Taps::ALL || weight != 0)
            results.at[i] = fma(pixels[i], weight, results.at[i]);
    }
}

/* The columns from FIRST to END of every row of weights. */
template <Taps KIND, int FIRST, int END, class Real>
__device__ __forceinline__ void add_columns(Quad<Real> (&results)[ROWS], const Quad<Real> *tile,
                                            const Quad<Real> *weights, Piece piece) {
    constexpr int PIXEL_QUADS = (END + 6) / 4, WEIGHT_QUADS = (END + 3) / 4;
    const int tile_pitch = piece.tile_pitch(), weight_pitch = piece.weight_pitch();
#pragma unroll 1
    for (int y = 0; y < ROWS + piece.height - 1; y++, tile += tile_pitch, weights += weight_pitch) {
        Real pixels[4 * PIXEL_QUADS];
#pragma unroll
        for (int q = 0; q < PIXEL_QUADS; q++) {
            const Quad<Real> quad = tile[q];
#pragma unroll
            for (int i = 0; i < 4; i++)
                pixels[4 * q + i] = quad.at[i];
        }
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            if (unsigned(y - row) >= unsigned(piece.height))
                continue;
#pragma unroll
            for (int q = 0; q < WEIGHT_QUADS; q++) {
                const Quad<Real> quad = weights[q - row * weight_pitch];
#pragma unroll
                for (int x = 4 * q; x < 4 * q + 4; x++)
                    if (x >= FIRST && x < END)
                        add_tap<KIND>(results[row], pixels + x, quad.at[x % 4]);
            }
        }
    }
}

/* Centred rows of up to 2 * REACH + 1 taps, with no padding to step over at run time. */
template <int REACH, class Real>
__device__ __forceinline__ void add_centred(int reach, Quad<Real> (&results)[ROWS],
                                            const Quad<Real> *tile, const Quad<Real> *weights,
                                            Piece piece) {
    constexpr int LEAD = -REACH & 3;
    if (reach == REACH)
        add_columns<Taps::ALL, LEAD, LEAD + 2 * REACH + 1>(results, tile, weights, piece);
    else if constexpr (REACH > 0)
        add_centred<REACH - 1>(reach, results, tile, weights, piece);
}

template <bool IS_SUM, class Real>
__device__ __forceinline__ void add_piece(const lk_gpu_weighting &work, int first_column,
                                          Quad<Real> (&results)[ROWS], const Quad<Real> *tile,
                                          const Quad<Real> *weights, Piece piece) {
    /* Zero times an integer pixel does no harm, but times NaN it would. */
    const bool may_skip =
        work.has_gaps && (lk_is_float(work.image.type) || !isfinite(Real(work.constant)));
    const int reach = work.extent.left;
    if (IS_SUM && !may_skip && work.extent.width == 2 * reach + 1 &&
        reach <= LARGEST_UNROLLED_REACH) {
        add_centred<LARGEST_UNROLLED_REACH>(reach, results, tile, weights, piece);
        return;
    }
    for (int x = 0; x < piece.width;) {
        if (IS_SUM && !may_skip && first_column + x >= work.lead && x + CHUNK <= piece.width) {
            add_columns<Taps::ALL, 0, CHUNK>(results, tile + x / 4, weights + x / 4, piece);
            x += CHUNK;
        } else {
            add_columns<IS_SUM ? Taps::SOME : Taps::MAXIMUM, 0, 4>(results, tile + x / 4,
                                                                   weights + x / 4, piece);
            x += 4;
        }
    }
}

template <class Real, class Pixel, bool IS_SUM>
__global__ void __launch_bounds__(THREADS, sizeof(Real) == 4 ? DENSE_BLOCKS : 2)
    dense(Tiles tiles, const __grid_constant__ lk_gpu_weighting work, Piece largest) {
    const Tile at = tiles.mine();
    const int lane = threadIdx.x % WARP, first_row = threadIdx.x / WARP * ROWS;
    const int padded_width = work.lead + work.extent.width;
    Quad<Real> results[ROWS];
#pragma unroll
    for (int i = 0; i < 4 * ROWS; i++)
        results[i / 4].at[i % 4] = IS_SUM ? 0 : NAN;

    for (int y = 0; y < work.extent.height; y += largest.height) {
        for (int x = 0; x < padded_width; x += largest.width) {
            const Piece piece = {min(largest.height, work.extent.height - y),
                                 min(largest.width, padded_width - x)};
            Quad<Real> *tile = shared_memory<Quad<Real>>(), *weights = tile + piece.tile_quads();
            if (x || y)
                __syncthreads();
            start_real_tile<Real, Pixel>(
                work, IS_SUM ? 1 : work.sign, {at.plane, at.y + y, at.x + x},
                lk_min(TILE_HEIGHT, work.out.height - at.y) + piece.height - 1,
                lk_min(TILE_WIDTH, work.out.width - at.x) + piece.width - 1, piece.tile_pitch());
            const auto *all = static_cast<const Quad<Real> *>(work.weights) + x / 4;
            for (int i = threadIdx.x; i < piece.height * piece.weight_pitch(); i += THREADS)
                weights[i] = all[(y + i / piece.weight_pitch()) * (work.pitch / 4) +
                                 i % piece.weight_pitch()];
            await_tile();
            if (at.y + first_row < work.out.height)
                add_piece<IS_SUM>(work, x, results, tile + first_row * piece.tile_pitch() + lane,
                                  weights, piece);
        }
    }

    if (work.divisor != 1) {
#pragma unroll
        for (int i = 0; i < 4 * ROWS; i++) {
            Real &result = results[i / 4].at[i % 4];
            result = IS_SUM ? result / Real(work.divisor) : 0 - result;
        }
    }
    with_output_type<Real, Pixel>(work, [&](auto sample) {
        write_quads<decltype(sample)>(work.out, {at.plane, at.y + first_row, at.x + 4 * lane},
                                      results);
    });
}

template <class Real, class Pixel, bool IS_SUM>
cudaError_t launch_dense(const lk_gpu *gpu, const lk_gpu_weighting &work) {
    /* Larger tiles would leave too few blocks to hide their loading. */
    const int most_quads = lk_min(gpu->shared_bytes, sizeof(Real) * 14000) / sizeof(Quad<Real>);
    const int width = work.lead + work.extent.width;
    Piece piece = {work.extent.height,
                   int(lk_min(width, work.extent.height < 8 ? 16 * CHUNK : 4 * CHUNK))};
    while (piece.quads() > most_quads) {
        if (piece.width > CHUNK && piece.width > 2 * piece.height)
            piece.width = lk_round_up(piece.width / 2, CHUNK);
        else
            piece.height = (piece.height + 1) / 2;
    }
    return launch(dense<Real, Pixel, IS_SUM>, gpu, Tiles(work.out, TILE_HEIGHT, TILE_WIDTH),
                  THREADS, piece.quads() * sizeof(Quad<Real>), work, piece);
}

} // namespace

cudaError_t lk_launch_dense(const lk_gpu *gpu, const lk_gpu_weighting *work) {
    if (work->rule != LK_SUM)
        return work->real == LUMIK_F32 ? launch_dense<float, float, false>(gpu, *work)
                                       : launch_dense<double, double, false>(gpu, *work);
    return with_sum_types(*work, [&](auto real, auto pixel) {
        return launch_dense<decltype(real), decltype(pixel), true>(gpu, *work);
    });
}
