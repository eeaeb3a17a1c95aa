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
__device__ int count_within(const Image &image, int x) {
    return clamp(image.width - x, 0, N);
}

/* Whether `count` pixels from a multiple of N on are one Pack in every row. */
template <class Pixel, int N>
__device__ bool is_pack(const Image &image, int count) {
    return count == N && image.alignment >= alignof(Pack<Pixel, N>);
}

template <class T>
__device__ __forceinline__ T read_pixel(const char *from) {
    return *reinterpret_cast<const T *>(from);
}

/* Pixels beyond `count` are zero. */
template <class Pixel, int N>
__device__ __forceinline__ Pack<Pixel, N> read_pack(const Image &image, const char *from,
                                                    bool whole, int count) {
    if (whole)
        return read_pixel<Pack<Pixel, N>>(from);
    Pack<Pixel, N> pixels{};
#pragma unroll
    for (int i = 0; i < N; i++, from += image.pixel_stride)
        if (i < count)
            pixels.at[i] = read_pixel<Pixel>(from);
    return pixels;
}

template <class Pixel, int N>
__device__ __forceinline__ void write_pack(const Image &image, char *to, bool whole, int count,
                                           const Pack<Pixel, N> &pixels) {
    if (whole) {
        *reinterpret_cast<Pack<Pixel, N> *>(to) = pixels;
        return;
    }
#pragma unroll
    for (int i = 0; i < N; i++, to += image.pixel_stride)
        if (i < count)
            *reinterpret_cast<Pixel *>(to) = pixels.at[i];
}

/* Reads a column of quads. Below the image its last row repeats. */
template <class Pixel, class Real, int ROWS>
__device__ __forceinline__ void read_quads(const Image &image, Tile at, Quad<Real> (&quads)[ROWS]) {
    const int count = count_within<4>(image, at.x);
    const bool whole = is_pack<Pixel, 4>(image, count);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const char *from = image.pixel(at.plane, min(at.y + row, image.height - 1), at.x);
        const Quad<Pixel> pixels = read_pack<Pixel, 4>(image, from, whole, count);
#pragma unroll
        for (int i = 0; i < 4; i++)
            quads[row].at[i] = pixels.at[i];
    }
}

/* Writes a column of quads, as far as the image goes. */
template <class Pixel, class Real, int ROWS>
__device__ __forceinline__ void write_quads(const Image &image, Tile at,
                                            const Quad<Real> (&quads)[ROWS]) {
    const int rows = min(ROWS, image.height - at.y), count = count_within<4>(image, at.x);
    const bool whole = is_pack<Pixel, 4>(image, count);
    char *to = image.pixel(at.plane, at.y, at.x);
#pragma unroll
    for (int row = 0; row < ROWS; row++, to += image.row_stride) {
        Quad<Pixel> pixels;
#pragma unroll
        for (int i = 0; i < 4; i++)
            pixels.at[i] = Rounding<Pixel>::of(quads[row].at[i]);
        if (row < rows)
            write_pack(image, to, whole, count, pixels);
    }
}

} // namespace

#endif
