/* Grids of tiles, and launching a kernel over them. */
#ifndef LK_CUDA_LAUNCH_CUH
#define LK_CUDA_LAUNCH_CUH

#include "cuda/gpu.h"

namespace {

constexpr int WARP = 32;

struct Tile {
    int64_t plane, y, x;
};

/* A block for each tile. They are numbered along one axis, as the others end at 65,535. */
struct Tiles {
    int height, width;
    unsigned down, across, count;

    Tiles(const lk_stack &stack, int tile_height, int tile_width)
        : height(tile_height), width(tile_width), down(lk_divide_up(stack.height, height)),
          across(lk_divide_up(stack.width, width)), count(stack.planes * down * across) {}

    __device__ Tile mine() const {
        const unsigned row = blockIdx.x / across, plane = row / down;
        return {plane, int64_t{row - plane * down} * height,
                int64_t{blockIdx.x - row * across} * width};
    }
};

/* N values that move with as few instructions as their size allows. */
template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) Pack {
    T at[N];
};

template <class T>
__device__ T *shared_memory() {
    extern __shared__ uint4 shared_start[];
    return reinterpret_cast<T *>(shared_start);
}

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Tiles, Parameters...), const lk_gpu *gpu, const Tiles &tiles,
                   int threads, int shared_bytes, const Arguments &...arguments) {
    constexpr int SHARED_WITHOUT_ASKING = 48 << 10;
    /* Always the most, as another thread may be launching the same kernel. */
    if (shared_bytes > SHARED_WITHOUT_ASKING)
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             gpu->shared_bytes);
    kernel<<<tiles.count, threads, shared_bytes, gpu->stream>>>(tiles, arguments...);
    return cudaGetLastError();
}

} // namespace

#endif
