/* A warp's sum of outer products: a square of 32 pixels gains, for each of 32 points, its column of
 * weights times its row of weights. That is a product of matrices, which tensor cores do. */
#ifndef LK_OPS_RENDER_OUTER_CUH
#define LK_OPS_RENDER_OUTER_CUH

#include "cuda/launch.cuh"

namespace {

constexpr int TILE = 32;

/* Tensor cores multiply halves, so a weight is the sum of two, which hold 22 bits of it. It must be
 * below 2^16, and is known to 2^-25. */
__device__ unsigned as_two_halves(float weight) {
    const float high = __uint_as_float(__float_as_uint(weight) & 0xffffe000);
    unsigned halves;
#if __CUDA_ARCH__ >= 800
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(halves) : "f"(high), "f"(weight - high));
#else
    asm("{.reg .f16 high, low; cvt.rn.f16.f32 high, %1; cvt.rn.f16.f32 low, %2;"
        " mov.b32 %0, {low, high};}"
        : "=r"(halves)
        : "f"(high), "f"(weight - high));
#endif
    return halves;
}

/* The weights of 32 points along one axis. A point's bank is its lane, flipped by 16 on odd pixels:
 * no access conflicts, so long as the lanes of a store agree in parity. */
struct alignas(16) Weights {
    unsigned halves[TILE][WARP];

    __device__ unsigned &at(int pixel, int point) {
        return halves[pixel][point ^ (pixel & 1) * 16];
    }
};

/* A lane's pixels are those that mma.m16n8 gives it. */
struct Sums {
    static constexpr int ROWS = 4, COLUMNS = 8;
    float at[ROWS][COLUMNS] = {};

    static __device__ int row(int i) {
        return i * 8 + threadIdx.x % WARP / 4;
    }
    static __device__ int column(int j) {
        return j / 2 * 8 + threadIdx.x % 4 * 2 + j % 2;
    }
};

__device__ void multiply_add(float *upper, float *lower, const unsigned (&a)[4],
                             const unsigned (&b)[2]) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#else
    for (int k = 0; k < 2; k++)
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
            "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
            : "r"(a[2 * k]), "r"(a[2 * k + 1]), "r"(b[k]));
#endif
}

/* The high or the low halves of two weights. */
__device__ unsigned halves_of(const unsigned *weights, bool high) {
    return __byte_perm(weights[0], weights[1], high ? 0x7632 : 0x5410);
}

/* Tensor cores round down: a pixel loses about 1e-8 of its sum for each point that reaches it. */
__device__ void add_outer_products(Sums &sums, Weights &down, Weights &across) {
    using Four = Pack<unsigned, 4>;
#pragma unroll
    for (int first = 0; first < WARP; first += 16) {
        const int point = first + threadIdx.x % 4 * 4;
        Four y[4], x[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            y[i] = reinterpret_cast<Four &>(down.at(Sums::row(i), point));
            x[i] = reinterpret_cast<Four &>(across.at(Sums::row(i), point));
        }
        /* The fourth product, of the low halves, is too small to count. */
#pragma unroll
        for (int product = 0; product < 3; product++) {
            const bool high_y = product != 0, high_x = product != 2;
#pragma unroll
            for (int i = 0; i < 4; i += 2) {
                const unsigned a[] = {halves_of(y[i].at, high_y), halves_of(y[i + 1].at, high_y),
                                      halves_of(y[i].at + 2, high_y),
                                      halves_of(y[i + 1].at + 2, high_y)};
#pragma unroll
                for (int j = 0; j < 4; j++)
                    multiply_add(&sums.at[i][2 * j], &sums.at[i + 1][2 * j], a,
                                 {halves_of(x[j].at, high_x), halves_of(x[j].at + 2, high_x)});
            }
        }
    }
}

} // namespace

#endif
