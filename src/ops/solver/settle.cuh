/* Settles a tile in shared memory. Tiles that touch may do so at once: one that reads a pixel too
 * early is woken again by its change. */
#ifndef LK_OPS_SOLVER_SETTLE_CUH
#define LK_OPS_SOLVER_SETTLE_CUH

#include <type_traits>

#include "ops/solver/rounds.cuh"

namespace {

/* A thread has a strip of pixels along the slowest axis. */
template <bool IS_DEEP>
struct TileShape {
    static constexpr bool DEEP = IS_DEEP;
    static constexpr int WIDTH = DEEP ? 8 : 32, HEIGHT = WIDTH, DEPTH = DEEP ? WIDTH : 1;
    static constexpr int STRIP = 4, THREADS = DEPTH * HEIGHT * WIDTH / STRIP;
    /* With a margin of one pixel. */
    static constexpr int ROW = WIDTH + 2, PLANE = ROW * (HEIGHT + 2),
                         SIZE = PLANE * (DEPTH + 2 * DEEP);

    static __device__ Place own(int i) {
        const int x = threadIdx.x % WIDTH, row = threadIdx.x / WIDTH;
        return DEEP ? Place{row / HEIGHT * STRIP + i, row % HEIGHT, x}
                    : Place{0, row * STRIP + i, x};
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

    static __device__ bool is_at_edge(Place at) {
        const auto is_end = [](int index) { return index == 0 || index == WIDTH - 1; };
        return is_end(at.x) || is_end(at.y) || (DEEP && is_end(at.z));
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

/* The ways from a pixel or a tile, to itself too. */
__device__ __forceinline__ Place step_for(int way) {
    return {way / 9 - 1, way / 3 % 3 - 1, way % 3 - 1};
}

/* A block that works alone goes straight on to a tile that it alone wakes, this many times. */
constexpr int MOST_HOPS = 64;

/* All the threads of a block call `visit(tile, keys)`, which lowers the key of each way to a tile
 * that must wake, and has a barrier before. Visits differ in length, so a block that is done takes
 * the next. */
template <class Visit>
__device__ __forceinline__ void settle_in_rounds(const lk_rounds &plan, Visit visit) {
    __shared__ unsigned ticket, keys[WAYS];
    run_rounds<false>(plan, [&](const Round &round) {
        for (unsigned i = blockIdx.x; i < round.count; i = ticket) {
            const unsigned index = round.tiles[i], lane = threadIdx.x % WARP;
            if (threadIdx.x == 0)
                round.take(index);
            Place tile = place_of_tile(plan, index);
            for (int hops = round.count == 1 && !round.sweeps ? MOST_HOPS : 0;; hops--) {
                if (threadIdx.x < WAYS)
                    keys[threadIdx.x] = ASLEEP;
                visit(tile, keys);
                __syncthreads();
                const Place next = tile + step_for(lane);
                const unsigned key = lane < WAYS && round.has(next) ? keys[lane] : ASLEEP;
                const unsigned ways = __ballot_sync(ALL_LANES, key != ASLEEP);
                if (!hops || __popc(ways) != 1) {
                    if (threadIdx.x < WARP && key != ASLEEP)
                        round.wake(next, key);
                    break;
                }
                tile = tile + step_for(__ffs(ways) - 1);
                __syncthreads();
            }
            if (round.count <= gridDim.x)
                return;
            if (threadIdx.x == blockDim.x - 1)
                ticket = gridDim.x + atomicAdd(&round.now->taken, 1);
            __syncthreads();
        }
    });
}

/* Whatever lies beyond the margin is like it. */
__device__ __forceinline__ Place within_margin(const lk_stack &volume, Place at) {
    return {min(at.z, int(volume.planes)), min(at.y, int(volume.height)),
            min(at.x, int(volume.width))};
}

/* Notes the lowest key with which each tile around must wake. */
template <class Shape, class Op, class Value>
__device__ __forceinline__ void tell_neighbours(const Value *pixels, Place at, Value before,
                                                unsigned *keys) {
    const Value after = pixels[Shape::index(at)];
#pragma unroll
    for (int way = 0; way < WAYS; way++) {
        const Place step = step_for(way);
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

/* One thread carries a value along a corridor, far quicker than a pixel an iteration. What it
 * leaves is only a guess, which it gives up on in the open. */
template <class Shape, class Op, class Value>
__device__ __forceinline__ void walk(const Op &op, Value *pixels, const Value *tolls, Place from) {
    constexpr int FACES = Shape::DEEP ? 6 : 4;
    int index = Shape::index(from), steps_left = 2 * Shape::WIDTH;
    Value value = pixels[index];
#pragma unroll 1
    for (int face = 0, misses = 0; misses < FACES; face = (face + 1) % FACES, misses++) {
        const int axis = LK_X - face / 2, sign = face % 2 ? -1 : 1;
        const int stride = sign * (axis == LK_X ? 1 : axis == LK_Y ? Shape::ROW : Shape::PLANE);
        const int at = Shape::place(index)[axis];
        /* It reads ahead, as far as the margin, so that a step waits for no load. */
        Value toll = tolls[index + stride], there = pixels[index + stride];
#pragma unroll 2
        for (int room = min(sign < 0 ? at : Shape::WIDTH - 1 - at, steps_left); room; room--) {
            const Value next_toll = tolls[index + 2 * stride], next = pixels[index + 2 * stride];
            if (!op.carries(value, toll, axis, there))
                break;
            pixels[index += stride] = value;
            toll = next_toll, there = next;
            misses = 0, steps_left--;
        }
    }
}

/* An Op has the types Pixel, in `state`, and Value, in registers; `own(place)`, the constants of a
 * pixel; and `next(own, around)`, its next value from `around(dz, dy, dx)`. For walk(), `toll(own)`
 * is what a pixel does to a value that `carries()` takes into it, if that improves on the one
 * there. */
template <class Shape, class Op>
__device__ __forceinline__ void settle_tile(Place tile, const lk_stack &state, const Op &op,
                                            unsigned *keys) {
    using Value = typename Op::Value;
    constexpr int STRIP = Shape::STRIP, LOADS = (Shape::SIZE + Shape::THREADS - 1) / Shape::THREADS;
    __shared__ Value pixels[2][Shape::SIZE];
    using Flags = std::conditional_t<Shape::THREADS == 4 * WARP, uint32_t, uint64_t>;
    static_assert(sizeof(Flags) * WARP == Shape::THREADS, "a byte for each warp");
    __shared__ Flags flags[2];

    static_assert(STRIP == 4);
    decltype(op.own(tile)) own[STRIP];
    Value loaded[LOADS], first[STRIP], values[STRIP];
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        const Place at = Shape::place(min(i * Shape::THREADS + int(threadIdx.x), Shape::SIZE - 1));
        loaded[i] =
            pixel_at<typename Op::Pixel>(state, within_margin(state, Shape::in_image(tile, at)));
    }
#pragma unroll
    for (int i = 0; i < STRIP; i++)
        own[i] = op.own(within_margin(state, Shape::in_image(tile, Shape::own(i))));
#pragma unroll
    for (int i = 0; i < LOADS; i++)
        if (const int index = i * Shape::THREADS + threadIdx.x; index < Shape::SIZE)
            pixels[0][index] = pixels[1][index] = loaded[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < STRIP; i++)
        first[i] = values[i] = pixels[0][Shape::index(Shape::own(i))];

    int changed; /* the last of the strip that did, or -1 */
    const auto update = [&](int side) {
        Value next[STRIP];
#pragma unroll
        for (int i = 0; i < STRIP; i++) {
            next[i] = op.next(own[i], [&](int z, int y, int x) {
                const int along = i + (Shape::DEEP ? z : y);
                const bool is_own = !x && !(Shape::DEEP && y) && along >= 0 && along < STRIP;
                return is_own ? values[along]
                              : pixels[side][Shape::index(Shape::own(i) + Place{z, y, x})];
            });
        }
#pragma unroll
        for (int i = 0; i < STRIP; i++) {
            changed = next[i] != values[i] ? i : changed;
            pixels[side ^ 1][Shape::index(Shape::own(i))] = values[i] = next[i];
        }
    };
    const auto walk_on = [&](int side) {
#pragma unroll
        for (int i = 0; i < STRIP; i++)
            pixels[side ^ 1][Shape::index(Shape::own(i))] = op.toll(own[i]);
        __syncthreads();
        if (changed >= 0)
            walk<Shape>(op, pixels[side], pixels[side ^ 1], Shape::own(changed));
        __syncthreads();
#pragma unroll
        for (int i = 0; i < STRIP; i++)
            values[i] = pixels[side][Shape::index(Shape::own(i))];
    };
    /* A warp rests unless it or one beside it has just changed a pixel. Its flag is 1 for one
     * thread's change, and 3 for more. */
    const int warp = threadIdx.x / WARP;
    const Flags beside =
        Shape::DEEP ? ~Flags{0} : Flags{0xffffff} << 8 * max(warp - 1, 0) >> 8 * !warp;
    Flags busy = ~Flags{0};
    const auto iterate = [&](int side) {
        changed = -1;
        if (busy & beside)
            update(side);
        const unsigned lanes = __ballot_sync(ALL_LANES, changed >= 0);
        if (threadIdx.x % WARP == 0)
            reinterpret_cast<uint8_t *>(&flags[side])[warp] = lanes & (lanes - 1) ? 3 : lanes != 0;
        __syncthreads();
        return (busy = flags[side]) != 0;
    };
    while (iterate(0)) {
        const bool was_lone = !(busy & (busy - 1));
        if (!iterate(1))
            break;
        if (was_lone && !(busy & (busy - 1))) {
            walk_on(0);
            busy = ~Flags{0};
        }
    }

    unsigned at_edge = 0;
#pragma unroll
    for (int i = 0; i < STRIP; i++) {
        if (values[i] == first[i])
            continue;
        pixel_at<typename Op::Pixel>(state, Shape::in_image(tile, Shape::own(i))) = values[i];
        at_edge |= unsigned(Shape::is_at_edge(Shape::own(i))) << i;
    }
    for (; at_edge; at_edge &= at_edge - 1) {
        const int i = __ffs(at_edge) - 1;
        const Value before = i == 0 ? first[0] : i == 1 ? first[1] : i == 2 ? first[2] : first[3];
        tell_neighbours<Shape, Op>(pixels[0], Shape::own(i), before, keys);
    }
}

} // namespace

#endif
