/* The keys of key.h on the GPU, by the pixel's bits. */
#ifndef LK_OPS_MORPHOLOGY_KEY_CUH
#define LK_OPS_MORPHOLOGY_KEY_CUH

#include <type_traits>

#include "cuda/launch.cuh"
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

/* Keys of 8 and 16 bits go two to a word. */
template <class Bits>
struct Words {
    static constexpr bool PAIRED = sizeof(Bits) <= 2;
    using Key = std::conditional_t<PAIRED, uint16_t, Bits>;
    using Word = std::conditional_t<PAIRED, uint32_t, Bits>;
    static constexpr int KEYS = PAIRED ? 2 : 1;   /* in a word */
    static constexpr int CELL = 16 / sizeof(Key); /* keys */
    using Cell = Pack<Key, CELL>;
    using Pixels = Pack<Bits, CELL>;

    static __device__ Word maximum(Word a, Word b) {
        return PAIRED ? __vmaxu2(a, b) : a > b ? a : b;
    }

    static __device__ Word minimum(Word a, Word b) {
        return PAIRED ? __vminu2(a, b) : a < b ? a : b;
    }

    /* The word that starts one key into `low`. */
    static __device__ Word straddle(Word low, Word high) {
        return __byte_perm(low, high, 0x5432);
    }

    static __device__ Cell cell_of(const Keys<Bits> &keys, const Pixels &pixels) {
        Cell cell;
        if constexpr (PAIRED) {
            uint32_t from[sizeof(Pixels) / 4], to[4];
            memcpy(from, &pixels, sizeof(pixels));
#pragma unroll
            for (int i = 0; i < 4; i++)
                to[i] = (sizeof(Bits) == 2 ? from[i]
                                           : __byte_perm(from[i / 2], 0, i % 2 ? 0x4342 : 0x4140)) ^
                        keys.flip * 0x10001u;
            memcpy(&cell, to, sizeof(cell));
        } else {
#pragma unroll
            for (int i = 0; i < CELL; i++)
                cell.at[i] = keys.of(pixels.at[i]);
        }
        return cell;
    }

    static __device__ Pixels pixels_of(const Keys<Bits> &keys, const Cell &cell) {
        Pixels pixels;
        if constexpr (PAIRED) {
            uint32_t words[4];
            memcpy(words, &cell, sizeof(cell));
#pragma unroll
            for (int i = 0; i < int(sizeof(Pixels) / 4); i++)
                words[i] = sizeof(Bits) == 2 ? words[i] ^ keys.flip * 0x10001u
                                             : __byte_perm(words[2 * i], words[2 * i + 1], 0x6420) ^
                                                   keys.flip * 0x1010101u;
            memcpy(&pixels, words, sizeof(pixels));
        } else {
#pragma unroll
            for (int i = 0; i < CELL; i++)
                pixels.at[i] = keys.pixel(cell.at[i]);
        }
        return pixels;
    }
};

} // namespace

#endif
