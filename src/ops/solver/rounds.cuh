/* The loop of rounds.h, on the device. */
#ifndef LK_OPS_SOLVER_ROUNDS_CUH
#define LK_OPS_SOLVER_ROUNDS_CUH

#include <cooperative_groups.h>

#include "ops/solver/places.cuh"
#include "ops/solver/rounds.h"

namespace {

using Key = unsigned long long;

/* About 50 ms, which also keeps clear of a display's watchdog. */
constexpr long long CYCLES_PER_LAUNCH = 80'000'000;

__device__ __forceinline__ lk_tally empty_tally() {
    return {0, 0, 0, 0, LK_NONE, 0, LK_NONE, 0, 0};
}

__device__ __forceinline__ Place place_of_tile(const lk_rounds &plan, unsigned index) {
    const unsigned down = plan.sweeps.tiles[LK_Y], across = plan.sweeps.tiles[LK_X];
    const unsigned row = index / across;
    return {int(row / down), int(row % down), int(index % across)};
}

__device__ __forceinline__ Key turn_of_tile(const lk_rounds &plan, Place tile, int64_t earliest) {
    const int64_t at[] = {tile.z, tile.y, tile.x};
    return lk_next_turn(&plan.sweeps, at, earliest);
}

template <bool STEPS>
struct Round {
    const lk_rounds &plan;
    int64_t number;
    lk_tally *now, *next;
    Key turn;
    bool sweeps;

    __device__ size_t own_half() const {
        return number & 1 ? plan.tile_count : 0;
    }

    __device__ void list(unsigned tile, Key key) const {
        const size_t other_half = plan.tile_count - own_half();
        if (sweeps)
            atomicMin(&next->next_turn, key);
        if (atomicMin(&plan.keys[other_half + tile], key) == LK_NONE)
            plan.awake[other_half + atomicAdd(&next->awake, 1)] = tile;
    }

    /* For the next round. A place outside the image is no tile. */
    __device__ void wake(Place tile, unsigned key) const {
        const unsigned depth = plan.sweeps.tiles[LK_Z], down = plan.sweeps.tiles[LK_Y],
                       across = plan.sweeps.tiles[LK_X];
        if (unsigned(tile.z) < depth && unsigned(tile.y) < down && unsigned(tile.x) < across)
            list((tile.z * down + tile.y) * across + tile.x,
                 sweeps ? turn_of_tile(plan, tile, turn + 1) : key);
    }

    /* The key that about `wanted` of the awake tiles do not exceed, from a sample. */
    __device__ Key threshold(unsigned awake, unsigned wanted) const {
        const unsigned lane = threadIdx.x % WARP;
        const Key key = plan.keys[own_half() + plan.awake[own_half() + uint64_t{awake} * lane / WARP]];
        unsigned rank = 0;
        for (unsigned other = 0; other < WARP; other++) {
            const Key others = __shfl_sync(ALL_LANES, key, other);
            rank += others < key || (others == key && other < lane);
        }
        const unsigned holder = __ballot_sync(ALL_LANES, rank == WARP * wanted / awake);
        return __shfl_sync(ALL_LANES, key, __ffs(holder) - 1);
    }

    /* Moves each awake tile to the chosen ones, or on to the next round. A key that was cleared before
     * some warp sampled it can only raise that warp's threshold. */
    __device__ void choose(unsigned awake, unsigned wanted) const {
        const unsigned first = (threadIdx.x / WARP * gridDim.x + blockIdx.x) * WARP;
        if (first >= awake)
            return;
        const Key highest = sweeps ? turn : threshold(awake, wanted);
        for (size_t i = first + threadIdx.x % WARP; i < awake; i += gridDim.x * blockDim.x) {
            const unsigned tile = plan.awake[own_half() + i];
            const Key key = plan.keys[own_half() + tile];
            if (key <= highest) {
                plan.chosen[atomicAdd(&now->chosen, 1)] = tile;
            } else {
                plan.keys[own_half() + tile] = LK_NONE;
                list(tile, key);
            }
        }
    }

    /* Steps all cost the same. Settling does not, so there a block that is done takes the next. */
    template <class Visit>
    __device__ void visit_all(const unsigned *tiles, unsigned count, Visit visit) const {
        __shared__ unsigned ticket;
        for (unsigned i = blockIdx.x; i < count;) {
            const unsigned tile = tiles[i];
            if (threadIdx.x == 0)
                plan.keys[own_half() + tile] = LK_NONE;
            visit(*this, place_of_tile(plan, tile));
            if (STEPS || count <= gridDim.x) {
                i += gridDim.x;
            } else {
                if (threadIdx.x == blockDim.x - 1)
                    ticket = gridDim.x + atomicAdd(&now->taken, 1);
                __syncthreads();
                i = ticket;
            }
        }
    }
};

/* Every thread finds the same. */
template <bool STEPS>
__device__ lk_halt judge(const lk_rounds &plan, int64_t round, const lk_tally &tally) {
    if (STEPS) {
        const lk_change change = {__longlong_as_double(tally.largest), tally.squares};
        const lk_outcome outcome =
            lk_outcome_of_steps(&plan.stop, round, tally.awake, change, tally.first_nan);
        return {round, round && lk_has_ended(&plan.stop, &outcome), outcome};
    }
    const int64_t done = plan.kind == LK_SETTLE_DIAGONAL ? tally.last_turn / plan.sweeps.turns + 1 : round;
    const int64_t next = plan.kind == LK_SETTLE_DIAGONAL ? tally.next_turn / plan.sweeps.turns : round;
    return {round, !tally.awake || next >= plan.stop.cap, lk_outcome_of_settling(done, tally.awake)};
}

/* `visit(round, tile)` is called by all the threads of a block, and has a barrier. */
template <bool STEPS, class Visit>
__device__ void run_rounds(const lk_rounds &plan, Visit visit) {
    const auto grid = cooperative_groups::this_grid();
    const bool leads = blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1;
    const bool sweeps = !STEPS && plan.kind == LK_SETTLE_DIAGONAL;
    const long long started = clock64();
    lk_tally *tallies = plan.control->tallies;
    unsigned third = plan.first_round % 3;
    for (int64_t number = plan.first_round;; number++, third = (third + 1) % 3) {
        const lk_tally tally = tallies[third];
        const lk_halt halt = judge<STEPS>(plan, number, tally);
        if (halt.has_ended || (tally.pauses && number != plan.first_round)) {
            if (leads)
                plan.control->halt = halt;
            return;
        }
        const Round<STEPS> round = {plan, number, tallies + third, tallies + (third + 1) % 3, tally.next_turn, sweeps};
        if (leads) {
            tallies[(third + 2) % 3] = empty_tally();
            round.next->last_turn = tally.next_turn;
            round.next->pauses = clock64() - started > CYCLES_PER_LAUNCH;
        }
        const unsigned wanted = gridDim.x * plan.tune / 8;
        const bool chooses = sweeps || (!STEPS && tally.awake > wanted + 1);
        if (chooses) {
            round.choose(tally.awake, wanted);
            grid.sync();
        }
        round.visit_all(chooses ? plan.chosen : plan.awake + round.own_half(),
                        chooses ? round.now->chosen : tally.awake, visit);
        grid.sync();
    }
}

} // namespace

#endif
