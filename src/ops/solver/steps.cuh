/* Steps all pixels together on the GPU. */
#ifndef LK_OPS_SOLVER_STEPS_CUH
#define LK_OPS_SOLVER_STEPS_CUH

#include "ops/solver/rounds.cuh"
#include "ops/stencil/border.h"

namespace {

constexpr int STEP_WARPS = LK_STEP_THREADS / WARP, STEP_PIXELS = 4;

/* Along one axis, the places where a pixel is seen. */
struct Echoes {
    int own, reach, length;
    unsigned bits; /* the lowest for its own place, then one for each of the margins' */

    __device__ Echoes(const lk_stepping &plan, int axis, int at)
        : own(at), reach(plan.reach[axis]), length(lk_side(&plan.even, axis)), bits(1) {
#pragma unroll 1
        for (int bit = 1; bit <= 2 * reach && (at <= reach || at + reach >= length - 1); bit++)
            bits |= unsigned(lk_border_index(plan.border, place(bit), length) == at) << bit;
    }

    __device__ int place(int bit) const {
        return !bit ? own : bit <= reach ? -bit : length + bit - reach - 1;
    }

    __device__ int first_of(unsigned some) const {
        return place(__ffs(some) - 1);
    }
};

template <class Real>
__device__ void write_echoes(const lk_stepping &plan, char *to, Place at, Real value) {
    const Echoes planes(plan, LK_Z, at.z), rows(plan, LK_Y, at.y), columns(plan, LK_X, at.x);
    for (unsigned z = planes.bits; z; z &= z - 1)
        for (unsigned y = rows.bits; y; y &= y - 1)
            for (unsigned x = columns.bits & ~(z & y & 1); x; x &= x - 1)
                *reinterpret_cast<Real *>(
                    to + offset_of(plan.even, {planes.first_of(z), rows.first_of(y),
                                               columns.first_of(x)})) = value;
}

/* What some threads did to a tile: a bit for each plane, row and column in which a pixel changed. */
struct Changes {
    unsigned lines[LK_AXES];
    lk_change change;
};

__device__ __forceinline__ lk_change merged(lk_change change, int lanes) {
    for (int distance = lanes / 2; distance; distance /= 2) {
        change.largest = fmax(change.largest, __shfl_xor_sync(ALL_LANES, change.largest, distance));
        change.squares += __shfl_xor_sync(ALL_LANES, change.squares, distance);
    }
    return change;
}

/* By the first warp. */
__device__ __forceinline__ void wake_readers(const Round<true> &round, const lk_stepping &plan,
                                             const int *corner, const int *shifts, const unsigned *lines) {
    const bool wraps = plan.border == LUMIK_BORDER_WRAP;
    int first[LK_AXES], counts[LK_AXES];
#pragma unroll
    for (int axis = 0; axis < LK_AXES; axis++) {
        const lk_span span = lk_tiles_within_reach(
            corner[axis] + __ffs(lines[axis]) - 1, corner[axis] + 31 - __clz(lines[axis]),
            plan.reach[axis], lk_side(&plan.even, axis), shifts[axis], wraps);
        first[axis] = span.first;
        counts[axis] = span.last - span.first + 1;
    }
    const auto along = [&](int axis, int index) {
        const int tiles = round.plan.sweeps.tiles[axis], tile = first[axis] + index;
        return wraps ? (tile % tiles + tiles) % tiles : tile;
    };
    for (int z = 0; z < counts[LK_Z]; z++)
        for (int y = threadIdx.x / 8; y < counts[LK_Y]; y += WARP / 8)
            if (const int x = threadIdx.x % 8; x < counts[LK_X])
                round.wake({along(LK_Z, z), along(LK_Y, y), along(LK_X, x)}, 0);
}

/* `rule(state, offset, place)` gives the next value of the pixel `offset` bytes into the state. */
template <class Real, class Rule>
__device__ __forceinline__ void step_tile(const Round<true> &round, Place tile,
                                          const lk_stepping &plan, Rule rule) {
    const lk_stack &layout = plan.even;
    const char *from = round.number & 1 ? plan.odd.data : plan.even.data;
    char *to = round.number & 1 ? plan.even.data : plan.odd.data;
    const bool deep = layout.planes > 1, measures = lk_measures(&plan.stop, round.number);
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const int shifts[] = {deep ? 2 : 0, deep ? 3 : 5, 5};
    const int corner[] = {tile.z << shifts[LK_Z], tile.y << shifts[LK_Y], tile.x << shifts[LK_X]};
    const auto place = [&](int i) {
        return Place{corner[LK_Z] + (deep ? i : 0), corner[LK_Y] + (deep ? warp : warp * STEP_PIXELS + i),
                     corner[LK_X] + lane};
    };

    /* With no branch between them, all the loads are on their way at once. */
    Real before[STEP_PIXELS], after[STEP_PIXELS];
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        const Place at = {min(place(i).z, int(layout.planes) - 1), min(place(i).y, int(layout.height) - 1),
                          min(place(i).x, int(layout.width) - 1)};
        before[i] = *reinterpret_cast<const Real *>(from + offset_of(layout, at));
        after[i] = rule(from, offset_of(layout, at), at);
    }

    Changes own = {};
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        const Place at = place(i);
        const bool inside = is_inside(layout, at), differs = inside && after[i] != before[i];
        if (inside)
            *reinterpret_cast<Real *>(to + offset_of(layout, at)) = differs ? after[i] : before[i];
        const unsigned columns = __ballot_sync(ALL_LANES, differs);
        own.lines[LK_Z] |= unsigned(columns != 0) << (at.z - corner[LK_Z]);
        own.lines[LK_Y] |= unsigned(columns != 0) << (at.y - corner[LK_Y]);
        own.lines[LK_X] |= columns;
        if (differs && measures) {
            const double difference = fabs(double{after[i]} - before[i]);
            own.change = {fmax(own.change.largest, difference), own.change.squares + difference * difference};
        }
        if (differs && isnan(after[i]))
            atomicMin(&round.next->first_nan, index_of(layout, at));
    }

    __shared__ Changes of_warps[STEP_WARPS];
    if (measures)
        own.change = merged(own.change, WARP);
    __syncthreads();
    if (lane == 0)
        of_warps[warp] = own;
    __syncthreads();
    if (warp == 0) {
        Changes all = of_warps[lane % STEP_WARPS];
#pragma unroll
        for (int i = 0; i < LK_AXES * 3; i++)
            all.lines[i / 3] |= __shfl_xor_sync(ALL_LANES, all.lines[i / 3], 1 << i % 3);
        if (all.lines[LK_X])
            wake_readers(round, plan, corner, shifts, all.lines);
        if (all.lines[LK_X] && measures && (all.change = merged(all.change, STEP_WARPS), lane == 0)) {
            atomicMax(&round.next->largest, __double_as_longlong(all.change.largest));
            atomicAdd(&round.next->squares, all.change.squares);
        }
    }

    bool near_edge = false;
#pragma unroll
    for (int axis = 0; axis < LK_AXES; axis++)
        near_edge |= plan.reach[axis] &&
                     (corner[axis] <= plan.reach[axis] ||
                      corner[axis] + (1 << shifts[axis]) + plan.reach[axis] >= lk_side(&layout, axis));
#pragma unroll 1
    for (int i = 0; i < STEP_PIXELS && near_edge && plan.border != LUMIK_BORDER_CONSTANT; i++)
        if (is_inside(layout, place(i)))
            write_echoes(plan, to, place(i), *reinterpret_cast<Real *>(to + offset_of(layout, place(i))));
}

} // namespace

#endif
