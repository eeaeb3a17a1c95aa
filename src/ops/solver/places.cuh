/* Pixels of volumes on the GPU, and a kernel over all of them. */
#ifndef LK_OPS_SOLVER_PLACES_CUH
#define LK_OPS_SOLVER_PLACES_CUH

#include "cuda/launch.cuh"
#include "ops/solver/schedule.h"

namespace {

/* Of a tile or a pixel. */
struct Place {
    int z, y, x;

    __device__ int operator[](int axis) const {
        return axis == LK_Z ? z : axis == LK_Y ? y : x;
    }
};

__device__ __forceinline__ Place operator+(Place a, Place b) {
    return {a.z + b.z, a.y + b.y, a.x + b.x};
}

__device__ __forceinline__ int64_t offset_of(const lk_stack &volume, Place at) {
    return at.z * volume.plane_stride + at.y * volume.row_stride + at.x * volume.pixel_stride;
}

__device__ __forceinline__ bool is_inside(const lk_stack &volume, Place at) {
    return at.z < volume.planes && at.y < volume.height && at.x < volume.width;
}

template <class T>
__device__ __forceinline__ T &pixel_at(const lk_stack &volume, Place at) {
    return *reinterpret_cast<T *>(volume.data + offset_of(volume, at));
}

__device__ __forceinline__ unsigned long long index_of(const lk_stack &volume, Place at) {
    return (at.z * volume.height + at.y) * volume.width + at.x;
}

constexpr int PASS_THREADS = 256, PASS_ROWS = 8;

template <class Pass>
__global__ void __launch_bounds__(PASS_THREADS)
    pass_over_pixels(Tiles tiles, int height, int width, const __grid_constant__ Pass pass) {
    const Tile tile = tiles.mine();
    const int x = tile.x + threadIdx.x, end = min(tile.y + PASS_ROWS, height);
    for (int y = tile.y; y < end && x < width; y++)
        pass(Place{int(tile.plane), y, x});
}

/* Calls `pass(place)` for each pixel. */
template <class Pass>
cudaError_t launch_pass(const lk_gpu *gpu, const lk_stack &shape, const Pass &pass) {
    return launch(pass_over_pixels<Pass>, gpu, Tiles(shape, PASS_ROWS, PASS_THREADS), PASS_THREADS,
                  0, shape.height, shape.width, pass);
}

} // namespace

#endif
