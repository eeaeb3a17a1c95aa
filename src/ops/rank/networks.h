/* Sorting networks on words of keys, for a CPU's vectors and a GPU's threads alike.
 *
 * Counts must be constants: the loops then unroll, the arrays stay in registers, and the compiler
 * drops whatever does not reach a result. nvcc only does so if no loop's length depends on the loop
 * around it. The includer gives these functions, for its own `word` and `source`:
 *
 *   word lesser(word, word), greater(word, word)
 *   word fetch(const source *, int z, int y, int x)   the keys at a tap
 *   void emit(const source *, int row, word)          takes a result */
#ifndef LK_OPS_RANK_NETWORKS_H
#define LK_OPS_RANK_NETWORKS_H

#include "ops/rank/steps.h"

#ifdef __CUDACC__
#define LK_WHOLLY _Pragma("unroll")
#define LK_ROLLED
#define LK_OF_SOURCE                                                                               \
    template <class source, class word = typename source::Word>                                    \
    static __device__ __forceinline__
#else
#define LK_WHOLLY _Pragma("GCC unroll 64")
#define LK_ROLLED _Pragma("GCC unroll 1")
#define LK_OF_SOURCE LK_ALWAYS_INLINE
#endif

/* No network merges longer lists. */
#define LK_LONGEST_LOG 5

LK_GENERIC(word) void exchange(word *keys, int low, int high) {
    const word a = keys[low], b = keys[high];
    keys[low] = lesser(a, b);
    keys[high] = greater(a, b);
}

/* Batcher's odd-even merge of two sorted lists that follow one another. They are taken to meet in
 * the middle of twice a power of two, between keys too low and too high to move. */
LK_GENERIC(word) void merge_held(word *keys, int a, int b) {
    const int longer = a > b ? a : b, half = longer > 16  ? 32
                                             : longer > 8 ? 16
                                             : longer > 4 ? 8
                                             : longer > 2 ? 4
                                                          : longer;
    LK_WHOLLY
    for (int stage = LK_LONGEST_LOG; stage >= 0; stage--) {
        const int gap = 1 << stage;
        LK_WHOLLY
        for (int i = 0; i < 2 << LK_LONGEST_LOG; i++)
            if (i + gap < a + b && (gap == half || (gap < half && (i + half - a) & gap)))
                exchange(keys, i, i + gap);
    }
}

/* Of at most LK_HELD_KEYS, by Batcher's merge exchange. */
LK_GENERIC(word) void sort_held(word *keys, int count) {
    LK_WHOLLY
    for (int pass = 3; pass >= 0; pass--) {
        const int bit = 1 << pass;
        LK_WHOLLY
        for (int stage = 4; stage > pass; stage--) {
            const int gap = stage == 4 ? bit : (1 << stage) - bit;
            LK_WHOLLY
            for (int i = 0; i < count; i++)
                if (i + gap < count && (stage == 4) == !(i & bit) &&
                    (stage == 4 || 1 << stage < count))
                    exchange(keys, i, i + gap);
        }
    }
}

#endif
