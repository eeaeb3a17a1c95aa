/* What the weighted kernels share. */
#ifndef LK_OPS_STENCIL_WEIGHTED_CUH
#define LK_OPS_STENCIL_WEIGHTED_CUH

#include "ops/stencil/tile.cuh"
#include "ops/stencil/weighted_launch.h"

namespace {

/* Starts to load `rows` rows and `columns` columns, lead included, for the output at `at`. */
template <class Real, class Pixel>
__device__ __forceinline__ void start_real_tile(const lk_gpu_weighting &work, Real sign, Tile at,
                                                int rows, int columns, int pitch) {
    at.y -= work.extent.top;
    at.x -= work.lead + work.extent.left;
    start_tile<Pixel, 4>(work.image, work.border, sign * Real(work.constant),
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
__device__ __forceinline__ void with_output_type(const lk_gpu_weighting &work, Function function) {
    if (std::is_same_v<Real, Pixel> || work.out.type == work.real)
        function(Real{});
    else
        function(Pixel{});
}

/* Calls `function` with a real and a pixel: the pairs of lk_sums_directly(). */
template <class Function>
cudaError_t with_sum_types(const lk_gpu_weighting &work, Function function) {
    const lumik_type type = work.image.type;
    if (work.real == LUMIK_F64)
        return type == LUMIK_U16 ? function(double{}, uint16_t{}) : function(double{}, double{});
    return type == LUMIK_U8    ? function(float{}, uint8_t{})
           : type == LUMIK_U16 ? function(float{}, uint16_t{})
           : type == LUMIK_I16 ? function(float{}, int16_t{})
                               : function(float{}, float{});
}

} // namespace

#endif
