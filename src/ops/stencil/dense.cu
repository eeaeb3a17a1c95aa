/* Any weights. A thread makes two blocks of 4x4 results, half a tile apart, so that each pixel it
 * reads from shared memory serves many taps, and each weight eight pixels. */
#include <math.h>

#include "ops/stencil/weighted.cuh"

namespace {

constexpr int ROWS = 4, BLOCKS = 2, ACROSS = WARP / BLOCKS, THREADS = 4 * WARP;
constexpr int TILE_WIDTH = 4 * WARP, TILE_HEIGHT = ROWS * THREADS / ACROSS;
constexpr int CHUNK = LK_WEIGHT_CHUNK, LARGEST_NARROW_REACH = 3, LARGEST_UNROLLED_REACH = 7;

/* A narrow sum is centred and has no gaps. It waits for memory, so it takes its weights from the
 * arguments, which costs no registers. The others are bound by instructions, and fetch four weights
 * at a time from shared memory. */
enum class Form { NARROW_SUM, SUM, MAXIMUM };

enum class Taps { ALL, NOT_ZERO, MAXIMUM };

/* In quads. */
__host__ __device__ int tile_pitch(int weight_pitch) {
    return (TILE_WIDTH + weight_pitch) / 4;
}

int tile_quads(const lk_gpu_weighting &work) {
    return (TILE_HEIGHT + work.extent.height - 1) * tile_pitch(work.pitch);
}

__host__ __device__ bool is_centred_sum(const lk_gpu_weighting &work, int largest_reach) {
    return work.rule == LK_SUM && !work.skips_zeros && work.extent.left <= largest_reach &&
           work.extent.width == 2 * work.extent.left + 1;
}

template <class Real>
__device__ __forceinline__ void share_weights(const lk_gpu_weighting &work, Quad<Real> *weights) {
    double *words = reinterpret_cast<double *>(weights);
    const int count = work.depth * work.extent.height * work.pitch * sizeof(Real) / sizeof(double);
    for (int i = threadIdx.x; i < count; i += THREADS)
        words[i] = work.weights.f64[i];
}

template <class Real, Form FORM>
struct Results {
    Quad<Real> blocks[BLOCKS][ROWS];
    const Quad<Real> *shared_weights;
    int first_row = 0; /* of the weights for the plane in the tile */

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
                const unsigned at = (first_row + y - row) * work.pitch + first;
                const Quad<Real> *weights = shared_weights + at / 4;
#pragma unroll
                for (int x = BEGIN; x < END; x++)
                    add_tap<KIND>(row, pixels, x,
                                  FORM == Form::NARROW_SUM ? weight_at<Real>(work, at, x)
                                                           : weights[x / 4].at[x % 4]);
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

    /* Centred rows of 2 * REACH + 1 taps, or of fewer down to 2 * LEAST + 1, with no padding to
     * step over at run time. */
    template <int REACH, int LEAST>
    __device__ __forceinline__ void add_centred(const lk_gpu_weighting &work,
                                                const Quad<Real> *tile) {
        constexpr int LEAD = -REACH & 3;
        if (work.extent.left == REACH)
            add<Taps::ALL, LEAD, LEAD + 2 * REACH + 1>(work, tile, 0);
        else if constexpr (REACH > LEAST)
            add_centred<REACH - 1, LEAST>(work, tile);
    }

