/* The kernels that prepare volumes and rounds. */
#include "ops/solver/volume_launch.h"

#include "ops/solver/rounds.cuh"

namespace {

__device__ bool is_set(const lk_stack &mask, Place at) {
    const int64_t size = lk_size_of(mask.type);
    return mask.type == LUMIK_F32   ? pixel_at<float>(mask, at) != 0
           : mask.type == LUMIK_F64 ? pixel_at<double>(mask, at) != 0
           : size == 1              ? pixel_at<uint8_t>(mask, at) != 0
           : size == 2              ? pixel_at<uint16_t>(mask, at) != 0
                                    : pixel_at<uint32_t>(mask, at) != 0;
}

template <class Bits>
struct Fill {
    lk_stack stack, mask;
    Bits value;
    bool where_set;

    __device__ void operator()(Place at) const {
        if (!mask.data || is_set(mask, at) == where_set)
            pixel_at<Bits>(stack, at) = value;
    }
};

template <class Real>
struct Find {
    lk_stack stack;
    Real lowest, highest;
    unsigned long long *index;

    __device__ void operator()(Place at) const {
        const Real value = pixel_at<Real>(stack, at);
        if (!(value >= lowest && value <= highest))
            atomicMin(index, index_of(stack, at));
    }
};

__global__ void __launch_bounds__(PASS_THREADS) wake_all(const __grid_constant__ lk_rounds plan) {
    const unsigned tile = blockIdx.x * PASS_THREADS + threadIdx.x;
    if (tile < LK_COUNT(plan.control->tallies)) {
        lk_tally tally = empty_tally();
        if (tile == 0)
            tally.awake = plan.tile_count, tally.next_turn = 0;
        plan.control->tallies[tile] = tally;
    }
    if (tile == 0)
        plan.control->arrivals = 0;
    if (tile >= plan.tile_count)
        return;
    plan.awake[tile] = tile;
    plan.keys[tile] =
        plan.kind == LK_SETTLE_DIAGONAL ? turn_of_tile(plan, place_of_tile(plan, tile), 0) : 0;
    plan.keys[size_t{plan.tile_count} + tile] = LK_NONE;
}

} // namespace

cudaError_t lk_launch_fill(const lk_gpu *gpu, const lk_stack *stack, lk_pixel pixel,
                           const lk_stack *mask, bool where_set) {
    return with_bits(stack->type, [&](auto bits) {
        using Bits = decltype(bits);
        return launch_pass(
            gpu, *stack,
            Fill<Bits>{*stack, mask ? *mask : lk_stack{}, Bits(pixel.bits), where_set});
    });
}

cudaError_t lk_launch_finding(const lk_gpu *gpu, const lk_stack *stack, double lowest,
                              double highest, unsigned long long *index) {
    return stack->type == LUMIK_F32
               ? launch_pass(gpu, *stack, Find<float>{*stack, float(lowest), float(highest), index})
               : launch_pass(gpu, *stack, Find<double>{*stack, lowest, highest, index});
}

cudaError_t lk_launch_waking(const lk_gpu *gpu, const lk_rounds *rounds) {
    return launch_blocks(wake_all, gpu, lk_divide_up(rounds->tile_count, PASS_THREADS),
                         PASS_THREADS, 0, *rounds);
}
