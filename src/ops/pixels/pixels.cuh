/* Reading and writing several pixels at a time, whatever the layout. */
#ifndef LK_OPS_PIXELS_PIXELS_CUH
#define LK_OPS_PIXELS_PIXELS_CUH

#include <type_traits>

#include "cuda/launch.cuh"
#include "ops/pixels/round.h"

namespace {

template <class T>
using Quad = Pack<T, 4>;

template <class Pixel>
struct Rounding;

#define LK_ROUNDING(name, type, lowest, highest)                                                   \
    template <>                                                                                    \
    struct Rounding<type> {                                                                        \
        static __device__ type of(float value) {                                                   \
            return lk_f32_to_##name(value);                                                        \
        }                                                                                          \
        static __device__ type of(double value) {                                                  \
            return lk_f64_to_##name(value);                                                        \
        }                                                                                          \
    };
LK_FOR_TYPES(LK_ROUNDING)

/* How many of the N pixels from column x on lie within the row. */
template <int N>
__device__ int count_within(const lk_stack &stack, int64_t x) {
    return lk_clamp(stack.width - x, 0, N);
}

/* Whether `count` pixels from a multiple of N on are one Pack in every row. */
template <class Pixel, int N>
__device__ bool is_pack(const lk_stack &stack, int count) {
    return count == N && lk_has_aligned_rows(&stack, alignof(Pack<Pixel, N>));
}

template <class T>
__device__ __forceinline__ T read_pixel(const char *from) {
    __builtin_assume(__isGlobal(from));
    return *reinterpret_cast<const T *>(from);
}

/* Pixels beyond `count` are zero. */
template <class Pixel, int N>
__device__ __forceinline__ Pack<Pixel, N> read_pack(const lk_stack &stack, const char *from,
                                                    bool whole, int count) {
    if (whole)
        return read_pixel<Pack<Pixel, N>>(from);
    Pack<Pixel, N> pixels{};
#pragma unroll
    for (int i = 0; i < N; i++, from += stack.pixel_stride)
        if (i < count)
            pixels.at[i] = read_pixel<Pixel>(from);
    return pixels;
}

template <class Pixel, int N>
__device__ __forceinline__ void write_pack(const lk_stack &stack, char *to, bool whole, int count,
                                           const Pack<Pixel, N> &pixels) {
    if (whole) {
        *reinterpret_cast<Pack<Pixel, N> *>(to) = pixels;
        return;
    }
#pragma unroll
    for (int i = 0; i < N; i++, to += stack.pixel_stride)
        if (i < count)
            *reinterpret_cast<Pixel *>(to) = pixels.at[i];
}

/* Writes a column of quads, as far as the stack goes. */
template <class Pixel, class Real, int ROWS>
__device__ __forceinline__ void write_quads(const lk_stack &stack, Tile at,
                                            const Quad<Real> (&quads)[ROWS]) {
    const int rows = lk_min(ROWS, stack.height - at.y), count = count_within<4>(stack, at.x);
    const bool whole = is_pack<Pixel, 4>(stack, count);
    char *to = lk_stack_pixel(&stack, at.plane, at.y, at.x);
#pragma unroll
    for (int row = 0; row < ROWS; row++, to += stack.row_stride) {
        Quad<Pixel> pixels;
#pragma unroll
        for (int i = 0; i < 4; i++)
            pixels.at[i] = Rounding<Pixel>::of(quads[row].at[i]);
        if (row < rows)
            write_pack(stack, to, whole, count, pixels);
    }
}

} // namespace

#endif
