/* Loads a tile of an image, borders included, into shared memory. */
#ifndef LK_OPS_STENCIL_TILE_CUH
#define LK_OPS_STENCIL_TILE_CUH

#include <cuda_pipeline_primitives.h>

#include "ops/pixels/pixels.cuh"
#include "ops/stencil/border.h"

namespace {

/* One copy of the border rules, out of the way of the loops that seldom need them. */
__device__ __noinline__ int index_beyond(lumik_border border, int index, int length) {
    return lk_border_index(border, index, length);
}

__device__ __forceinline__ int source_index(lumik_border border, int index, int length) {
    if (unsigned(index) < unsigned(length))
        return index;
    if (border == LUMIK_BORDER_NEAREST)
        return index < 0 ? 0 : length - 1;
    return border == LUMIK_BORDER_CONSTANT ? LK_OUTSIDE : index_beyond(border, index, length);
}

/* A tile lies in shared memory as rows of cells. A cell is made from the pixels that
 * start at a multiple of their number. There are no more columns of cells than threads. */
struct TileShape {
    Tile at;
    int rows, columns, pitch;
    int first_cell = 0;
};

/* The tile at this place in the plane `z` from its own. Where the constant border stands in for
 * that plane, it is one that lies far above the image. */
__device__ __forceinline__ Tile in_plane(Tile at, int z, lumik_border border, int planes) {
    const int plane = source_index(border, int(at.plane) + z, planes);
    return plane == LK_OUTSIDE ? Tile{0, -LUMIK_MAX_GPU_SIDE, at.x}
                               : Tile{unsigned(plane), at.y, at.x};
}

/* `Convert` makes a cell from a Pack of pixels. `unchanged` says that it keeps their bits, and so
 * that they can go straight to shared memory. The tile is complete after await_tile(). */
template <class Pixel, int N, class Value, class Convert>
struct TileLoad {
    using Cell = Pack<Value, N>;
    using Pixels = Pack<Pixel, N>;
    static constexpr bool SAME_SIZE = sizeof(Pixel) == sizeof(Value);

    const Image &image;
    const lumik_border border;
    const Value outside;
    const TileShape tile;
    const bool unchanged;
    const Convert convert;

    __device__ __forceinline__ void start() const {
        const int begin = clamp(-tile.at.x / N, 0, tile.columns);
        const int end = clamp((image.width - tile.at.x) / N, begin, tile.columns);
        if (begin < end)
            load_middle(begin, end - begin);
        if (end - begin < tile.columns)
            load_sides(begin * N, end * N);
    }

  private:
    /* The cells whose pixels all lie between the image's sides. A thread keeps to one column. */
    __device__ __forceinline__ void load_middle(unsigned begin, unsigned count) const {
        const int step = quotient(blockDim.x, count), first = quotient(threadIdx.x, count);
        if (first >= step)
            return;
        const int column = begin + threadIdx.x - first * count;
        const char *origin = image.pixel(tile.at.plane, 0, tile.at.x + column * N);
        Cell *cells = shared_memory<Cell>() + tile.first_cell + column;
        const bool whole = is_pack<Pixel, N>(image, N);
        if (tile.at.y < 0 || tile.at.y + tile.rows > image.height)
            load_rows<false, false>(origin, cells, first, step);
        else if (!whole)
            load_rows<true, false>(origin, cells, first, step);
        else if (SAME_SIZE && unchanged)
            copy_rows(origin, cells, first, step);
        else
            load_rows<true, true>(origin, cells, first, step);
    }

    __device__ __forceinline__ void copy_rows(const char *from, Cell *to, int first,
                                              int step) const {
        from += (tile.at.y + first) * image.row_stride;
        to += first * tile.pitch;
#pragma unroll 2
        for (int row = first; row < tile.rows; row += step) {
            for (int i = 0; i < int(sizeof(Cell)); i += 16)
                __pipeline_memcpy_async(reinterpret_cast<char *>(to) + i, from + i, 16);
            from += step * image.row_stride;
            to += step * tile.pitch;
        }
    }

    template <bool INSIDE, bool WHOLE>
    __device__ __forceinline__ void load_rows(const char *origin, Cell *cells, int first,
                                              int step) const {
        constexpr int REGISTERS = WHOLE || sizeof(Pixel) > 4 ? (sizeof(Pixels) + 3) / 4 : N;
        constexpr int IN_FLIGHT = (INSIDE ? 24 : 16) / (REGISTERS < 3 ? 3 : REGISTERS);
#pragma unroll 1
        for (int row = first; row < tile.rows; row += IN_FLIGHT * step) {
            Pixels pixels[IN_FLIGHT];
            bool present[IN_FLIGHT];
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++) {
                const int wanted = tile.at.y + (row + i * step);
                const int y = INSIDE ? wanted : source_index(border, wanted, image.height);
                present[i] = INSIDE || y != LK_OUTSIDE;
                if (present[i] && row + i * step < tile.rows)
                    pixels[i] = read_pack<Pixel, N>(image, origin + y * image.row_stride, WHOLE, N);
            }
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++) {
                Cell cell = convert(pixels[i]);
#pragma unroll
                for (Value &value : cell.at)
                    value = present[i] ? value : outside;
                if (row + i * step < tile.rows)
                    cells[(row + i * step) * tile.pitch] = cell;
            }
        }
    }

    /* The pixels before `begin` and from `end` on, one by one. A thread keeps to one column here
     * too, as far as the threads go round. */
    __device__ __forceinline__ void load_sides(int begin, int end) const {
        constexpr int IN_FLIGHT = 4;
        const unsigned count = tile.columns * N - (end - begin), across = min(count, blockDim.x);
        const int step = quotient(blockDim.x, across), first = quotient(threadIdx.x, across);
#pragma unroll 1
        for (int nth = threadIdx.x - first * across; first < step && nth < count; nth += across) {
            const int column = nth < begin ? nth : nth + end - begin;
            const int x = source_index(border, tile.at.x + column, image.width);
#pragma unroll 1
            for (int row = first; row < tile.rows; row += IN_FLIGHT * step) {
                Pixel pixels[IN_FLIGHT];
                bool present[IN_FLIGHT];
#pragma unroll
                for (int i = 0; i < IN_FLIGHT; i++) {
                    const int y = source_index(
                        border, tile.at.y + min(row + i * step, tile.rows - 1), image.height);
                    present[i] = x != LK_OUTSIDE && y != LK_OUTSIDE;
                    if (present[i])
                        pixels[i] = read_pixel<Pixel>(image.pixel(tile.at.plane, y, x));
                }
#pragma unroll
                for (int i = 0; i < IN_FLIGHT; i++)
                    if (row + i * step < tile.rows)
                        shared_memory<Value>()[(tile.first_cell + (row + i * step) * tile.pitch) *
                                                   N +
                                               column] =
                            present[i] ? convert(Pixels{{pixels[i]}}).at[0] : outside;
            }
        }
    }
};

template <class Pixel, int N, class Value, class Convert>
__device__ __forceinline__ void start_tile(const Image &image, lumik_border border, Value outside,
                                           TileShape tile, bool unchanged, Convert convert) {
    TileLoad<Pixel, N, Value, Convert>{image, border, outside, tile, unchanged, convert}.start();
}

__device__ __forceinline__ void await_tile() {
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
}

} // namespace

#endif
