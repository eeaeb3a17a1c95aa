/* The kernels for pixel.h. */
#include "ops/eikonal/launch.h"

#include "ops/eikonal/pixel.h"
#include "ops/solver/visits.cuh"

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
    const lk_span planes = lk_started_by(&front, &source, LK_Z),
                  rows = lk_started_by(&front, &source, LK_Y),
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
    lk_pixel_pass pass;

    __device__ void operator()(Place place) const {
        const int64_t at[] = {place.z, place.y, place.x};
        lk_pass_pixel(&front, pass, at);
    }
};

/* Each pixel is written once, and shows by its value whether it has been. So it does no harm to
 * read one while another thread resolves it. */
template <class Shape>
__device__ void resolve_tile(Place tile, const lk_front_plan &plan, Keys keys) {
    const lk_front *front = &plan.front;
    const auto own = [&](int i, int64_t *at) {
        const Place place = Shape::in_image(tile, Shape::own(i));
        at[LK_Z] = place.z, at[LK_Y] = place.y, at[LK_X] = place.x;
        return is_inside(front->times, place);
    };
    /* For each open pixel, the one that it last had to wait for. */
    __shared__ const char *awaited[Shape::STRIP][Shape::THREADS];
    const lk_stack &marks = *lk_marks_of(front, plan.stage);
    unsigned open = 0;
    int64_t at[LK_AXES];
    for (int i = 0; i < Shape::STRIP; i++)
        open |= unsigned(own(i, at) && isnan(lk_real_at(&marks, at))) << i;

    bool changed = false;
    for (unsigned ready = open;; changed = true) {
        const unsigned was_open = open;
        for (; ready; ready &= ready - 1) {
            const int i = __ffs(ready) - 1;
            own(i, at);
            if (const int way = lk_resolve(front, plan.stage, at); way == LK_RESOLVED)
                open ^= 1 << i;
            else
                awaited[i][threadIdx.x] = lk_beside(&marks, at, lk_axis_of(way), lk_steps_of(way));
        }
        if (!__syncthreads_or(open != was_open))
            break;
#pragma unroll
        for (int i = 0; i < Shape::STRIP; i++)
            if (open >> i & 1)
                ready |= unsigned(!isnan(lk_real_in(&marks, awaited[i][threadIdx.x]))) << i;
    }
    const Place step = step_for(threadIdx.x);
    if (changed && threadIdx.x < WAYS && abs(step.z) + abs(step.y) + abs(step.x) == 1)
        keys.woken[threadIdx.x] = 0;
}

template <bool DEEP>
__global__ void __launch_bounds__(TileShape<DEEP>::THREADS)
    resolve(const __grid_constant__ lk_rounds rounds, const __grid_constant__ lk_front_plan plan) {
    settle_in_rounds(
        rounds, [&](Place tile, Keys keys) { resolve_tile<TileShape<DEEP>>(tile, plan, keys); });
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

cudaError_t lk_launch_front_pass(const lk_gpu *gpu, const lk_front *front, lk_pixel_pass pass) {
    return launch_pass(gpu, front->times, Pass{*front, pass});
}
