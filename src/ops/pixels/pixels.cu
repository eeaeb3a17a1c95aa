#include "ops/pixels/pixels_launch.h"

#include "ops/pixels/pixels.cuh"

namespace {

constexpr int THREADS = 128, ROWS = 2;

/* Calls `function` with a value of the pixel type. Real must hold every value of that type. */
template <class Real, class Function>
__device__ __forceinline__ void with_type(lumik_type type, Function function) {
    if (type == LUMIK_F32)
        function(float{});
    else if (type == LUMIK_U16)
        function(uint16_t{});
    else if (type == LUMIK_U8)
        function(uint8_t{});
    else if (type == LUMIK_I16)
        function(int16_t{});
    else if (std::is_same_v<Real, float> || type == LUMIK_I8)
        function(int8_t{});
    else if (type == LUMIK_U32)
        function(uint32_t{});
    else if (type == LUMIK_I32)
        function(int32_t{});
    else
        function(double{});
}

template <class Real>
__global__ void __launch_bounds__(THREADS) difference(Tiles tiles, Image a, Image b, Image out) {
    Tile at = tiles.mine();
    at.x += 4 * threadIdx.x;
    Quad<Real> results[ROWS], subtrahends[ROWS];
    with_type<Real>(a.type, [&](auto sample) { read_quads<decltype(sample)>(a, at, results); });
    if (b.data) {
        with_type<Real>(b.type,
                        [&](auto sample) { read_quads<decltype(sample)>(b, at, subtrahends); });
#pragma unroll
        for (int i = 0; i < ROWS * 4; i++)
            results[i / 4].at[i % 4] -= subtrahends[i / 4].at[i % 4];
    }
    with_type<Real>(out.type,
                    [&](auto sample) { write_quads<decltype(sample)>(out, at, results); });
}

constexpr int SIDE = 64, TURNING_THREADS = 256;

/* The place in a tile of a thread's nth pixel: neighbouring threads get neighbouring bytes. */
__device__ int2 place(const Image &image, int n) {
    const int near = threadIdx.x % SIDE, far = threadIdx.x / SIDE + n * (TURNING_THREADS / SIDE);
    return llabs(image.pixel_stride) > llabs(image.row_stride) ? int2{far, near} : int2{near, far};
}

template <class Bits>
__global__ void __launch_bounds__(TURNING_THREADS)
    turning_copy(Tiles tiles, Image image, Image out) {
    constexpr int EACH = SIDE * SIDE / TURNING_THREADS,
                  PAD = sizeof(Bits) < 4 ? 4 / sizeof(Bits) : 1;
    __shared__ Bits pixels[SIDE][SIDE + PAD];
    const Tile tile = tiles.mine();
    const auto pixel = [&](const Image &of, int2 at) {
        const int y = tile.y + at.y, x = tile.x + at.x;
        return y < of.height && x < of.width ? reinterpret_cast<Bits *>(of.pixel(tile.plane, y, x))
                                             : nullptr;
    };
#pragma unroll
    for (int n = 0; n < EACH; n++) {
        const int2 at = place(image, n);
        const Bits *from = pixel(image, at);
        pixels[at.y][at.x] = from ? __ldg(from) : 0;
    }
    __syncthreads();
#pragma unroll
    for (int n = 0; n < EACH; n++) {
        const int2 at = place(out, n);
        if (Bits *to = pixel(out, at))
            *to = pixels[at.y][at.x];
    }
}

} // namespace

cudaError_t lk_launch_difference(const lk_gpu *gpu, lumik_type real, const lk_stack *a,
                                 const lk_stack *b, const lk_stack *out) {
    return launch(real == LUMIK_F32 ? difference<float> : difference<double>, gpu,
                  Tiles(*out, ROWS, 4 * THREADS), THREADS, 0, *a, b ? *b : lk_stack{}, *out);
}

cudaError_t lk_launch_turning_copy(const lk_gpu *gpu, const lk_stack *image, const lk_stack *out) {
    return with_bits(out->type, [&](auto bits) {
        return launch(turning_copy<decltype(bits)>, gpu, Tiles(*out, SIDE, SIDE), TURNING_THREADS,
                      0, *image, *out);
    });
}
