/* Plain loops, which the compiler vectorises. */
#include "ops/filter/summed_area.h"

#if LK_BITS == 32
typedef float real;
#else
typedef double real;
#endif
typedef LK_PASTE(LK_PASTE(uint, LK_BITS), _t) entry;
typedef LK_PASTE(LK_PASTE(int, LK_BITS), _t) whole;

static void integrate(char *row, const char *above, char *pixels, int64_t count) {
    entry *restrict to = (entry *)row, *along = (entry *)pixels, sum = 0;
    for (int64_t x = 0; x < count; x++)
        to[x] = (entry)(whole)((const real *)pixels)[x];
#pragma GCC unroll 8
    for (int64_t x = 0; x < count; x++)
        along[x] = sum += to[x];
    for (int64_t x = 0; x < count; x++)
        to[x] = along[x] + ((const entry *)above)[x];
}

/* Not inlined, or GCC would jam two rectangles into one scalar loop. */
static __attribute__((noinline)) void add_rectangle(entry *restrict sums, const entry *top,
                                                    const entry *bottom, int64_t width,
                                                    int64_t count) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++)
        sums[i] += bottom[i + width] - bottom[i] - top[i + width] + top[i];
}

static void average(double *restrict means, char *const *rows, int64_t x, int64_t count,
                    const lk_summed_footprint *footprint) {
    _Alignas(LK_LINE) entry sums[LK_CHUNK] = {0};
    for (int i = 0; i < footprint->count; i++) {
        const lk_corners at = footprint->rectangles[i];
        add_rectangle(sums, (entry *)rows[at.top] + x + at.left,
                      (entry *)rows[at.bottom] + x + at.left, at.right - at.left, count);
    }
    const double area = footprint->area;
    if (LK_BITS == 32 && footprint->is_rounded) {
        /* The quarter outweighs the reciprocal's error, and carries no sum across a half. */
        for (int64_t i = 0; i < count; i++)
            means[i] = ((double)(whole)sums[i] + 0.25) * (1 / area);
    } else {
        for (int64_t i = 0; i < count; i++)
            means[i] = (double)(whole)sums[i] / area;
    }
}

const lk_summed_area_kernels LK_TABLE(LK_PASTE(lk_summed_area_, LK_BITS)) = {integrate, average};
