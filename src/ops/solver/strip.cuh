/* What a thread does in a step on the GPU. It has a strip of pixels, one below the other, and a
 * set of those is a word with a bit for each. */
#ifndef LK_OPS_SOLVER_STRIP_CUH
#define LK_OPS_SOLVER_STRIP_CUH

#include "ops/solver/rounds.cuh"

namespace {

constexpr int STEP_WARPS = LK_STEP_THREADS / WARP, STEP_SIDE = 1 << LK_STEP_SIDE_SHIFT;
constexpr int STEP_PIXELS = STEP_SIDE / STEP_WARPS;
constexpr unsigned WHOLE_STRIP = (1 << STEP_PIXELS) - 1;
static_assert(STEP_SIDE == WARP);

/* Within a tile. */
__device__ __forceinline__ Place own_strip() {
    return {0, int(threadIdx.x / WARP * STEP_PIXELS), int(threadIdx.x % WARP)};
}

/* Its pixels from one place in the tile up to another. */
__device__ __forceinline__ unsigned own_pixels_within(Place start, Place end) {
    const Place own = own_strip();
    const auto above = [&](int y) { return (1u << clamp(y - own.y, 0, STEP_PIXELS)) - 1; };
    return own.x >= start.x && own.x < end.x ? above(end.y) & ~above(start.y) : 0;
}

/* A volume holds a Real, or an integer. The type is known when the kernel is compiled. */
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

/* It is seldom called, so it stays out of the way. */
template <class Real>
__device__ __noinline__ void write_echoes(const lk_stepping &plan, char *to, Place first,
                                          unsigned pixels, Pack<Real, STEP_PIXELS> values) {
    const unsigned planes = 1 | lk_echoes_of(&plan, LK_Z, first.z),
                   columns = 1 | lk_echoes_of(&plan, LK_X, first.x);
    const auto first_of = [&](int axis, int own, unsigned bits) {
        return bits & 1 ? own : int(lk_place_of_echo(&plan, axis, __ffs(bits) - 1));
    };
#pragma unroll
    for (int i = 0; i < STEP_PIXELS; i++) {
        for (unsigned y = pixels >> i & 1 ? 1 | lk_echoes_of(&plan, LK_Y, first.y + i) : 0; y;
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

template <class Real>
struct Strip {
    Place first;
    Pack<Real, STEP_PIXELS> before, after;

    /* `rule(state, stride, offset, first, i, before)` gives the next value of the ith pixel, and
     * sets its present one. The first lies at `state`, and `offset` bytes into any volume. Strips
     * may reach into the padding. With no branch between them, all the loads go at once. */
    template <class Rule>
    __device__ __forceinline__ void compute(Rule rule, const char *state, int64_t stride,
                                            int64_t offset) {
#pragma unroll
        for (int i = 0; i < STEP_PIXELS; i++)
            after.at[i] = rule(state, stride, offset, first, i, before.at[i]);
    }

    /* Returns those of the pixels that have changed. The others keep their bits. */
    __device__ __forceinline__ unsigned commit(char *to, int64_t stride, lumik_type type,
                                               unsigned pixels) {
        unsigned changed = 0;
#pragma unroll
        for (int i = 0; i < STEP_PIXELS; i++, to += stride) {
            const bool differs = after.at[i] != before.at[i];
            after.at[i] = differs ? after.at[i] : before.at[i];
            if (pixels >> i & 1)
                store_as(to, type, after.at[i]);
            changed |= unsigned(differs) << i;
        }
        return changed & pixels;
    }

    /* Notes any NaN, and adds to `change` unless that is null. */
    __device__ __forceinline__ void report(const lk_stepping &plan, unsigned changed,
                                           lk_tally *tally, lk_change *change) const {
        bool has_nan = false;
#pragma unroll
        for (int i = 0; i < STEP_PIXELS; i++)
            has_nan |= isnan(after.at[i]);
        if (!changed || (!change && !has_nan))
            return;
        lk_change sum = change ? *change : lk_change{};
#pragma unroll
        for (int i = 0; i < STEP_PIXELS; i++) {
            if (!(changed >> i & 1))
                continue;
            if (isnan(after.at[i]))
                atomicMin(&tally->first_nan, index_of(plan.even, first + Place{0, i, 0}));
            const double difference = fabs(double{after.at[i]} - before.at[i]);
            sum = {fmax(sum.largest, difference), sum.squares + difference * difference};
        }
        if (change)
            *change = sum;
    }
};

/* The warp's rows of the tile at that offset: a lane for each, in as many volumes as that covers.
 */
__device__ __forceinline__ void prefetch(const lk_stepping &plan, const char *state, int64_t offset,
                                         int rows) {
    const Place own = own_strip();
    const int row = own.y + own.x % STEP_PIXELS, field = own.x / STEP_PIXELS - 1;
    const char *volume = field < 0 ? state : plan.fields + field * plan.field_spacing;
    if (field < plan.field_count && row < rows)
        asm volatile(
            "prefetch.global.L2 [%0];" ::"l"(volume + offset + row * plan.even.row_stride));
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

} // namespace

#endif
