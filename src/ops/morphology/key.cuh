/* The keys of key.h on the GPU, by the pixel's bits. */
#ifndef LK_OPS_MORPHOLOGY_KEY_CUH
#define LK_OPS_MORPHOLOGY_KEY_CUH

#include "ops/morphology/flat_launch.h"
#include "ops/morphology/key.h"

namespace {

template <class Bits>
struct Keys {
    Bits flip;
    bool is_float;

    __device__ Keys(const lk_gpu_flat &work, lumik_type type)
        : flip(work.flip), is_float(sizeof(Bits) >= 4 && lk_is_float(type)) {}

    __device__ Bits of(Bits pixel) const {
        if (!is_float)
            return pixel ^ flip;
        return sizeof(Bits) == 8 ? lk_float_key_64(pixel, flip) : lk_float_key_32(pixel, flip);
    }

    __device__ Bits pixel(Bits key) const {
        key ^= flip;
        return !is_float ? key : sizeof(Bits) == 8 ? lk_order_64(key) : lk_order_32(key);
    }
};

} // namespace

#endif
