/* Van Herk, Gil and Werman down the columns. A thread takes as many outputs as the window is high:
 * it writes the maxima of their windows' upper parts going up, and adds the lower parts going
 * down. */
#include "ops/morphology/key.cuh"
#include "ops/stencil/tile.cuh"

namespace {

constexpr int THREADS = 128, IN_FLIGHT = 8;

template <class Bits>
__global__ void __launch_bounds__(THREADS)
    columns(Tiles tiles, Image image, Image out, lk_gpu_flat work) {
    const Tile at = tiles.mine();
    const int x = at.x + threadIdx.x;
    if (x >= out.width)
        return;
    const Keys<Bits> keys(work, image.type);
    const int height = work.extent.height, outputs = min(height, out.height - at.y);
    const int source_x = source_index(work.border, x - work.extent.left, image.width);
    const auto input = [&](int row) {
        const int y = source_index(work.border, at.y + row - work.extent.top, image.height);
        return y == LK_OUTSIDE || source_x == LK_OUTSIDE
                   ? Bits(work.constant.bits)
                   : *reinterpret_cast<const Bits *>(image.pixel(at.plane, y, source_x));
    };
    const auto output = [&](int row) -> Bits & {
        return *reinterpret_cast<Bits *>(out.pixel(at.plane, at.y + row, x));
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

cudaError_t lk_launch_columns(const lk_gpu *gpu, const lk_stack *image, const lk_stack *out,
                              const lk_gpu_flat *work) {
    return with_bits(image->type, [&](auto sample) {
        return launch(columns<decltype(sample)>, gpu, Tiles(*out, work->extent.height, THREADS),
                      THREADS, 0, *image, *out, *work);
    });
}
