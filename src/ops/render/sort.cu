/* A counting sort of points into bins, a chunk of rows a block. Within a bin, the order is whatever
 * atomics make it. */
#include "ops/render/points.cuh"

namespace {

constexpr int THREADS = 512;

/* A point that reaches more bins of a row than this is shared by its warp. */
constexpr int MAX_BINS_ALONE = 8;

/* Calls `visit(point, bin, column, row, slice)` for every `step`th bin in each row of a point's. */
template <class Visit>
__device__ void for_bins(const lk_bins &bins, const Point &point, int start, int step,
                         Visit visit) {
    const Extent &x = point.along[LK_ALONG_X], &y = point.along[LK_ALONG_Y];
    const lk_span slices = point.along[LK_ALONG_Z].span;
    const int left = x.first_bin() + start;
#pragma unroll 1
    for (int slice = slices.first; slice <= slices.last && left <= x.last_bin(); slice++) {
        int row = y.first_bin(), column = left;
#pragma unroll 1
        do {
            visit(point, (slice * bins.down + row) * bins.across + column, column, row, slice);
            const bool wraps = column + step > x.last_bin();
            column = wraps ? left : column + step;
            row += wraps;
        } while (row <= y.last_bin());
    }
}

/* Filing goes backwards, to start with the rows that counting has left in the cache. */
template <bool FILES>
__device__ unsigned my_chunk() {
    return FILES ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
}

template <bool FILES>
__device__ unsigned *my_cursors(const lk_bins &bins) {
    return bins.cursors + my_chunk<FILES>() % bins.copies * bins.count;
}

struct Tally {
    unsigned drawn, skipped;
};

/* Visits the bins of each point of the block's chunk. */
template <class Real, int AXES, bool FILES, class Visit>
__device__ Tally for_chunk(const lk_render_plan &plan, const lk_bins &bins, Visit visit) {
    constexpr int N = AXES == 3 ? 1 : 2;
    const unsigned end = min((my_chunk<FILES>() + 1) * LK_CHUNK_ROWS, unsigned(plan.rows));
    Tally tally = {};
#pragma unroll 1
    for (unsigned first = my_chunk<FILES>() * LK_CHUNK_ROWS; first < end; first += N * THREADS) {
        unsigned rows[N];
        Point points[N];
#pragma unroll
        for (int i = 0; i < N; i++)
            rows[i] = min(first + i * THREADS + threadIdx.x, end - 1);
        read_points<Real, AXES>(plan, rows, points);
#pragma unroll
        for (int i = 0; i < N; i++) {
            Point &point = points[i];
            Extent &x = point.along[LK_ALONG_X];
            const bool exists = first + i * THREADS + threadIdx.x < end, valid = point.is_valid();
            const bool drawn = exists & valid & point.reaches_image();
            const bool wide = drawn & (x.last_bin() - x.first_bin() >= MAX_BINS_ALONE);
            tally.drawn += drawn;
            tally.skipped += exists & !valid;
            for (int along = 0; FILES && along < LK_ALONG_Z; along++)
                point.along[along].magnify(plan.axes[along].model);
            if (drawn && !wide)
                for_bins(bins, point, 0, 1, visit);
            for (unsigned lanes = __ballot_sync(ALL_LANES, wide); lanes; lanes &= lanes - 1)
                for_bins(bins, point.of_lane(__ffs(lanes) - 1), threadIdx.x % WARP, WARP, visit);
        }
    }
    return tally;
}

/* Takes `count` places from `total` for each lane, with one atomic, and returns the first. */
template <class Count>
__device__ Count reserve(Count *total, unsigned count) {
    const int lane = threadIdx.x % WARP;
    Count through_mine = count, start = 0;
    for (int distance = 1; distance < WARP; distance *= 2) {
        const Count earlier = __shfl_up_sync(ALL_LANES, through_mine, distance);
        through_mine += lane >= distance ? earlier : 0;
    }
    if (lane == WARP - 1 && through_mine)
        start = atomicAdd(total, through_mine);
    return __shfl_sync(ALL_LANES, start, WARP - 1) + through_mine - count;
}

/* A store of half a sector makes the cache fetch the rest. Where runs are long enough, it costs
 * less to pad them with an entry of no intensity. */
__device__ unsigned padded(const lk_bins &bins, unsigned count) {
    return bins.count <= LK_CHUNK_ROWS / 4 ? (count + 1) & ~1u : count;
}

template <class Real, int AXES, bool IN_RUNS>
__global__ void __launch_bounds__(THREADS, 1024 / THREADS)
    count(const __grid_constant__ lk_render_plan plan, const __grid_constant__ lk_bins bins) {
    __shared__ unsigned in_chunk[IN_RUNS ? LK_MAX_BINS_IN_RUNS : 1], both_tallies;

    for (unsigned bin = threadIdx.x; IN_RUNS && bin < bins.count; bin += THREADS)
        in_chunk[bin] = 0;
    if (threadIdx.x == 0)
        both_tallies = 0;
    __syncthreads();

    unsigned *const counts = IN_RUNS ? in_chunk : my_cursors<false>(bins);
    const Tally tally =
        for_chunk<Real, AXES, false>(plan, bins, [&](const Point &, unsigned bin, int, int, int) {
            atomicAdd(&counts[bin], 1);
        });
    static_assert(LK_CHUNK_ROWS < 1 << 16);
    atomicAdd(&both_tallies, tally.drawn | tally.skipped << 16);
    __syncthreads();

    for (unsigned bin = threadIdx.x; IN_RUNS && bin < bins.count; bin += THREADS) {
        const unsigned length = in_chunk[bin];
        bins.runs[blockIdx.x * bins.count + bin] = {
            length ? atomicAdd(&bins.cursors[bin], padded(bins, length)) : 0, length};
    }
    if (threadIdx.x == 0) {
        atomicAdd(&bins.totals->drawn, both_tallies & 0xffff);
        atomicAdd(&bins.totals->skipped, both_tallies >> 16);
    }
}

/* The order of bins in memory does not matter, so this needs no scan. */
__global__ void allot(const lk_bins bins) {
    const unsigned bin = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned count = 0;
    for (unsigned copy = 0; bin < bins.count && copy < bins.copies; copy++)
        count += bins.cursors[copy * bins.count + bin];
    unsigned jobs = (count + LK_JOB_ENTRIES - 1) / LK_JOB_ENTRIES;
    unsigned first = reserve(&bins.totals->entries, count);
    unsigned long long job = reserve(&bins.totals->jobs, jobs);
    for (unsigned copy = 0, place = first; count && copy < bins.copies; copy++) {
        const unsigned its_count = bins.cursors[copy * bins.count + bin];
        bins.cursors[copy * bins.count + bin] = place;
        place += its_count;
    }
    for (; jobs && job < bins.job_room; jobs--) {
        const unsigned share = count / jobs;
        bins.jobs[job++] = {bin, first, share};
        first += share;
        count -= share;
    }
}

template <int AXES>
__device__ lk_bin_entry entry_of(const lk_render_plan &plan, const Point &point, int column,
                                 int row, int slice) {
    const Extent &x = point.along[LK_ALONG_X], &y = point.along[LK_ALONG_Y];
    const Extent &z = point.along[LK_ALONG_Z];
    float intensity = point.intensity;
    if (AXES == 3)
        intensity *=
            lk_weight(plan.axes[LK_ALONG_Z].model,
                      lk_distance_to_first(z.span, z.place, z.sigma) + float(slice - z.span.first),
                      lk_sharpness(z.sigma));
    return {x.from_centre_of(column), y.from_centre_of(row), x.sigma, intensity};
}

__device__ void store(const lk_bins &bins, unsigned place, lk_bin_entry entry, float sigma_y) {
    bins.entries[place] = entry;
    if (bins.sigmas_y)
        bins.sigmas_y[place] = sigma_y;
}

template <class Real, int AXES>
__global__ void __launch_bounds__(THREADS, 1024 / THREADS)
    file_singly(const __grid_constant__ lk_render_plan plan, const __grid_constant__ lk_bins bins) {
    if (bins.totals->entries > bins.entry_room)
        return;
    unsigned *const cursors = my_cursors<true>(bins);
    for_chunk<Real, AXES, true>(
        plan, bins, [&](const Point &point, unsigned bin, int column, int row, int slice) {
            store(bins, atomicAdd(&cursors[bin], 1),
                  entry_of<AXES>(plan, point, column, row, slice), point.along[LK_ALONG_Y].sigma);
        });
}

/* Sorts the chunk in shared memory, as far as it has `room`, so that runs are stored together. */
template <class Real, int AXES>
__global__ void __launch_bounds__(THREADS, 1024 / THREADS)
    file_in_runs(const __grid_constant__ lk_render_plan plan, const __grid_constant__ lk_bins bins,
                 const unsigned room) {
    lk_bin_entry *const entries = shared_memory<lk_bin_entry>();
    unsigned *const cursors = reinterpret_cast<unsigned *>(entries + room);
    unsigned *const shifts = cursors + bins.count; /* from a place here to that in memory */
    unsigned *const total = shifts + bins.count;
    float *const sigmas_y = reinterpret_cast<float *>(total + 1);
    uint16_t *const bin_at = reinterpret_cast<uint16_t *>(sigmas_y + (bins.sigmas_y ? room : 0));
    const auto put = [&](unsigned place, unsigned bin, lk_bin_entry entry, float sigma_y) {
        if (place >= room)
            return store(bins, place + shifts[bin], entry, sigma_y);
        entries[place] = entry;
        bin_at[place] = bin;
        if (bins.sigmas_y)
            sigmas_y[place] = sigma_y;
    };

    if (bins.totals->entries > bins.entry_room)
        return;
    if (threadIdx.x == 0)
        *total = 0;
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin - threadIdx.x < bins.count; bin += THREADS) {
        const lk_bin_run run =
            bin < bins.count ? bins.runs[my_chunk<true>() * bins.count + bin] : lk_bin_run{};
        const unsigned start = bin < bins.count ? bins.cursors[bin] : 0;
        const unsigned place = reserve(total, padded(bins, run.length));
        if (!run.length)
            continue;
        cursors[bin] = place;
        shifts[bin] = start + run.offset - place;
        if (padded(bins, run.length) > run.length)
            put(place + run.length, bin, {0, 0, 1, 0}, 1);
    }
    __syncthreads();
    for_chunk<Real, AXES, true>(
        plan, bins, [&](const Point &point, unsigned bin, int column, int row, int slice) {
            put(atomicAdd(&cursors[bin], 1), bin, entry_of<AXES>(plan, point, column, row, slice),
                point.along[LK_ALONG_Y].sigma);
        });
    __syncthreads();
    const unsigned end = min(*total, room);
    for (unsigned place = threadIdx.x; place < end; place += THREADS)
        store(bins, place + shifts[bin_at[place]], entries[place],
              bins.sigmas_y ? sigmas_y[place] : 0);
}

