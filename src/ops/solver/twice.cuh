/* Two steps in one pass over a plane, since a step over all of a large one waits for memory. A
 * block takes the first step of a tile into shared memory. That serves the second step of all but
 * the tile's rim, so these tiles overlap. */
#ifndef LK_OPS_SOLVER_TWICE_CUH
#define LK_OPS_SOLVER_TWICE_CUH

#include "ops/solver/strip.cuh"
#include "ops/stencil/border.h"

namespace {

constexpr int WIDEST_RIM = 2, BETWEEN_SIDE = STEP_SIDE + 2 * WIDEST_RIM;

__device__ __forceinline__ bool can_step_twice(const Round &round, const lk_stepping &plan) {
    return round.may_step_twice && round.number + 1 < plan.stop.cap && !plan.wraps &&
           plan.even.planes == 1 && !plan.reach[LK_Z] &&
           max(plan.reach[LK_Y], plan.reach[LK_X]) <= WIDEST_RIM &&
           min(plan.even.height, plan.even.width) > STEP_SIDE;
}

/* Gives the pixels between the steps their border, where they meet the image's edge. */
__device__ __noinline__ void extend(const lk_stepping &plan, char *between, int stride,
                                    Place corner) {
    const lk_stack &volume = plan.even;
    const int size = volume.pixel_stride, high = plan.reach[LK_Y], wide = plan.reach[LK_X];
    for (int i = threadIdx.x; i < BETWEEN_SIDE * BETWEEN_SIDE; i += LK_STEP_THREADS) {
        const Place own = {0, i / BETWEEN_SIDE - WIDEST_RIM, i % BETWEEN_SIDE - WIDEST_RIM};
        const Place at = corner + own;
        if ((at.y >= 0 && at.x >= 0 && is_inside(volume, at)) || at.y < -high || at.x < -wide ||
            at.y >= volume.height + high || at.x >= volume.width + wide)
            continue;
        const char *from =
            plan.border == LUMIK_BORDER_CONSTANT
                ? volume.data + offset_of(volume, at)
                : between +
                      (lk_border_index(plan.border, at.y, volume.height) - corner.y) * stride +
                      (lk_border_index(plan.border, at.x, volume.width) - corner.x) * size;
        for (int byte = 0; byte < size; byte++)
            between[own.y * stride + own.x * size + byte] = from[byte];
    }
}

/* `changes` is the thread's for each step, or null. */
template <class Real, class Rule>
__device__ __forceinline__ void step_all_twice(const Round &round, const lk_stepping &plan,
                                               lumik_type type, Rule rule, lk_change *changes) {
    constexpr int BETWEEN_STRIDE = BETWEEN_SIDE * sizeof(Real);
    __shared__ Real betweens[2][BETWEEN_SIDE][BETWEEN_SIDE];
    const char *from = round.is_odd ? plan.odd.data : plan.even.data;
    char *to = round.is_odd ? plan.even.data : plan.odd.data;
    const int height = plan.even.height, width = plan.even.width, size = lk_size_of(type);
    const int64_t stride = plan.even.row_stride;
    const Place own = own_strip(), rim = {0, int(plan.reach[LK_Y]), int(plan.reach[LK_X])};
    const Place pitch = {0, STEP_SIDE - 2 * rim.y, STEP_SIDE - 2 * rim.x};
    const int span = (width - 2 * rim.x + pitch.x - 1) / pitch.x * pitch.x;

    /* The corners of a row of tiles end at `span`. */
    const auto moved = [&](int tiles) {
        return Place{0, tiles * pitch.x / span * pitch.y, tiles * pitch.x % span};
    };
    const Place leap = moved(gridDim.x);
    const unsigned inner = own_pixels_within(rim, {0, STEP_SIDE - rim.y, STEP_SIDE - rim.x});
    unsigned changed_tiles = 0, changed_again = 0, turn = 0;
    for (Place corner = moved(blockIdx.x), next; corner.y + 2 * rim.y < height; corner = next) {
        next = corner + leap;
        next = next.x < span ? next : next + Place{0, pitch.y, -span};
        prefetch(plan, from, next.y * stride + (next.x + STEP_SIDE / 2) * size, height - next.y);

        const Place end = {0, height - corner.y, width - corner.x};
        const bool is_inner = corner.y && corner.x && min(end.y, end.x) > STEP_SIDE + WIDEST_RIM;
        const unsigned inside = is_inner ? WHOLE_STRIP : own_pixels_within({}, end);
        const unsigned owned =
            is_inner ? inner
                     : own_pixels_within({0, corner.y ? rim.y : 0, corner.x ? rim.x : 0},
                                         {0, end.y > STEP_SIDE ? STEP_SIDE - rim.y : end.y,
                                          end.x > STEP_SIDE ? STEP_SIDE - rim.x : end.x});
        char *between = reinterpret_cast<char *>(&betweens[turn ^= 1][WIDEST_RIM][WIDEST_RIM]);
        char *own_between = between + own.y * BETWEEN_STRIDE + own.x * size;
        Strip<Real> strip = {corner + own};
        const int64_t offset = strip.first.y * stride + int64_t{strip.first.x} * size;
        unsigned changed = 0;
        if (inside) {
            strip.compute(rule, from + offset, stride, offset);
            changed = strip.commit(own_between, BETWEEN_STRIDE, type, inside) & owned;
            strip.report(plan, changed, round.next, changes);
        }
        changed_tiles += __syncthreads_or(changed) != 0;
        if (!is_inner) {
            extend(plan, between, BETWEEN_STRIDE, corner);
            __syncthreads();
        }
        if (!owned)
            continue;
        strip.compute(rule, own_between, BETWEEN_STRIDE, offset);
        changed_again |= changed = strip.commit(to + offset, stride, type, owned);
        strip.report(plan, changed, round.after_next, changes ? changes + 1 : nullptr);
        if (!is_inner && plan.has_echoes)
            write_echoes(plan, to, strip.first, owned, strip.after);
    }
    /* The count of the first step also tells whether most tiles still change after the second. */
    const bool goes_on = __syncthreads_or(changed_again);
    if (threadIdx.x == 0) {
        atomicAdd(&round.next->awake, changed_tiles);
        atomicAdd(&round.after_next->awake, goes_on ? max(changed_tiles, 1) : 0);
    }
}

} // namespace

#endif
