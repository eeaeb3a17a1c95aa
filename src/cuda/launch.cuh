/* Grids of tiles, and launching a kernel over them. */
#ifndef LK_CUDA_LAUNCH_CUH
#define LK_CUDA_LAUNCH_CUH

#include "cuda/gpu.h"

namespace {

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = ~0u;

/* An lk_stack for kernels, which count rows and columns in 32 bits. */
struct Image {
    char *data;
    int64_t plane_stride, row_stride, pixel_stride;
    int height, width;
    lumik_type type;
    int alignment;

    Image(const lk_stack &stack)
        : data(stack.data), plane_stride(stack.plane_stride), row_stride(stack.row_stride),
          pixel_stride(stack.pixel_stride), height(stack.height), width(stack.width),
          type(stack.type), alignment(lk_row_alignment(&stack)) {}

    __device__ char *pixel(unsigned plane, int y, int x) const {
        return data + (plane * plane_stride + y * row_stride + x * pixel_stride);
    }
};

struct Tile {
    unsigned plane;
    int y, x;
};

/* Divides 32-bit numbers by multiplying. */
struct Divisor {
    unsigned value;
    uint64_t reciprocal;

    explicit Divisor(unsigned divisor) : value(divisor), reciprocal(UINT64_MAX / divisor) {}

    __device__ unsigned into(unsigned dividend) const {
        return __umul64hi(reciprocal, uint64_t{dividend} + 1);
    }
};

/* A block for each tile. They are numbered along one axis, as the others end at 65,535. */
struct Tiles {
    int height, width;
    Divisor down, across;
    unsigned count;

    Tiles(const lk_stack &stack, int tile_height, int tile_width)
        : height(tile_height), width(tile_width), down(lk_divide_up(stack.height, height)),
          across(lk_divide_up(stack.width, width)),
          count(stack.planes * down.value * across.value) {}

    __device__ Tile mine() const {
        const unsigned row = across.into(blockIdx.x), plane = down.into(row);
        return {plane, int(row - plane * down.value) * height,
                int(blockIdx.x - row * across.value) * width};
    }
};

__device__ __forceinline__ int clamp(int value, int lowest, int highest) {
    return min(max(value, lowest), highest);
}

/* Exact for the small numbers within a block or a tile, and far quicker than integer division. */
__device__ __forceinline__ int quotient(unsigned dividend, unsigned divisor) {
    return __fdividef(dividend + 0.5f, divisor);
}

/* Calls `function` with an unsigned integer of the type's size. */
template <class Function>
auto with_bits(lumik_type type, Function function) {
    const int64_t size = lk_size_of(type);
    return size == 1   ? function(uint8_t{})
           : size == 2 ? function(uint16_t{})
           : size == 4 ? function(uint32_t{})
                       : function(uint64_t{});
}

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
cudaError_t launch_blocks(void (*kernel)(Parameters...), const lk_gpu *gpu, unsigned blocks,
                          int threads, int shared_bytes, const Arguments &...arguments) {
    constexpr int SHARED_WITHOUT_ASKING = 48 << 10;
    /* Always the most, as another thread may be launching the same kernel. */
    if (shared_bytes > SHARED_WITHOUT_ASKING)
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             gpu->shared_bytes);
    kernel<<<blocks, threads, shared_bytes, gpu->stream>>>(arguments...);
    return cudaGetLastError();
}

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Tiles, Parameters...), const lk_gpu *gpu, const Tiles &tiles,
                   int threads, int shared_bytes, const Arguments &...arguments) {
    return launch_blocks(kernel, gpu, tiles.count, threads, shared_bytes, tiles, arguments...);
}

} // namespace

#endif
