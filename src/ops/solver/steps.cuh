/* Steps all pixels together on the GPU. */
#ifndef LK_OPS_SOLVER_STEPS_CUH
#define LK_OPS_SOLVER_STEPS_CUH

#include "ops/solver/twice.cuh"

namespace {

/* A tile that a block steps. */
struct Stepped {
    int64_t offset;
    int rows, columns; /* that lie within the image */
    Place corner;
    bool is_plain;                          /* whole, and with no echoes */
    unsigned changed_rows, changed_columns; /* a bit for each */
};

__device__ __forceinline__ Stepped describe(const lk_stepping &plan, Place tile) {
    const Place corner = {tile.z, tile.y * STEP_SIDE, tile.x * STEP_SIDE};
    const int rows = min(int(plan.even.height) - corner.y, STEP_SIDE),
              columns = min(int(plan.even.width) - corner.x, STEP_SIDE);
    const bool is_plain = min(rows, columns) == STEP_SIDE &&
                          !lk_may_echo(&plan, LK_Z, corner.z, 1) &&
                          !lk_may_echo(&plan, LK_Y, corner.y, STEP_SIDE) &&
                          !lk_may_echo(&plan, LK_X, corner.x, STEP_SIDE);
    return {offset_of(plan.even, corner), rows, columns, corner, is_plain, 0, 0};
}

template <class Real, class Rule>
__device__ __forceinline__ void step_tile(const Round &round, const lk_stepping &plan,
                                          lumik_type type, Rule rule, Stepped &tile,
                                          lk_change *change) {
    const Place own = own_strip();
    if (own.y >= tile.rows)
        return;
    const char *from = round.is_odd ? plan.odd.data : plan.even.data;
    char *to = round.is_odd ? plan.even.data : plan.odd.data;
    const int64_t stride = plan.even.row_stride,
                  offset = tile.offset + own.y * stride + own.x * int(lk_size_of(type));
    Strip<Real> strip = {tile.corner + own};
    strip.compute(rule, from + offset, stride, offset);

    unsigned changed;
    if (tile.is_plain) {
        changed = strip.commit(to + offset, stride, type, WHOLE_STRIP);
    } else {
        const unsigned inside = own_pixels_within({}, {0, tile.rows, tile.columns});
        changed = strip.commit(to + offset, stride, type, inside);
        if (plan.has_echoes && inside)
            write_echoes(plan, to, strip.first, inside, strip.after);
    }
    const unsigned columns = __ballot_sync(ALL_LANES, changed);
    if (!columns)
        return;
    unsigned rows = 0;
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++)
        rows |= unsigned(__any_sync(ALL_LANES, changed >> i & 1)) << i;
    if (own.x == 0) {
        atomicOr(&tile.changed_rows, rows << own.y);
        atomicOr(&tile.changed_columns, columns);
    }
    strip.report(plan, changed, round.next, change);
}

/* By one warp. */
__device__ __forceinline__ void wake_readers(const Round &round, const lk_stepping &plan,
                                             const Stepped &tile) {
    int first[LK_AXES], counts[LK_AXES];
#pragma unroll
    for (int axis = 0; axis < LK_AXES; axis++) {
        const unsigned lines = axis == LK_Z   ? 1
                               : axis == LK_Y ? tile.changed_rows
                                              : tile.changed_columns;
        const lk_span span = lk_tiles_within_reach(
            tile.corner[axis] + __ffs(lines) - 1, tile.corner[axis] + 31 - __clz(lines),
            plan.reach[axis], lk_side(&plan.even, axis), axis == LK_Z ? 0 : LK_STEP_SIDE_SHIFT,
            plan.wraps);
        first[axis] = span.first;
        counts[axis] = span.last - span.first + 1;
    }
    const auto along = [&](int axis, int index) {
        const int tiles = round.plan.sweeps.tiles[axis], at = first[axis] + index;
        return plan.wraps ? (at % tiles + tiles) % tiles : at;
    };
    const int lane = threadIdx.x % WARP;
    const unsigned columns = counts[LK_X], rows = counts[LK_Y];
#pragma unroll 1
    for (unsigned i = lane; i < counts[LK_Z] * rows * columns; i += WARP)
        round.wake({along(LK_Z, i / columns / rows), along(LK_Y, i / columns % rows),
                    along(LK_X, i % columns)},
                   0);
}

/* A block steps several tiles before it wakes their readers, so its warps seldom wait. While most
 * tiles change it is quicker to take them all, to and fro so as to start with what is still cached.
 */
template <class Real, class Rule>
__device__ __forceinline__ void step_once(const Round &round, const lk_stepping &plan,
                                          lumik_type type, Rule rule, bool lists,
                                          lk_change *change) {
    constexpr int BATCH = 64;
    __shared__ Stepped tiles[BATCH];
    const unsigned total = round.is_unlisted ? round.plan.tile_count : round.count;
    for (size_t first = blockIdx.x; first < total; first += BATCH * gridDim.x) {
        const size_t own = first + threadIdx.x * gridDim.x;
        const bool fetches = threadIdx.x < BATCH && own < total;
        if (first != blockIdx.x)
            __syncthreads();
        if (fetches) {
            const unsigned tile = !round.is_unlisted ? round.tiles[own]
                                  : round.number & 1 ? total - 1 - own
                                                     : own;
            round.take(tile);
            tiles[threadIdx.x] = describe(plan, place_of_tile(round.plan, tile));
        }
        const int count = __syncthreads_count(fetches);
#pragma unroll 1
        for (int i = 0; i < count; i++) {
            if (i + 1 < count)
                prefetch(plan, round.is_odd ? plan.odd.data : plan.even.data, tiles[i + 1].offset,
                         tiles[i + 1].rows);
            step_tile<Real>(round, plan, type, rule, tiles[i], change);
        }
        __syncthreads();
        if (!lists && fetches && tiles[threadIdx.x].changed_rows)
            atomicAdd(&round.next->awake, 1);
        for (int i = threadIdx.x / WARP; lists && i < count; i += STEP_WARPS)
            if (tiles[i].changed_rows)
                wake_readers(round, plan, tiles[i]);
    }
}

/* Only a rule that `is_short` is worth the code for two steps at once. */
template <class Real, class Rule>
__device__ __forceinline__ void step_in_rounds(const lk_rounds &rounds, const lk_stepping &plan,
                                               lumik_type type, bool is_short, Rule rule) {
    __shared__ lk_change changes_of_threads[LK_STEP_THREADS][2]; /* to spare registers */
    run_rounds<true>(rounds, [&](const Round &round) {
        const bool lists = round.count <= rounds.tile_count / 2;
        const bool twice = is_short && round.is_unlisted && !lists && can_step_twice(round, plan);
        const bool measures = lk_measures(&plan.stop, round.number + twice);
        lk_change *changes = measures ? changes_of_threads[threadIdx.x] : nullptr;
        if (measures)
            changes[0] = changes[1] = {};
        if (blockIdx.x == 0 && threadIdx.x == 0) {
            round.next->is_unlisted = !lists;
            round.next->is_odd = round.after_next->is_odd = !round.is_odd;
            round.next->has_stepped = round.after_next->is_unlisted = twice;
        }
        if (twice)
            step_all_twice<Real>(round, plan, type, rule, changes);
        else
            step_once<Real>(round, plan, type, rule, lists, changes);
        for (int step = 0; measures && step <= twice; step++)
            add_to_tally(step ? round.after_next : round.next, changes[step]);
    });
}

} // namespace

#endif
