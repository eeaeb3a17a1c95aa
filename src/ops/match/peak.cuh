/* The block that ends a tile picks its best score, and the one that ends a template its peak. */
#ifndef LK_OPS_MATCH_PEAK_CUH
#define LK_OPS_MATCH_PEAK_CUH

#include "cuda/launch.cuh"
#include "ops/match/launch.h"
#include "ops/match/score.h"

namespace {

constexpr int THREADS = 256, BANDS_IN_FLIGHT = 8;

struct Best {
    double merit;
    int place;

    __device__ void consider(double other_merit, int other_place) {
        if (other_merit > merit || (other_merit == merit && other_place < place))
            *this = {other_merit, other_place};
    }

    __device__ void gather(int lanes) {
        for (int distance = lanes / 2; distance; distance /= 2)
            consider(__shfl_xor_sync(ALL_LANES, merit, distance),
                     __shfl_xor_sync(ALL_LANES, place, distance));
    }
};

/* Every thread gets the result. `turn` keeps two calls apart. */
__device__ Best best_of_block(Best best, int turn) {
    constexpr int WARPS = THREADS / WARP;
    __shared__ Best of_warps[2][WARPS];
    best.gather(WARP);
    if (threadIdx.x % WARP == 0)
        of_warps[turn][threadIdx.x / WARP] = best;
    __syncthreads();
    best = of_warps[turn][threadIdx.x % WARPS];
    best.gather(WARPS);
    return best;
}

/* Other blocks wrote these, so they are read past this one's cache. */
__device__ lk_position_sums read_partial(const lk_position_sums *from, bool is_zncc) {
    const long long *words = reinterpret_cast<const long long *>(from);
    return {{__ldcg(words)}, {is_zncc ? __ldcg(words + 1) : 0}, {is_zncc ? __ldcg(words + 2) : 0}};
}

/* Takes a thread through its positions in a part of a window, without dividing at each. */
struct Walk {
    lk_positions part;
    int y, x, down, across;

    __device__ explicit Walk(lk_positions positions) : part(positions) {
        const int width = part.right - part.left;
        y = part.top + threadIdx.x / width;
        x = part.left + threadIdx.x % width;
        down = THREADS / width;
        across = THREADS % width;
    }

    __device__ bool goes_on() const {
        return y < part.bottom;
    }

    __device__ void step() {
        const bool wraps = x + across >= part.right;
        y += down + wraps;
        x += across - wraps * (part.right - part.left);
    }
};

/* Whether this block is the last of `count` to get here; it then sees what the others wrote. The
 * counter goes back to 0 by itself, for the next frame. */
__device__ bool arrives_last(unsigned *counter, unsigned count) {
    __syncthreads();
    if (count == 1)
        return true;
    unsigned before = 0;
    if (threadIdx.x == 0)
        asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                     : "=r"(before)
                     : "l"(counter), "r"(count - 1)
                     : "memory");
    return __syncthreads_or(before == count - 1);
}

__device__ __forceinline__ double score_bands(const lk_match_launch &job, const lk_share &share,
                                              const lk_template &pattern, int at, bool is_zncc,
                                              bool exact) {
    const lk_position_sums *partials = job.state.partials + share.first_partial + at;
    const int positions = pattern.rows * pattern.columns;
    lk_position_sums sums = {};
#pragma unroll 1
    for (int first = 0; first < share.bands; first += BANDS_IN_FLIGHT) {
        lk_position_sums parts[BANDS_IN_FLIGHT] = {};
#pragma unroll
        for (int k = 0; k < BANDS_IN_FLIGHT; k++)
            if (first + k < share.bands)
                parts[k] = read_partial(partials + (first + k) * positions, is_zncc);
#pragma unroll
        for (int k = 0; k < BANDS_IN_FLIGHT; k++)
            lk_add_position_sums(&sums, parts[k], exact);
    }
    return lk_score_of(sums, &pattern, is_zncc, exact);
}

__device__ __forceinline__ Best finish_tile(const lk_match_launch &job, const lk_share &share,
                                            const lk_template &pattern, lk_positions tried,
                                            lumik_metric metric, bool exact) {
    double *scores = job.state.scores + pattern.first_score;
    Best best = {-INFINITY, tried.top * pattern.columns + tried.left};
#pragma unroll 1
    for (Walk walk(share.tile); walk.goes_on(); walk.step()) {
        const int at = walk.y * pattern.columns + walk.x;
        const double score = !lk_is_among(tried, walk.y, walk.x) ? NAN
                             : share.bands == 1                  ? scores[at]
                                                : score_bands(job, share, pattern, at,
                                                              metric == LUMIK_METRIC_ZNCC, exact);
        scores[at] = score;
        if (job.scores)
            job.scores[pattern.first_score + at] = score + 0.0;
        best.consider(lk_sense_of(metric) * score, at);
    }
    return best_of_block(best, 0);
}

/* Of the tiles' best positions, leaving out those within `radius` of (y, x). */
__device__ Best best_of_tiles(const lk_match_launch &job, const lk_share &share, int columns,
                              Best best, int y, int x, int radius) {
    const lk_tile_state *tiles = job.state.tiles + share.first_tile;
    for (int i = threadIdx.x; i < share.tiles; i += THREADS) {
        const int place = __ldcg(&tiles[i].place);
        if (max(abs(place / columns - y), abs(place % columns - x)) > radius)
            best.consider(__ldcg(&tiles[i].merit), place);
    }
    return best;
}

/* `best` is that of this block's tile. */
__device__ __forceinline__ void finish_template(const lk_match_launch &job, const lk_share &share,
                                                const lk_template &pattern, lk_positions tried,
                                                lumik_metric metric, Best best) {
    const double sense = lk_sense_of(metric), *scores = job.state.scores + pattern.first_score;
    const int radius = job.rules.peak_radius;
    __shared__ double around[9];
    if (threadIdx.x < 9)
        around[threadIdx.x] = NAN;
    __syncthreads();
    if (share.tiles > 1)
        best = best_of_block(best_of_tiles(job, share, pattern.columns, best, 0, 0, -1), 0);
    const int y = best.place / pattern.columns, x = best.place % pattern.columns;

    /* A tile that meets the peak may hide the runner-up behind its own best. */
    const int reach = radius + LK_MATCH_TILE;
    Best other = {-INFINITY, 0};
    if (share.tiles > 1)
        other = best_of_tiles(job, share, pattern.columns, other, y, x, radius);
#pragma unroll 1
    for (Walk walk({max(y - reach, tried.top), min(y + reach + 1, tried.bottom),
                    max(x - reach, tried.left), min(x + reach + 1, tried.right)});
         walk.goes_on(); walk.step()) {
        const double *from = scores + walk.y * pattern.columns + walk.x;
        const double score = share.tiles > 1 ? __ldcg(from) : *from;
        const int dy = walk.y - y, dx = walk.x - x, distance = max(abs(dy), abs(dx));
        if (distance <= 1)
            around[3 * dy + dx + 4] = score;
        if (distance > radius)
            other.consider(sense * score, 0);
    }
    other = best_of_block(other, 1);
    if (threadIdx.x != 0)
        return;
    double near[9];
#pragma unroll
    for (int i = 0; i < 9; i++)
        near[i] = around[i];
    *reinterpret_cast<lk_match_record *>(job.records + share.index * job.record_stride) =
        lk_record_of(metric, &pattern, tried, y, x, near,
                     other.merit > -INFINITY ? sense * other.merit : NAN);
}

} // namespace

#endif
