/* Steps all pixels together on the GPU. */
#ifndef LK_OPS_SOLVER_STEPS_CUH
#define LK_OPS_SOLVER_STEPS_CUH

#include "ops/solver/rounds.cuh"

namespace {

/* A thread has a strip of pixels, one below the other. */
constexpr int STEP_WARPS = LK_STEP_THREADS / WARP, STEP_SIDE = 1 << LK_STEP_SIDE_SHIFT;
constexpr int STEP_PIXELS = STEP_SIDE / STEP_WARPS;
static_assert(STEP_SIDE == WARP);

/* A tile that a block steps. */
struct Stepped {
    Place corner;
    int rows, columns; /* that lie within the image */
    int64_t offset;
    bool may_echo;
    unsigned changed_rows, changed_columns; /* a bit for each */
};

__device__ __forceinline__ Stepped describe(const lk_stepping &plan, Place tile) {
    const Place corner = {tile.z, tile.y * STEP_SIDE, tile.x * STEP_SIDE};
    const bool may_echo = lk_may_echo(&plan, LK_Z, corner.z, 1) ||
                          lk_may_echo(&plan, LK_Y, corner.y, STEP_SIDE) ||
                          lk_may_echo(&plan, LK_X, corner.x, STEP_SIDE);
    return {corner,
            min(int(plan.even.height) - corner.y, STEP_SIDE),
            min(int(plan.even.width) - corner.x, STEP_SIDE),
            offset_of(plan.even, corner),
            may_echo,
            0,
            0};
}

/* A volume holds a Real, or an integer. The type is known when the kernel is compiled. */
template <class Real>
__device__ __forceinline__ Real load_as(const char *from, lumik_type type) {
#define LK_LOAD(name, Integer, lowest, highest)                                                    \
    type == LUMIK_##name ? Real(*reinterpret_cast<const Integer *>(from)):
    return LK_FOR_INTEGER_TYPES(LK_LOAD) * reinterpret_cast<const Real *>(from);
}

template <class Real>
__device__ __forceinline__ void store_as(char *to, lumik_type type, Real value) {
    if (lk_is_float(type))
        *reinterpret_cast<Real *>(to) = value;
    else if (lk_size_of(type) == 4)
        *reinterpret_cast<uint32_t *>(to) = int64_t(value);
    else if (lk_size_of(type) == 2)
        *reinterpret_cast<uint16_t *>(to) = int(value);
    else
        *reinterpret_cast<uint8_t *>(to) = int(value);
}

/* Of a strip's first `count` pixels. It is seldom called, so it stays out of the way. */
template <class Real>
__device__ __noinline__ void write_echoes(const lk_stepping &plan, char *to, Place first, int count,
                                          Pack<Real, STEP_PIXELS> values) {
    const unsigned planes = 1 | lk_echoes_of(&plan, LK_Z, first.z),
                   columns = 1 | lk_echoes_of(&plan, LK_X, first.x);
    const auto first_of = [&](int axis, int own, unsigned bits) {
        return bits & 1 ? own : int(lk_place_of_echo(&plan, axis, __ffs(bits) - 1));
    };
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        for (unsigned y = i < count ? 1 | lk_echoes_of(&plan, LK_Y, first.y + i) : 0; y;
             y &= y - 1) {
            for (unsigned z = planes; z; z &= z - 1) {
                for (unsigned x = columns & ~(z & y & 1); x; x &= x - 1) {
                    const Place echo = {first_of(LK_Z, first.z, z), first_of(LK_Y, first.y + i, y),
                                        first_of(LK_X, first.x, x)};
                    store_as(to + offset_of(plan.even, echo), plan.even.type, values.at[i]);
                }
            }
        }
    }
}

/* `rule(state, offset, first, i)` gives the next value of the ith pixel of a strip, whose first is
 * at that place, `offset` bytes into the state. Strips may reach into the padding. */