template <int N>
struct Axes {
    static constexpr int COUNT = N;
};

/* Calls `run` with samples of the types that shape a kernel. */
template <class Run>
cudaError_t with_types(const lk_render_plan &plan, Run run) {
    return plan.has_z       ? run(0.0, Axes<3>())
           : plan.in_floats ? run(0.0f, Axes<2>())
                            : run(0.0, Axes<2>());
}

} // namespace

cudaError_t lk_launch_count(const lk_gpu *gpu, const lk_render_plan *plan, const lk_bins *bins) {
    const cudaError_t error = with_types(*plan, [&](auto real, auto axes) {
        using Real = decltype(real);
        constexpr int AXES = decltype(axes)::COUNT;
        return launch_blocks(bins->runs ? count<Real, AXES, true> : count<Real, AXES, false>, gpu,
                             lk_divide_up(plan->rows, LK_CHUNK_ROWS), THREADS, 0, *plan, *bins);
    });
    const int threads = 4 * WARP;
    return error ? error
                 : launch_blocks(allot, gpu, lk_divide_up(bins->count, threads), threads, 0, *bins);
}

cudaError_t lk_launch_file(const lk_gpu *gpu, const lk_render_plan *plan, const lk_bins *bins) {
    /* Two blocks to a multiprocessor, if it is large enough. */
    const int shared_bytes = lk_max(gpu->shared_bytes / 2 - 1024, 64 << 10);
    const int entry_bytes =
        sizeof(lk_bin_entry) + sizeof(uint16_t) + (bins->sigmas_y ? sizeof(float) : 0);
    const unsigned room = (shared_bytes - (2 * bins->count + 1) * sizeof(unsigned)) / entry_bytes;
    const unsigned chunks = lk_divide_up(plan->rows, LK_CHUNK_ROWS);
    return with_types(*plan, [&](auto real, auto axes) {
        using Real = decltype(real);
        constexpr int AXES = decltype(axes)::COUNT;
        if (!bins->runs)
            return launch_blocks(file_singly<Real, AXES>, gpu, chunks, THREADS, 0, *plan, *bins);
        return launch_blocks(file_in_runs<Real, AXES>, gpu, chunks, THREADS, shared_bytes, *plan,
                             *bins, room);
    });
}
