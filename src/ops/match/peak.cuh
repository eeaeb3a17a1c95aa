/* A block picks the best of a template's scores. */
#ifndef LK_OPS_MATCH_PEAK_CUH
#define LK_OPS_MATCH_PEAK_CUH

#include "cuda/launch.cuh"
#include "ops/match/launch.h"
#include "ops/match/score.h"

namespace {

constexpr int THREADS = 256;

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
__device__ lk_position_sums read_partial(const lk_position_sums *from) {
    const long long *words = reinterpret_cast<const long long *>(from);
    return {{__ldcg(words)}, {__ldcg(words + 1)}, {__ldcg(words + 2)}};
}

__device__ void finish_template(const lk_match_launch &job, const lk_share &share,
                                const lk_template &pattern, bool is_zncc, bool exact) {
    const lk_positions tried = lk_tried_positions(&pattern, job.frame.height, job.frame.width);
    const int positions = pattern.rows * pattern.columns;
    const double sense = lk_sense_of(job.rules.metric);
    double *scores = job.state.scores + pattern.first_score;
    const lk_position_sums *partials = job.state.partials + share.first_partial;

    Best best = {-INFINITY, tried.top * pattern.columns + tried.left};
    for (int at = threadIdx.x; at < positions; at += THREADS) {
        double score = NAN;
        if (!lk_is_among(tried, at / pattern.columns, at % pattern.columns)) {
            scores[at] = score;
        } else if (share.bands == 1) {
            score = __ldcg(scores + at);
        } else {
            lk_position_sums sums = {};
#pragma unroll 8
            for (int band = 0; band < share.bands; band++)
                lk_add_position_sums(&sums, read_partial(partials + band * positions + at), exact);
            scores[at] = score = lk_score_of(sums, &pattern, is_zncc, exact);
        }
        if (job.scores)
            job.scores[pattern.first_score + at] = score + 0.0;
        best.consider(sense * score, at);
    }
    best = best_of_block(best, 0);
    const int y = best.place / pattern.columns, x = best.place % pattern.columns;

    __shared__ double around[9];
    if (threadIdx.x < 9) {
        const int dy = threadIdx.x / 3 - 1, dx = threadIdx.x % 3 - 1;
        around[threadIdx.x] = lk_is_among(tried, y + dy, x + dx)
                                  ? __ldcg(scores + best.place + dy * pattern.columns + dx)
                                  : NAN;
    }
    Best other = {-INFINITY, 0};
    for (int at = threadIdx.x; at < positions; at += THREADS)
        if (max(abs(at / pattern.columns - y), abs(at % pattern.columns - x)) >
            job.rules.peak_radius)
            other.consider(sense * __ldcg(scores + at), at);
    other = best_of_block(other, 1);
    if (threadIdx.x == 0)
        *reinterpret_cast<lk_match_record *>(job.records + share.index * job.record_stride) =
            lk_record_of(&job.rules, &pattern, tried, y, x, around,
                         other.merit > -INFINITY ? sense * other.merit : NAN);
}

} // namespace

#endif