    __device__ __forceinline__ void add_all(const lk_gpu_weighting &work, const Quad<Real> *tile) {
        if (FORM == Form::NARROW_SUM)
            return add_centred<LARGEST_NARROW_REACH, 0>(work, tile);
        if (FORM == Form::SUM && is_centred_sum(work, LARGEST_UNROLLED_REACH))
            return add_centred<LARGEST_UNROLLED_REACH, LARGEST_NARROW_REACH + 1>(work, tile);
        const int end = work.lead + work.extent.width;
        for (int x = 0; x < end; x += CHUNK) {
            if (FORM == Form::SUM && !work.skips_zeros && x >= work.lead && x + CHUNK <= end)
                add<Taps::ALL, 0, CHUNK>(work, tile, x);
            else
                add<FORM == Form::SUM ? Taps::NOT_ZERO : Taps::MAXIMUM, 0, CHUNK>(work, tile, x);
        }
    }
};

/* A DEEP window takes one plane after the other through the tile. */
template <class Real, class Pixel, Form FORM, bool DEEP, class Out = Pixel>
__global__ void __launch_bounds__(THREADS, sizeof(Real) == 8                   ? 2
                                           : FORM == Form::NARROW_SUM && !DEEP ? 6
                                                                               : 4)
    dense(Tiles tiles, Image image, Image earlier, Image out, int weights_start, int planes,
          const __grid_constant__ lk_gpu_weighting work) {
    constexpr bool IS_SUM = FORM != Form::MAXIMUM;
    const Tile tile = tiles.mine();
    const int column = threadIdx.x % ACROSS, row = threadIdx.x / ACROSS * ROWS;
    Quad<Real> *const weights = shared_memory<Quad<Real>>() + weights_start;
    Results<Real, FORM> results;
    results.shared_weights = weights;
    if (DEEP)
        results.each([](Real &result) { result = IS_SUM ? 0 : NAN; });
#pragma unroll 1
    for (int z = 0; z < (DEEP ? work.depth : 1); z++, results.first_row += work.extent.height) {
        if (z)
            __syncthreads();
        start_real_tile<Real, Pixel>(
            image, work, IS_SUM ? 1 : work.sign,
            DEEP ? in_plane(tile, z - work.front, work.border, planes) : tile,
            min(TILE_HEIGHT, out.height - tile.y) + work.extent.height - 1,
            min(TILE_WIDTH, out.width - tile.x) + work.lead + work.extent.width - 1,
            tile_pitch(work.pitch));
        if (FORM != Form::NARROW_SUM && !z)
            share_weights(work, weights);
        await_tile();
        if (!DEEP)
            results.each([](Real &result) { result = IS_SUM ? 0 : NAN; });
        results.add_all(work, shared_memory<Quad<Real>>() + row * tile_pitch(work.pitch) + column);
    }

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
    with_output_type<Real, Out>(out, [&](auto sample) {
        write_quads<decltype(sample)>(out, place(0), results.blocks[0]);
        write_quads<decltype(sample)>(out, place(1), results.blocks[1]);
    });
}

template <class Real, class Pixel, Form FORM>
auto dense_for(const lk_gpu_weighting &work) {
    return work.depth > 1 || work.front ? dense<Real, Pixel, FORM, true>
                                        : dense<Real, Pixel, FORM, false>;
}

template <class Out>
constexpr auto rounding_column = dense<float, float, Form::NARROW_SUM, false, Out>;

} // namespace

int lk_tallest_dense(const lk_gpu *gpu, lumik_type real, int width) {
    /* Larger tiles would leave too few blocks to hide their loading. */
    const int budget = lk_max(gpu->shared_bytes / 3, 64 << 10) - LK_WEIGHT_BYTES;
    const int pitch = lk_round_up(width + 3, CHUNK), size = lk_size_of(real);
    return lk_min(budget / (tile_pitch(pitch) * 4 * size) - TILE_HEIGHT + 1,
                  LK_WEIGHT_BYTES / size / pitch);
}

cudaError_t lk_launch_dense(const lk_gpu *gpu, const lk_stack *image, const lk_stack *earlier,
                            const lk_stack *out, const lk_gpu_weighting *work) {
    const int reals = 4 * tile_quads(*work) + work->depth * work->extent.height * work->pitch;
    const auto run = [&](auto kernel) {
        return launch(kernel, gpu, Tiles(*out, TILE_HEIGHT, TILE_WIDTH), THREADS,
                      reals * lk_size_of(work->real), *image, *earlier, *out, tile_quads(*work),
                      int(image->planes), *work);
    };
    if (work->rule != LK_SUM)
        return run(work->real == LUMIK_F32 ? dense_for<float, float, Form::MAXIMUM>(*work)
                                           : dense_for<double, double, Form::MAXIMUM>(*work));
    if (out->type != image->type && out->type != work->real)
        return run(out->type == LUMIK_U8    ? rounding_column<uint8_t>
                   : out->type == LUMIK_U16 ? rounding_column<uint16_t>
                                            : rounding_column<int16_t>);
    return with_sum_types(work->real, image->type, [&](auto real, auto pixel) {
        using Real = decltype(real);
        using Pixel = decltype(pixel);
        return run(is_centred_sum(*work, LARGEST_NARROW_REACH)
                       ? dense_for<Real, Pixel, Form::NARROW_SUM>(*work)
                       : dense_for<Real, Pixel, Form::SUM>(*work));
    });
}
