/* The programs of steps.h. Each warp is a block, which takes one column of words a thread until
 * none is left. The slots of its threads are interleaved. */
#include "ops/rank/words.cuh"

namespace {
constexpr int ABREAST = 1, LANES = 1, SLOT = WARP;
}

#include "ops/rank/interpret.h"

namespace {

constexpr int PADDING_THREADS = 128, PADDING_ROWS = 8;

template <class Bits>
__global__ void __launch_bounds__(PADDING_THREADS)
    pad(Tiles tiles, Image image, int planes, Image words, lk_gpu_flat work, int front,
        int columns) {
    using W = Words<Bits>;
    const Tile at = tiles.mine();
    const int column = at.x + threadIdx.x;
    if (column >= words.width)
        return;
    const Keys<Bits> keys(work, image.type);
    const int z = source_index(work.border, int(at.plane) - front, planes);
    typename W::Word results[PADDING_ROWS] = {};
#pragma unroll
    for (int half = 0; half < W::KEYS; half++) {
        const int x =
            source_index(work.border, half * columns + column - work.extent.left, image.width);
#pragma unroll
        for (int row = 0; row < PADDING_ROWS; row++) {
            const int y = source_index(work.border, at.y + row - work.extent.top, image.height);
            const Bits pixel = z == LK_OUTSIDE || y == LK_OUTSIDE || x == LK_OUTSIDE
                                   ? Bits(work.constant.bits)
                                   : read_pixel<Bits>(image.pixel(z, y, x));
            results[row] |= typename W::Word{keys.of(pixel)} << 16 * half;
        }
    }
#pragma unroll
    for (int row = 0; row < PADDING_ROWS; row++)
        if (at.y + row < words.height)
            *reinterpret_cast<typename W::Word *>(words.pixel(at.plane, at.y + row, column)) =
                results[row];
}

template <class Bits>
struct Column {
    using Word = KeyWord<Bits>;

    const Image &words, &out;
    const Keys<Bits> keys;
    const Tile at;
    const int columns;
    const char *const corner = words.pixel(at.plane, at.y, at.x);

    friend __device__ __forceinline__ Word fetch(const Column *from, int z, int y, int x) {
        const char *row = from->corner + z * from->words.plane_stride + y * from->words.row_stride;
        return {__ldg(reinterpret_cast<const typename Words<Bits>::Word *>(row) + x)};
    }

    friend __device__ __forceinline__ void emit(const Column *from, int row, Word result) {
        const Image &out = from->out;
#pragma unroll
        for (int half = 0; half < Words<Bits>::KEYS; half++) {
            const int y = from->at.y + row, x = from->at.x + half * from->columns;
            if (y < out.height && x < out.width)
                *reinterpret_cast<Bits *>(out.pixel(from->at.plane, y, x)) =
                    from->keys.pixel(result.bits >> 16 * half);
        }
    }
};

template <class Bits, bool SHARES>
__global__ void __launch_bounds__(WARP, 16)
    interpret(Image words, Image out, int64_t count, const __grid_constant__ lk_gpu_ranking work) {
    using Word = KeyWord<Bits>;
    const lk_rank_program &program = work.program;
    Word *const slots =
        SHARES ? shared_memory<Word>()
               : static_cast<Word *>(work.slots) + int64_t{blockIdx.x} * program.slots * WARP;
    const int bands = (out.height + program.rows - 1) / program.rows;
    for (int64_t i = blockIdx.x * WARP + threadIdx.x; i < count; i += gridDim.x * WARP) {
        const int64_t band = i / work.columns;
        const Tile at = {unsigned(band / bands), int(band % bands) * program.rows,
                         int(i - band * work.columns)};
        const Column<Bits> column = {words, out, Keys<Bits>(work.window, out.type), at,
                                     work.columns};
        const Word least = run_program(&column, &program, slots + threadIdx.x);
        if constexpr (sizeof(Bits) >= 4) {
            for (int row = 0; column.keys.is_float && !least.bits && row < program.rows; row++)
                skip_nans<Bits>(
                    program.area, work.percent,
                    [&](int nth) {
                        const lk_tap tap = program.taps[nth];
                        return fetch(&column, tap.z, tap.y + row, tap.x).bits;
                    },
                    [&](Bits key) { emit(&column, row, Word{key}); });
        }
    }
}

} // namespace

cudaError_t lk_launch_rank_program(const lk_gpu *gpu, const lk_stack *image, const lk_stack *out,
                                   const lk_gpu_ranking *work) {
    const int64_t count =
        out->planes * lk_divide_up(out->height, work->program.rows) * work->columns;
    return with_bits(image->type, [&](auto sample) {
        using Bits = decltype(sample);
        const cudaError_t error = launch(
            pad<Bits>, gpu, Tiles(work->words, PADDING_ROWS, PADDING_THREADS), PADDING_THREADS, 0,
            *image, int(image->planes), work->words, work->window, work->front, work->columns);
        const int shared = work->slots ? 0 : work->program.slots * WARP * sizeof(KeyWord<Bits>);
        return error
                   ? error
                   : launch_blocks(work->slots ? interpret<Bits, false> : interpret<Bits, true>,
                                   gpu, work->warps, WARP, shared, work->words, *out, count, *work);
    });
}
