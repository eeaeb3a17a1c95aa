/* What the GPU's kernels give networks.h, and how they skip NaN. */
#ifndef LK_OPS_RANK_WORDS_CUH
#define LK_OPS_RANK_WORDS_CUH

#include "ops/morphology/key.cuh"
#include "ops/rank/launch.h"
#include "ops/stencil/tile.cuh"

namespace {

/* A type of its own, as a word of two keys compares unlike one of a single key. */
template <class Bits>
struct KeyWord {
    typename Words<Bits>::Word bits;

    friend __device__ __forceinline__ KeyWord lesser(KeyWord a, KeyWord b) {
        return {Words<Bits>::minimum(a.bits, b.bits)};
    }

    friend __device__ __forceinline__ KeyWord greater(KeyWord a, KeyWord b) {
        return {Words<Bits>::maximum(a.bits, b.bits)};
    }
};

/* Networks rank NaN as the lowest key, 0. If one of `key(0)` to `key(area - 1)` is that, and not
 * all, this calls `put` with the right result, which it finds bit by bit. */
template <class Bits, class Key, class Put>
__device__ __forceinline__ void skip_nans(int area, double percent, Key key, Put put) {
    const auto count_below = [&](Bits limit) {
        int count = 0;
#pragma unroll 1
        for (int i = 0; i < area; i++)
            count += key(i) < limit;
        return count;
    };
    const int nans = count_below(1);
    if (nans == 0 || nans == area)
        return;
    const int rank = nans + lk_rank_among(area - nans, percent);
    Bits result = 0;
#pragma unroll 1
    for (Bits bit = Bits(1) << (8 * sizeof(Bits) - 1); bit; bit >>= 1)
        result |= count_below(result | bit) <= rank ? bit : 0;
    put(result);
}

} // namespace

#endif