template <class Real, class Rule>
__device__ __forceinline__ void step_tile(const Round &round, const lk_stepping &plan,
                                          lumik_type type, Rule rule, Stepped &tile, bool measures,
                                          lk_change &change) {
    const Place own = {0, int(threadIdx.x / WARP * STEP_PIXELS), int(threadIdx.x % WARP)};
    if (own.y >= tile.rows)
        return;
    const char *from = round.number & 1 ? plan.odd.data : plan.even.data;
    char *to = round.number & 1 ? plan.even.data : plan.odd.data;
    const Place first = tile.corner + own;
    const int count = own.x < tile.columns ? tile.rows - own.y : 0;
    const int64_t stride = plan.even.row_stride,
                  offset = tile.offset + own.y * stride + own.x * int(lk_size_of(type));

    /* With no branch between them, all the loads are on their way at once. */
    Pack<Real, STEP_PIXELS> before, after;
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        before.at[i] = load_as<Real>(from + offset + i * stride, type);
        after.at[i] = rule(from, offset, first, i);
    }

    unsigned columns = 0, rows = 0;
    bool has_nan = false;
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        const bool differs = i < count && after.at[i] != before.at[i];
        after.at[i] = differs ? after.at[i] : before.at[i];
        if (i < count)
            store_as(to + offset + i * stride, type, after.at[i]);
        const unsigned lanes = __ballot_sync(ALL_LANES, differs);
        columns |= lanes;
        rows |= unsigned(lanes != 0) << i;
        has_nan |= isnan(after.at[i]);
    }
    if (columns && own.x == 0) {
        atomicOr(&tile.changed_rows, rows << own.y);
        atomicOr(&tile.changed_columns, columns);
    }
    if (tile.may_echo && count)
        write_echoes(plan, to, first, count, after);
    if (!columns || (!measures && !has_nan))
        return;
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        if (isnan(after.at[i]))
            atomicMin(&round.next->first_nan, index_of(plan.even, first + Place{0, i, 0}));
        if (measures && after.at[i] != before.at[i]) {
            const double difference = fabs(double{after.at[i]} - before.at[i]);
            change = {fmax(change.largest, difference), change.squares + difference * difference};
        }
    }
}

/* A warp a volume, and a lane a row. */
__device__ __forceinline__ void prefetch(const Round &round, const lk_stepping &plan,
                                         const Stepped &tile) {
    const int row = threadIdx.x % WARP, field = threadIdx.x / WARP - 1;
    if (field >= plan.field_count || row >= tile.rows)
        return;
    const char *volume = field >= 0 ? plan.fields + field * plan.field_spacing
                                    : (round.number & 1 ? plan.odd : plan.even).data;
    asm volatile("prefetch.L2 [%0];" ::"l"(volume + tile.offset + row * plan.even.row_stride));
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
                                               lumik_type type, Rule rule) {
    constexpr int BATCH = 64;
    __shared__ Stepped tiles[BATCH];
    run_rounds<true>(rounds, [&](const Round &round) {
        lk_change change = {};
        const bool measures = lk_measures(&plan.stop, round.number);
        const bool lists = round.count <= rounds.tile_count / 2;
        const unsigned total = round.is_unlisted ? rounds.tile_count : round.count;
        if (!lists && blockIdx.x == 0 && threadIdx.x == 0)
            round.next->is_unlisted = true;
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
                tiles[threadIdx.x] = describe(plan, place_of_tile(rounds, tile));
            }
            const int count = __syncthreads_count(fetches);
#pragma unroll 1
            for (int i = 0; i < count; i++) {
                if (i + 1 < count)
                    prefetch(round, plan, tiles[i + 1]);
                step_tile<Real>(round, plan, type, rule, tiles[i], measures, change);
            }
            __syncthreads();
            if (!lists && fetches && tiles[threadIdx.x].changed_rows)
                atomicAdd(&round.next->awake, 1);
            for (int i = threadIdx.x / WARP; lists && i < count; i += STEP_WARPS)
                if (tiles[i].changed_rows)
                    wake_readers(round, plan, tiles[i]);
        }
        if (measures && blockIdx.x < total)
            add_to_tally(round.next, change);
    });
}

} // namespace

#endif
