/* What the weighted kernels share. */
#ifndef LK_OPS_STENCIL_WEIGHTED_CUH
#define LK_OPS_STENCIL_WEIGHTED_CUH

#include "ops/stencil/tile.cuh"
#include "ops/stencil/weighted_launch.h"

namespace {

/* The nth weight from `first`, which is even. Each fetch is dear, so f32 come in pairs. */
template <class Real>
__device__ __forceinline__ Real weight_at(const lk_gpu_weighting &work, unsigned first, int nth) {
    if constexpr (sizeof(Real) == 4) {
        const double pair = (work.weights.f64 + first / 2)[nth / 2];
        return __int_as_float(nth % 2 ? __double2hiint(pair) : __double2loint(pair));
    } else {
        return (work.weights.f64 + first)[nth];
    }
}

/* By its bits, which the GPU can test once for a whole warp. Gaps are never -0. */
__device__ __forceinline__ bool is_zero(float weight) {
    return !__float_as_int(weight);
}

__device__ __forceinline__ bool is_zero(double weight) {
    return !__double_as_longlong(weight);
}

/* Starts to load `rows` rows and `columns` columns, lead included, for the output at `at`. */
template <class Real, class Pixel>
__device__ __forceinline__ void start_real_tile(const Image &image, const lk_gpu_weighting &work,
                                                Real sign, Tile at, int rows, int columns,
                                                int pitch) {
    at.y -= work.extent.top;
    at.x -= work.lead + work.extent.left;
    start_tile<Pixel, 4>(image, work.border, sign * Real(work.constant),
                         {at, rows, (columns + 3) / 4, pitch},
                         std::is_same_v<Pixel, Real> && sign == 1, [=](Quad<Pixel> pixels) {
                             Quad<Real> reals;
#pragma unroll
                             for (int i = 0; i < 4; i++)
                                 reals.at[i] = sign * pixels.at[i];
                             return reals;
                         });
}

/* Calls `function` with a value of the output's type. */
template <class Real, class Pixel, class Function>
__device__ __forceinline__ void with_output_type(const Image &out, Function function) {
    if (std::is_same_v<Real, Pixel> || lk_is_float(out.type))
        function(Real{});
    else
        function(Pixel{});
}

/* Calls `function` with a real and a pixel: the pairs of lk_sums_directly(). */
template <class Function>
cudaError_t with_sum_types(lumik_type real, lumik_type type, Function function) {
    if (real == LUMIK_F64)
        return type == LUMIK_U16 ? function(double{}, uint16_t{}) : function(double{}, double{});
    return type == LUMIK_U8    ? function(float{}, uint8_t{})
           : type == LUMIK_U16 ? function(float{}, uint16_t{})
           : type == LUMIK_I16 ? function(float{}, int16_t{})
                               : function(float{}, float{});
}

} // namespace

#endif
