/* Van Herk, Gil and Werman down the columns. A thread takes as many outputs as the window is high:
 * it writes the maxima of their windows' upper parts going up, and adds the lower parts going
 * down. */
#include "ops/morphology/key.cuh"
#include "ops/stencil/tile.cuh"

namespace {

constexpr int THREADS = 128, IN_FLIGHT = 8;

template <class Bits>
__global__ void __launch_bounds__(THREADS) columns(Tiles tiles, lk_gpu_flat work) {
    const Tile at = tiles.mine();
    const int64_t x = at.x + threadIdx.x;
    if (x >= work.out.width)
        return;
    const Keys<Bits> keys(work);
    const int height = work.extent.height, outputs = lk_min(height, work.out.height - at.y);
    const int64_t source_x = source_index(work.border, x - work.extent.left, work.image.width);
    const auto input = [&](int row) {
        const int64_t y =
            source_index(work.border, at.y + row - work.extent.top, work.image.height);
        return y == LK_OUTSIDE || source_x == LK_OUTSIDE
                   ? Bits(work.constant.bits)
                   : *reinterpret_cast<const Bits *>(
                         lk_stack_pixel(&work.image, at.plane, y, source_x));
    };
    const auto output = [&](int row) -> Bits & {
        return *reinterpret_cast<Bits *>(lk_stack_pixel(&work.out, at.plane, at.y + row, x));
    };
    const auto greater = [](Bits a, Bits b) { return a > b ? a : b; };
    Bits pixels[IN_FLIGHT], upper[IN_FLIGHT];

    Bits best = 0;
    for (int row = height - 1; row >= 0; row -= IN_FLIGHT) {
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            pixels[i] = input(max(row - i, 0));
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            best = greater(best, keys.of(pixels[i]));
            if (unsigned(row - i) < unsigned(outputs))
                output(row - i) = keys.pixel(best);
        }
    }

    best = 0;
    for (int row = 1; row < outputs; row += IN_FLIGHT) {
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            pixels[i] = input(height - 1 + min(row + i, outputs - 1));
            upper[i] = output(min(row + i, outputs - 1));
        }
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            best = greater(best, keys.of(pixels[i]));
            if (row + i < outputs)
                output(row + i) = keys.pixel(greater(best, keys.of(upper[i])));
        }
    }
}

} // namespace

cudaError_t lk_launch_columns(const lk_gpu *gpu, const lk_gpu_flat *work) {
    return with_bits(work->image.type, [&](auto sample) {
        return launch(columns<decltype(sample)>, gpu,
                      Tiles(work->out, work->extent.height, THREADS), THREADS, 0, *work);
    });
}
