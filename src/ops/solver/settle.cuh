/* Settles a tile in shared memory. Tiles that touch may do so at once: one that reads a pixel too
 * early is woken again by its change. */
#ifndef LK_OPS_SOLVER_SETTLE_CUH
#define LK_OPS_SOLVER_SETTLE_CUH

#include "ops/solver/rounds.cuh"

namespace {

/* A thread has a strip of pixels along the slowest axis. */
template <bool IS_DEEP>
struct TileShape {
    static constexpr bool DEEP = IS_DEEP;
    static constexpr int DEPTH = DEEP ? 8 : 1, HEIGHT = DEEP ? 8 : 32, WIDTH = DEEP ? 8 : 32;
    static constexpr int STRIP = 4, THREADS = DEPTH * HEIGHT * WIDTH / STRIP;
    /* With a margin of one pixel. */
    static constexpr int ROW = WIDTH + 2, PLANE = ROW * (HEIGHT + 2), SIZE = PLANE * (DEPTH + 2 * DEEP);

    static __device__ Place own(int i) {
        const int x = threadIdx.x % WIDTH, row = threadIdx.x / WIDTH;
        return DEEP ? Place{row / HEIGHT * STRIP + i, row % HEIGHT, x} : Place{0, row * STRIP + i, x};
    }

    static __device__ Place in_image(Place tile, Place at) {
        return {tile.z * DEPTH + at.z, tile.y * HEIGHT + at.y, tile.x * WIDTH + at.x};
    }

    static __device__ int index(Place at) {
        return (at.z + DEEP) * PLANE + (at.y + 1) * ROW + at.x + 1;
    }

    static __device__ Place place(int index) {
        return {index / PLANE - DEEP, index % PLANE / ROW - 1, index % ROW - 1};
    }

    /* The 27 ways from a pixel or a tile, to itself too. */
    static __device__ Place step(int way) {
        return {way / 9 - 1, way / 3 % 3 - 1, way % 3 - 1};
    }

    /* To the tile that holds a place. */
    static __device__ int way_to(Place at) {
        const auto side = [](int index, int length) { return 1 + (index >= length) - (index < 0); };
        return 9 * side(at.z, DEPTH) + 3 * side(at.y, HEIGHT) + side(at.x, WIDTH);
    }

    static lk_round_kernel kernel(const void *function) {
        return {function, THREADS, {DEPTH, HEIGHT, WIDTH}};
    }
};

constexpr int WAYS = 27, NO_WAY = WAYS / 2;
constexpr unsigned ASLEEP = ~0u;

__device__ __forceinline__ Place operator+(Place a, Place b) {
    return {a.z + b.z, a.y + b.y, a.x + b.x};
}

/* Whatever lies beyond the margin is like it. */
__device__ __forceinline__ Place within_margin(const lk_stack &volume, Place at) {
    return {min(at.z, int(volume.planes)), min(at.y, int(volume.height)), min(at.x, int(volume.width))};
}

/* Notes the lowest key with which each tile around must wake. */
template <class Shape, class Op, class Value>
__device__ __forceinline__ void tell_neighbours(const Value *pixels, Place at, Value before,
                                                Value after, unsigned *keys) {
#pragma unroll
    for (int way = 0; way < WAYS; way++) {
        const Place step = Shape::step(way);
        const int steps = step.z * step.z + step.y * step.y + step.x * step.x;
        if ((step.z && !Shape::DEEP) || !steps || (steps > 1 && !Op::DIAGONALS))
            continue;
        const int to_tile = Shape::way_to(at + step);
        if (to_tile != NO_WAY && Op::is_felt(before, after, pixels[Shape::index(at + step)]))
            atomicMin(&keys[to_tile], Op::key(after));
    }
    if (Op::went_back(before, after))
        atomicMin(&keys[NO_WAY], Op::key(after));
}

/* An Op has the types Pixel, in `state`, and Value, in registers; `own(place)`, the constants of a
 * pixel; and `next(own, around)`, its next value from `around(dz, dy, dx)`. */
template <class Shape, class Op>
__device__ __forceinline__ void settle_tile(const Round<false> &round, Place tile,
                                            const lk_stack &state, const Op &op) {
    using Value = typename Op::Value;
    constexpr int STRIP = Shape::STRIP, LOADS = (Shape::SIZE + Shape::THREADS - 1) / Shape::THREADS;
    __shared__ Value pixels[2][Shape::SIZE];
    __shared__ unsigned keys[WAYS];

    decltype(op.own(tile)) own[STRIP];
    Value loaded[LOADS], first[STRIP], values[STRIP];
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        const Place at = Shape::place(min(i * Shape::THREADS + int(threadIdx.x), Shape::SIZE - 1));
        loaded[i] = pixel_at<typename Op::Pixel>(state, within_margin(state, Shape::in_image(tile, at)));
    }
#pragma unroll
    for (int i = 0; i < STRIP; i++)
        own[i] = op.own(within_margin(state, Shape::in_image(tile, Shape::own(i))));
#pragma unroll
    for (int i = 0; i < LOADS; i++)
        if (const int index = i * Shape::THREADS + threadIdx.x; index < Shape::SIZE)
            pixels[0][index] = pixels[1][index] = loaded[i];
    if (threadIdx.x < WAYS)
        keys[threadIdx.x] = ASLEEP;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < STRIP; i++)
        first[i] = values[i] = pixels[0][Shape::index(Shape::own(i))];

    for (int side = 0;; side ^= 1) {
        Value next[STRIP];
#pragma unroll
        for (int i = 0; i < STRIP; i++) {
            next[i] = op.next(own[i], [&](int z, int y, int x) {
                const int along = i + (Shape::DEEP ? z : y);
                const bool is_own = !x && !(Shape::DEEP && y) && along >= 0 && along < STRIP;
                return is_own ? values[along] : pixels[side][Shape::index(Shape::own(i) + Place{z, y, x})];
            });
        }
        bool changed = false;
#pragma unroll
        for (int i = 0; i < STRIP; i++) {
            changed |= next[i] != values[i];
            pixels[side ^ 1][Shape::index(Shape::own(i))] = values[i] = next[i];
        }
        if (!__syncthreads_or(changed))
            break;
    }

#pragma unroll
    for (int i = 0; i < STRIP; i++) {
        if (values[i] == first[i])
            continue;
        pixel_at<typename Op::Pixel>(state, Shape::in_image(tile, Shape::own(i))) = values[i];
        tell_neighbours<Shape, Op>(pixels[0], Shape::own(i), first[i], values[i], keys);
    }
    __syncthreads();
    if (threadIdx.x < WAYS && keys[threadIdx.x] != ASLEEP)
        round.wake(tile + Shape::step(threadIdx.x), keys[threadIdx.x]);
}

} // namespace

#endif
