/* Steps all pixels together on the GPU. */
#ifndef LK_OPS_SOLVER_STEPS_CUH
#define LK_OPS_SOLVER_STEPS_CUH

#include "ops/solver/rounds.cuh"

namespace {

constexpr int STEP_WARPS = LK_STEP_THREADS / WARP, STEP_PIXELS = 4;

/* The tile of lk_step_kernel(), whose sides are powers of two. */
struct StepShape {
    bool deep;

    __device__ int shift(int axis) const {
        return axis == LK_Z ? 2 * deep : axis == LK_Y && deep ? 3 : 5;
    }

    __device__ Place corner(Place tile) const {
        return {tile.z << shift(LK_Z), tile.y << shift(LK_Y), tile.x << shift(LK_X)};
    }

    __device__ Place own(int i) const {
        const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
        return deep ? Place{i, warp, lane} : Place{0, warp * STEP_PIXELS + i, lane};
    }
};

/* A tile that a block steps. */
struct Stepped {
    Place corner, size; /* as far as it lies within the image */
    int64_t offset;
    bool may_echo;
    unsigned lines[LK_AXES]; /* a bit for each of its planes, rows and columns that changed */
};

__device__ __forceinline__ Stepped describe(const lk_stepping &plan, Place tile) {
    const StepShape shape = {plan.even.planes > 1};
    const Place corner = shape.corner(tile);
    const auto side = [&](int axis) {
        return min(int(lk_side(&plan.even, axis)) - corner[axis], 1 << shape.shift(axis));
    };
    const auto echoes = [&](int axis) {
        return lk_may_echo(&plan, axis, corner[axis], side(axis));
    };
    return {corner,
            {side(LK_Z), side(LK_Y), side(LK_X)},
            offset_of(plan.even, corner),
            bool(echoes(LK_Z) | echoes(LK_Y) | echoes(LK_X)),
            {}};
}

/* Of the thread's `count` pixels from `first` on, which it has just written. It is seldom called,
 * so it stays out of the way. */
template <class Real>
__device__ __noinline__ void write_echoes(const lk_stepping &plan, char *to, Place first, int count,
                                          Pack<Real, STEP_PIXELS> values) {
    const bool deep = plan.even.planes > 1;
    const unsigned columns = 1 | lk_echoes_of(&plan, LK_X, first.x);
    const unsigned across =
        1 | (deep ? lk_echoes_of(&plan, LK_Y, first.y) : lk_echoes_of(&plan, LK_Z, 0));
    const auto offset_for = [&](int axis, int own, unsigned bits) {
        return (bits & 1 ? own : lk_place_of_echo(&plan, axis, __ffs(bits) - 1)) *
               lk_stride(&plan.even, axis);
    };
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        const int axis = deep ? LK_Z : LK_Y, at = first[axis] + i;
        for (unsigned a = i < count ? 1 | lk_echoes_of(&plan, axis, at) : 0; a; a &= a - 1)
            for (unsigned b = across; b; b &= b - 1)
                for (unsigned x = columns & ~(a & b & 1); x; x &= x - 1)
                    *reinterpret_cast<Real *>(to + offset_for(axis, at, a) +
                                              offset_for(LK_Y - axis, first[LK_Y - axis], b) +
                                              offset_for(LK_X, first.x, x)) = values.at[i];
    }
}

/* `rule(state, offset, place)` gives the next value of the pixel `offset` bytes into the state. */
template <class Real, class Rule>
__device__ __forceinline__ void step_tile(const Round &round, const lk_stepping &plan, Rule rule,
                                          Stepped &tile, bool measures, lk_change &change) {
    const lk_stack &layout = plan.even;
    const char *from = round.number & 1 ? plan.odd.data : plan.even.data;
    char *to = round.number & 1 ? plan.even.data : plan.odd.data;
    const StepShape shape = {layout.planes > 1};
    const Place own = shape.own(0), size = tile.size;
    const int64_t stride = shape.deep ? layout.plane_stride : layout.row_stride;
    const int count = own.y >= size.y || own.x >= size.x ? 0 : shape.deep ? size.z : size.y - own.y;
    const Place start = count ? tile.corner + own : tile.corner;
    const int64_t offset =
        tile.offset + (count ? own.y * layout.row_stride + own.x * int(sizeof(Real)) : 0);

    /* With no branch between them, all the loads are on their way at once. */
    Real before[STEP_PIXELS], after[STEP_PIXELS];
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        const int along = i < count ? i : 0;
        before[i] = *reinterpret_cast<const Real *>(from + offset + along * stride);
        after[i] = rule(from, offset + along * stride,
                        start + (shape.deep ? Place{along, 0, 0} : Place{0, along, 0}));
    }

    unsigned columns = 0, strip = 0;
    bool has_nan = false;
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        const bool differs = i < count && after[i] != before[i];
        after[i] = differs ? after[i] : before[i];
        if (i < count)
            *reinterpret_cast<Real *>(to + offset + i * stride) = after[i];
        const unsigned lanes = __ballot_sync(ALL_LANES, differs);
        columns |= lanes;
        strip |= unsigned(lanes != 0) << i;
        has_nan |= isnan(after[i]);
    }
    if (columns && threadIdx.x % WARP == 0) {
        atomicOr(&tile.lines[LK_Z], shape.deep ? strip : 1);
        atomicOr(&tile.lines[LK_Y], (shape.deep ? 1 : strip) << shape.own(0).y);
        atomicOr(&tile.lines[LK_X], columns);
    }

    if (tile.may_echo && count)
        write_echoes<Real>(plan, to, start, count, {after[0], after[1], after[2], after[3]});
    if (!columns || (!measures && !has_nan))
        return;
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        if (isnan(after[i]))
            atomicMin(&round.next->first_nan, index_of(layout, tile.corner + shape.own(i)));
        if (measures && after[i] != before[i]) {
            const double difference = fabs(double{after[i]} - before[i]);
            change = {fmax(change.largest, difference), change.squares + difference * difference};
        }
    }
}

