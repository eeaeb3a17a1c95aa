#include "ops/reconstruct/launch.h"

#include <type_traits>

#include "ops/reconstruct/keys.h"
#include "ops/solver/settle.cuh"

namespace {

template <class Bits>
struct MakeKeys {
    lk_reconstruction plan;
    Bits flip, whole_h;
    unsigned long long *first_beyond;

    __device__ void operator()(Place at) const {
        const bool is_float = lk_is_float(plan.mask.type);
        Bits &marker = pixel_at<Bits>(plan.marker, at), &mask = pixel_at<Bits>(plan.mask, at);
        const Bits pixel = mask, limit = lk_key_of(pixel, flip, is_float);
        Bits start;
        if (plan.source == LK_MARKER_GIVEN)
            start = lk_key_of(marker, flip, is_float);
        else if (plan.source == LK_MARKER_FROM_H)
            start = lk_key_below(pixel, flip, is_float, plan.erodes ? plan.h : -plan.h, whole_h);
        else
            start = at.x == 0 || at.x == plan.mask.width - 1 || lk_row_is_on_edge(&plan, at.z, at.y)
                        ? limit
                        : 0;
        if (start > limit)
            atomicMin(first_beyond, index_of(plan.mask, at));
        if (flip)
            mask = limit;
        if (flip || plan.source != LK_MARKER_GIVEN)
            marker = start;
    }
};

template <class Bits>
struct MakePixels {
    lk_stack marker;
    Bits flip;

    __device__ void operator()(Place at) const {
        Bits &pixel = pixel_at<Bits>(marker, at);
        pixel = lk_pixel_of_key(pixel, flip, lk_is_float(marker.type));
    }
};

template <class Bits, bool DEEP, bool ALL_AROUND>
struct Growth {
    using Pixel = Bits;
    using Value = std::conditional_t<sizeof(Bits) == 8, uint64_t, unsigned>;
    static constexpr bool DIAGONALS = ALL_AROUND, IS_ORDERED = false;
    const lk_stack &mask;

    __device__ Value own(Place at) const {
        return pixel_at<Bits>(mask, at);
    }

    /* Rows and planes first, so that the pixels of a strip share them. */
    template <class Around>
    __device__ Value next(Value limit, Around around) const {
        const auto in_row = [&](int z, int y) {
            return max(max(around(z, y, -1), around(z, y, 1)), around(z, y, 0));
        };
        const auto in_plane = [&](int z) {
            return max(in_row(z, 0), DIAGONALS ? max(in_row(z, -1), in_row(z, 1))
                                               : max(around(z, -1, 0), around(z, 1, 0)));
        };
        Value top = in_plane(0);
        if (DEEP)
            top = max(top, DIAGONALS ? max(in_plane(-1), in_plane(1))
                                     : max(around(-1, 0, 0), around(1, 0, 0)));
        return min(top, limit);
    }

    static __device__ Value toll(Value limit) {
        return limit;
    }

    static __device__ bool carries(Value &value, Value limit, int, Value there) {
        if (min(value, limit) <= there)
            return false;
        value = min(value, limit);
        return true;
    }

    static __device__ bool is_felt(Value, Value after, Value neighbour) {
        return after > neighbour;
    }

    static __device__ bool went_back(Value, Value) {
        return false;
    }

    static __device__ unsigned key(Value) {
        return 0;
    }
};

template <class Bits, bool DEEP, bool DIAGONALS>
__global__ void __launch_bounds__(TileShape<DEEP>::THREADS, sizeof(Bits) == 8 ? 2 : 4)
    grow(const __grid_constant__ lk_rounds rounds, const __grid_constant__ lk_reconstruction plan) {
    settle_in_rounds(rounds, [&](Place tile, Keys keys) {
        settle_tile<TileShape<DEEP>>(tile, plan.marker, Growth<Bits, DEEP, DIAGONALS>{plan.mask},
                                     keys);
    });
}

template <class Bits, bool DEEP>
lk_round_kernel kernel_for(bool diagonals) {
    return TileShape<DEEP>::kernel(reinterpret_cast<const void *>(
        diagonals ? grow<Bits, DEEP, true> : grow<Bits, DEEP, false>));
}

} // namespace

cudaError_t lk_launch_keys(const lk_gpu *gpu, const lk_reconstruction *plan,
                           unsigned long long *first_beyond) {
    return with_bits(plan->mask.type, [&](auto bits) {
        using Bits = decltype(bits);
        return launch_pass(gpu, plan->mask,
                           MakeKeys<Bits>{*plan, Bits(lk_key_flip(plan->mask.type, plan->erodes)),
                                          Bits(lk_whole_h(plan)), first_beyond});
    });
}

cudaError_t lk_launch_pixels_of_keys(const lk_gpu *gpu, const lk_reconstruction *plan) {
    return with_bits(plan->mask.type, [&](auto bits) {
        using Bits = decltype(bits);
        return launch_pass(
            gpu, plan->mask,
            MakePixels<Bits>{plan->marker, Bits(lk_key_flip(plan->mask.type, plan->erodes))});
    });
}

lk_round_kernel lk_reconstruction_kernel(const lk_reconstruction *plan) {
    return with_bits(plan->mask.type, [&](auto bits) {
        return plan->mask.planes > 1 ? kernel_for<decltype(bits), true>(plan->diagonals)
                                     : kernel_for<decltype(bits), false>(plan->diagonals);
    });
}
