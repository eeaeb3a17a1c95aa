/* A pixel's time from its neighbours', by Godunov's upwind scheme. It serves the CPU's vectors and
 * the GPU's threads, as `reals`, with the same operations, so they agree to the bit.
 *
 * The result depends only on neighbours that are strictly earlier than it, even after rounding. So
 * the equations have exactly one solution in floating point, and any order of updates ends there,
 * as long as an update replaces the old time rather than keeping the lesser. */
#ifndef LK_OPS_EIKONAL_ARRIVAL_H
#define LK_OPS_EIKONAL_ARRIVAL_H

#include "ops/solver/schedule.h"

#ifndef LANES /* not after reals_tmpl.h */
#ifndef __CUDACC__
typedef double reals;
#endif

LK_GENERIC(reals) reals choose(bool condition, reals a, reals b) {
    return condition ? a : b;
}

/* fmin is one instruction on a GPU, but a call on x86. */
#ifdef __CUDACC__
#define LK_EITHER(on_gpu, on_cpu) on_gpu
#else
#define LK_EITHER(on_gpu, on_cpu) on_cpu
#endif

LK_GENERIC(reals) reals lesser(reals a, reals b) {
    return LK_EITHER(fmin(a, b), a < b ? a : b);
}

LK_GENERIC(reals) reals greater(reals a, reals b) {
    return LK_EITHER(fmax(a, b), a > b ? a : b);
}

LK_GENERIC(reals) reals root(reals square) {
    return sqrt(square);
}

#ifdef __CUDACC__
/* CUDA's own correctly rounded root, less a branch for tiny numbers, which never occur here. */
static __device__ __forceinline__ float root(float square) {
    float inverse;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(fmaxf(square, 1e-30f)));
    const float guess = square * inverse;
    return fmaf(fmaf(-guess, guess, square), 0.5f * inverse, guess);
}
#endif
#endif

/* Swaps two axes if the second has the earlier neighbour. */
LK_GENERIC(reals) void lk_order_axes(reals *time, reals *length, bool even) {
    const reals first = time[0], second = time[1], first_length = length[0];
    time[0] = lesser(first, second);
    time[1] = greater(first, second);
    if (!even) {
        length[0] = choose(second < first, length[1], first_length);
        length[1] = choose(second < first, first_length, length[1]);
    }
}

/* `time` has the earlier neighbour along each of 2 or 3 axes, and `length` the step to it, in a
 * unit that takes `crossing` to cover; `rate` is the inverse. Both arrays are overwritten. A time
 * that is greater by the factor `later` stays so when it is rounded. */
LK_GENERIC(reals)
reals lk_arrival(reals *time, reals *length, reals crossing, reals rate, reals later, int axes,
                 bool even) {
    lk_order_axes(time, length, even);
    if (axes == 3) {
        lk_order_axes(time + 1, length + 1, even);
        lk_order_axes(time, length, even);
    }
    const reals first = time[0], p = length[0] * length[0], q = length[1] * length[1];
    const reals along_one = greater(first + length[0] * crossing, first * later);

    /* r and s are how far the front travels between the neighbours' times. */
    const reals r = lesser((time[1] - first) * rate, length[0]);
    const reals in_plane = (p * r + length[0] * length[1] * root(p + q - r * r)) / (p + q);
    const reals along_two = choose(
        along_one > time[1], greater(first + in_plane * crossing, time[1] * later), along_one);
    if (axes == 2)
        return along_two;

    const reals s = lesser((time[2] - first) * rate, length[0]), t = length[2] * length[2];
    const reals weights = q * t + p * t + p * q;
    const reals spread = weights - t * (r * r) - q * (s * s) - p * ((s - r) * (s - r));
    const reals in_space =
        (p * t * r + p * q * s + root(p * q * t * greater(spread, 0 * q))) * (1 / weights);
    return choose(along_two > time[2], greater(first + in_space * crossing, time[2] * later),
                  along_two);
}

#endif