/* A warp a volume, and a lane a row. */
__device__ __forceinline__ void prefetch(const Round &round, const lk_stepping &plan,
                                         const Stepped &tile) {
    const int lane = threadIdx.x % WARP, field = threadIdx.x / WARP - 1;
    const Place row =
        plan.even.planes > 1 ? Place{lane / STEP_WARPS, lane % STEP_WARPS, 0} : Place{0, lane, 0};
    if (field >= plan.field_count || row.z >= tile.size.z || row.y >= tile.size.y)
        return;
    const char *volume = field >= 0 ? plan.fields + field * plan.field_spacing
                                    : (round.number & 1 ? plan.odd : plan.even).data;
    asm volatile("prefetch.L2 [%0];" ::"l"(volume + tile.offset + offset_of(plan.even, row)));
}

/* By one warp. */
__device__ __forceinline__ void wake_readers(const Round &round, const lk_stepping &plan,
                                             const Stepped &tile) {
    const StepShape shape = {plan.even.planes > 1};
    int first[LK_AXES], counts[LK_AXES];
#pragma unroll
    for (int axis = 0; axis < LK_AXES; axis++) {
        const unsigned lines = tile.lines[axis];
        const lk_span span = lk_tiles_within_reach(
            tile.corner[axis] + __ffs(lines) - 1, tile.corner[axis] + 31 - __clz(lines),
            plan.reach[axis], lk_side(&plan.even, axis), shape.shift(axis), plan.wraps);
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

__device__ __forceinline__ void add_to_tally(lk_tally *tally, lk_change change) {
    for (int distance = WARP / 2; distance; distance /= 2) {
        change.largest = fmax(change.largest, __shfl_xor_sync(ALL_LANES, change.largest, distance));
        change.squares += __shfl_xor_sync(ALL_LANES, change.squares, distance);
    }
    if (change.largest > 0 && threadIdx.x % WARP == 0) {
        atomicMax(&tally->largest, __double_as_longlong(change.largest));
        atomicAdd(&tally->squares, change.squares);
    }
}

/* A block steps several tiles before it wakes their readers, so its warps seldom wait. While most
 * tiles change it is quicker to take them all, to and fro so as to start with what is still cached.
 */
template <class Real, class Rule>
__device__ __forceinline__ void step_in_rounds(const lk_rounds &rounds, const lk_stepping &plan,
                                               Rule rule) {
    __shared__ Stepped tiles[WARP];
    run_rounds<true>(rounds, [&](const Round &round) {
        lk_change change = {};
        const bool measures = lk_measures(&plan.stop, round.number);
        const bool lists = round.count <= rounds.tile_count / 2 || !round.number;
        const unsigned total = round.is_unlisted ? rounds.tile_count : round.count;
        if (!lists && blockIdx.x == 0 && threadIdx.x == 0)
            round.next->is_unlisted = true;
        for (size_t first = blockIdx.x; first < total; first += WARP * gridDim.x) {
            const size_t own = first + threadIdx.x * gridDim.x;
            const bool fetches = threadIdx.x < WARP && own < total;
            if (first != blockIdx.x)
                __syncthreads();
            if (fetches) {
                const unsigned tile = !round.is_unlisted ? round.tiles[own]
                                      : round.number & 1 ? total - 1 - own
                                                         : own;
                round.take(tile);
                tiles[threadIdx.x] = describe(plan, place_of_tile(rounds, tile));
            }
            const int count = __syncthreads_count(fetches);
#pragma unroll 1
            for (int i = 0; i < count; i++) {
                if (i + 1 < count)
                    prefetch(round, plan, tiles[i + 1]);
                step_tile<Real>(round, plan, rule, tiles[i], measures, change);
            }
            __syncthreads();
            if (!lists && fetches && tiles[threadIdx.x].lines[LK_X])
                atomicAdd(&round.next->awake, 1);
            for (int i = threadIdx.x / WARP; lists && i < count; i += STEP_WARPS)
                if (tiles[i].lines[LK_X])
                    wake_readers(round, plan, tiles[i]);
        }
        if (measures && blockIdx.x < total)
            add_to_tally(round.next, change);
    });
}

} // namespace

#endif
