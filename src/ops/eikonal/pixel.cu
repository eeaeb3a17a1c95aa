/* The kernels for pixel.h. */
#include "ops/eikonal/launch.h"

#include "ops/eikonal/pixel.h"
#include "ops/solver/settle.cuh"

namespace {

/* Times are never negative, so they order like integers. */
__device__ bool lower_start(const lk_stack &out, Place at, double time) {
    if (out.type == LUMIK_F32)
        return atomicMin(&pixel_at<int>(out, at), __float_as_int(time)) > __float_as_int(time);
    const long long bits = __double_as_longlong(time);
    return atomicMin(&pixel_at<long long>(out, at), bits) > bits;
}

/* A warp a source. The first launch finds the earliest times, and the second whose they are. */
__global__ void __launch_bounds__(WARP) seed(const __grid_constant__ lk_front front, bool names) {
    const lk_source source = front.sources[blockIdx.x];
    const lk_span planes = lk_started_by(&front, &source, LK_Z), rows = lk_started_by(&front, &source, LK_Y),
                  columns = lk_started_by(&front, &source, LK_X);
    const int height = rows.last - rows.first + 1, width = columns.last - columns.first + 1;
    for (int i = threadIdx.x; planes.first + i / width / height <= planes.last; i += WARP) {
        const int64_t at[] = {planes.first + i / width / height, rows.first + i / width % height,
                              columns.first + i % width};
        const double time = lk_time_from_source(&front, &source, at);
        if (names) {
            if (time == lk_real_at(&front.out, at))
                atomicMin(lk_label_at(&front, at), int(blockIdx.x) + 1);
        } else if (lower_start(front.out, {int(at[LK_Z]), int(at[LK_Y]), int(at[LK_X])}, time) &&
                   front.labels.data) {
            *lk_label_at(&front, at) = INT32_MAX;
        }
    }
}

struct Pass {
    lk_front front;
    lk_pass pass;

    __device__ void operator()(Place place) const {
        const int64_t at[] = {place.z, place.y, place.x};
        lk_pass_pixel(&front, pass, at);
    }
};

/* Each pixel is written once, and shows by its value whether it has been. So it does no harm to read
 * one while another thread resolves it. */
template <class Shape>
__device__ void resolve_tile(const Round<false> &round, Place tile, const lk_front_plan &plan) {
    const lk_front *front = &plan.front;
    const auto for_pixels = [&](unsigned some, auto action) {
        unsigned chosen = 0;
        for (; some; some &= some - 1) {
            const Place place = Shape::in_image(tile, Shape::own(__ffs(some) - 1));
            const int64_t at[] = {place.z, place.y, place.x};
            chosen |= is_inside(front->times, place) && action(at) ? some & -some : 0;
        }
        return chosen;
    };
    unsigned open = for_pixels((1 << Shape::STRIP) - 1,
                               [&](const int64_t *at) { return lk_is_open(front, plan.stage, at); });
    bool changed = false;
    for (;; changed = true) {
        const unsigned resolved = for_pixels(
            open, [&](const int64_t *at) { return lk_resolve(front, plan.stage, at) == LK_RESOLVED; });
        open &= ~resolved;
        if (!__syncthreads_or(resolved))
            break;
    }
    const Place step = Shape::step(threadIdx.x);
    if (changed && threadIdx.x < WAYS && abs(step.z) + abs(step.y) + abs(step.x) == 1)
        round.wake(tile + step, 0);
}

template <bool DEEP>
__global__ void __launch_bounds__(TileShape<DEEP>::THREADS)
    resolve(const __grid_constant__ lk_rounds rounds, const __grid_constant__ lk_front_plan plan) {
    run_rounds<false>(rounds, [&](const Round<false> &round, Place tile) {
        resolve_tile<TileShape<DEEP>>(round, tile, plan);
    });
}

} // namespace

lk_round_kernel lk_front_resolving_kernel(const lk_front *front) {
    return front->times.planes > 1
               ? TileShape<true>::kernel(reinterpret_cast<const void *>(resolve<true>))
               : TileShape<false>::kernel(reinterpret_cast<const void *>(resolve<false>));
}

cudaError_t lk_launch_seeding(const lk_gpu *gpu, const lk_front *front) {
    const cudaError_t error = launch_blocks(seed, gpu, front->source_count, WARP, 0, *front, false);
    return error || !front->labels.data
               ? error
               : launch_blocks(seed, gpu, front->source_count, WARP, 0, *front, true);
}

cudaError_t lk_launch_front_pass(const lk_gpu *gpu, const lk_front *front, lk_pass pass) {
    return launch_pass(gpu, front->times, Pass{*front, pass});
}
