/* Draws jobs. Each warp owns a tile of the bin, and lists the entries that reach it. It then takes
 * them 32 at a time: each lane writes the weights of one, and the warp adds their outer products.
 */
#include "ops/render/outer.cuh"
#include "ops/render/profile.h"
#include "ops/render/render_launch.h"

namespace {

constexpr int TILES_A_SIDE = LK_BIN_SIDE / TILE, WARPS = TILES_A_SIDE * TILES_A_SIDE;

/* Bounds what the tensor cores lose by rounding down. */
constexpr int ENTRIES_PER_SUM = 1024;

struct Workspace {
    Weights across, down; /* zero between uses */
    uint16_t listed[LK_JOB_ENTRIES];
    int counts[WARPS]; /* that each warp has listed here */
    float greatest;    /* intensity that this one has seen */
};

/* The entries of a job, as a tile sees them. */
template <bool ROUND>
struct Entries {
    const lk_bin_entry *entries;
    const float *sigmas_y;

    struct Entry : lk_bin_entry {
        float sigma_y;
    };

    __device__ Entries from(unsigned i) const {
        return {entries + i, sigmas_y + i};
    }

    __device__ Entry operator[](unsigned i) const {
        const float4 entry = __ldg(reinterpret_cast<const float4 *>(entries) + i);
        return {{entry.x, entry.y, entry.z, entry.w}, ROUND ? entry.z : __ldg(sigmas_y + i)};
    }
};

__device__ float power_of_two(int exponent) {
    return __int_as_float((exponent + 127) << 23);
}

__device__ int exponent_of(float value) {
    return int(__float_as_uint(value) >> 23 & 0xff) - 127;
}

/* Halves have little range. So intensities are taken relative to the greatest, and each axis bears
 * half of the orders of magnitude by which one falls short. */
struct Scaling {
    static constexpr int TOP = 13, RANGE = 30;
    int exponent;

    __device__ explicit Scaling(float greatest)
        : exponent(clamp(exponent_of(greatest), -96, 126)) {}

    /* Fainter points need a Scaling of their own. */
    __device__ float faintest() const {
        return exponent > -96 ? power_of_two(exponent - RANGE) : 0;
    }

    __device__ float2 split(float intensity) const {
        const int half = clamp((exponent - exponent_of(intensity)) >> 1, 0, RANGE);
        return {intensity * power_of_two(-exponent) * power_of_two(TOP + half),
                power_of_two(TOP - half)};
    }

    __device__ float restore(float sum) const {
        return sum * power_of_two(exponent - 2 * TOP);
    }
};

/* One axis of an entry, in a tile. Its pixels are taken in pairs: an even one and an odd one. */
template <lumik_model MODEL>
struct Profile {
    unsigned *places[2]; /* all by parity, for the first pair */
    int lengths[2];
    float distances[2];
    bool starts_odd;
    float sharpness, scale;

    __device__ Profile(Weights &weights, float position, float sigma, float cutoff, float factor,
                       bool exists)
        : scale(factor) {
        const float reach = lk_reach_of(MODEL, sigma, cutoff);
        const lk_span span = lk_span_between(MODEL, 0, position - reach, position + reach, TILE);
        const int firsts[] = {(span.first + 1) & ~1, span.first | 1},
                  last = exists ? span.last : -1;
        for (int parity = 0; parity < 2; parity++) {
            places[parity] =
                &weights.at(parity, threadIdx.x % WARP) + (firsts[parity] - parity) * WARP;
            lengths[parity] = last - firsts[parity] + 1;
            distances[parity] = float(firsts[parity]) - position;
        }
        starts_odd = span.first & 1;
        asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(sharpness) : "f"(sigma));
    }

    __device__ int length() const {
        return max(lengths[0], lengths[1]);
    }
    __device__ bool is_wide() const {
        return sharpness < LK_WIDE_SHARPNESS;
    }

    __device__ void put_pair(int done, unsigned even, unsigned odd) const {
        if (done < lengths[0])
            places[0][done * WARP] = even;
        if (done < lengths[1])
            places[1][done * WARP] = odd;
    }

    __device__ void write_peaks(int done) const {
        const auto weigh = [&](float distance) {
            return as_two_halves(
                scale * lk_peak_weight(done ? distance + float(done) : distance, sharpness));
        };
        put_pair(done, weigh(distances[0]), weigh(distances[1]));
    }

    __device__ void write_wide_fluxes(int done, const lk_series &series) const {
        const auto weigh = [&](float distance) {
            return as_two_halves(lk_wide_flux_weight(series, distance + float(done), sharpness));
        };
        put_pair(done, weigh(distances[0]), weigh(distances[1]));
    }

    __device__ void write_narrow_fluxes() const {
        const float edge = fminf(distances[0], distances[1]) - 0.5f;
        float tail = lk_signed_tail(edge, sharpness), step = 0;
#pragma unroll 1
        for (int done = 0; done < length(); done += 2) {
            const float middle = lk_signed_tail(edge + ++step, sharpness);
            const unsigned first = as_two_halves(scale * lk_flux_between(tail, middle));
            tail = lk_signed_tail(edge + ++step, sharpness);
            const unsigned second = as_two_halves(scale * lk_flux_between(middle, tail));
            put_pair(done, starts_odd ? second : first, starts_odd ? first : second);
        }
    }
};

/* Unrolled in full, so that every offset is a constant. */
template <class Step>
__device__ __forceinline__ void for_pairs(int length, Step step) {
#pragma unroll
    for (int done = 0; done < TILE; done += 2) {
        if (done >= length)
            break;
        step(done);
    }
}

template <lumik_model MODEL>
__device__ __forceinline__ void add_points(Sums &sums, Workspace &space, Profile<MODEL> x,
                                           Profile<MODEL> y) {
    const int length = max(x.length(), y.length());
    if (MODEL == LUMIK_MODEL_PEAK) {
        for_pairs(length, [&](int done) {
            x.write_peaks(done);
            y.write_peaks(done);
        });
    } else {
        if (x.is_wide() || y.is_wide()) {
            const lk_series across = lk_series_of(x.sharpness, x.scale),
                            down = lk_series_of(y.sharpness, y.scale);
            for_pairs(length, [&](int done) {
                x.write_wide_fluxes(done, across);
                y.write_wide_fluxes(done, down);
            });
        }
        if (!x.is_wide())
            x.write_narrow_fluxes();
        if (!y.is_wide())
            y.write_narrow_fluxes();
    }
    __syncwarp();
    add_outer_products(sums, space.down, space.across);
    __syncwarp();
    for_pairs(length, [&](int done) {
        x.put_pair(done, 0, 0);
        y.put_pair(done, 0, 0);
    });
}

__device__ float warp_max(float value) {
    for (int distance = 1; distance < WARP; distance *= 2)
        value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
}

struct List {
    const uint16_t *places; /* in the job */
    int count;
    float greatest; /* no intensity is greater */
};

__device__ unsigned shared_address(const void *pointer) {
    return __cvta_generic_to_shared(pointer);
}

/* Adds the values of the lanes that want it to a list in shared memory. As plain code, the store
 * becomes a branch that works out its address anew. */
__device__ void append(unsigned &end, bool wanted, uint16_t value) {
    const unsigned lanes = __ballot_sync(ALL_LANES, wanted);
    const unsigned place = end + 2 * __popc(lanes & ((1u << threadIdx.x % WARP) - 1));
    asm volatile("{.reg .pred wanted; setp.ne.u32 wanted, %2, 0; @wanted st.shared.u16 [%0], %1;}"
                 :
                 : "r"(place), "h"(value), "r"(unsigned(wanted))
                 : "memory");
    end += 2 * __popc(lanes);
}

/* Each warp looks through a share of the job for all the tiles, and then gathers its own list. */
template <lumik_model MODEL, bool ROUND>
__device__ List list_entries(Workspace *spaces, int warp, const Entries<ROUND> &job, int count,
                             float cutoff) {
    static_assert(WARPS == 4 && LK_JOB_ENTRIES % (WARPS * WARP) == 0);
    constexpr int IN_FLIGHT = LK_ENTRIES_OVERREAD / WARP;

    const int lane = threadIdx.x % WARP, share = (count + WARPS * WARP - 1) / (WARPS * WARP) * WARP;
    const int start = warp * share, end = min(start + share, count);
    /* Generous: an entry that just misses a tile does no harm there. */
    const float margin = MODEL == LUMIK_MODEL_PEAK ? 0 : 0.5f, sigmas = (cutoff + margin) * 1.0001f;
    const float slack = margin + 0.001f;
    unsigned ends[WARPS];
    for (int tile = 0; tile < WARPS; tile++)
        ends[tile] = shared_address(&spaces[tile].listed[start]);
    float greatest = 0;
    for (int first = start; first < end; first += IN_FLIGHT * WARP) {
        const Entries<ROUND> rest = job.from(first + lane);
        typename Entries<ROUND>::Entry entries[IN_FLIGHT];
#pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++)
            entries[k] = rest[k * WARP];
#pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++) {
            const auto &entry = entries[k];
            const int place = first + k * WARP + lane;
            const bool exists = (place < end) & (entry.intensity != 0);
            /* The tiles meet between pixels -1 and 0. */
            const bool columns[] = {exists && fmaf(-sigmas, entry.sigma, entry.x) <= slack - 1,
                                    exists && fmaf(sigmas, entry.sigma, entry.x) >= -slack};
            const bool rows[] = {fmaf(-sigmas, entry.sigma_y, entry.y) <= slack - 1,
                                 fmaf(sigmas, entry.sigma_y, entry.y) >= -slack};
            greatest = exists ? fmaxf(greatest, fabsf(entry.intensity)) : greatest;
#pragma unroll
            for (int tile = 0; tile < WARPS; tile++)
                append(ends[tile], rows[tile / 2] & columns[tile % 2], place);
        }
    }
    greatest = warp_max(greatest);
    if (lane == 0) {
        spaces[warp].greatest = greatest;
        for (int tile = 0; tile < WARPS; tile++)
            spaces[tile].counts[warp] =
                (ends[tile] - shared_address(&spaces[tile].listed[start])) / 2;
    }
    __syncthreads();

    uint16_t *const listed = spaces[warp].listed;
    const int *const counts = spaces[warp].counts;
    List list = {listed, counts[0], spaces[0].greatest};
    for (int other = 1; other < WARPS; other++) {
#pragma unroll 1
        for (int i = lane, length = counts[other]; i - lane < length; i += WARP) {
            const uint16_t place = listed[other * share + i];
            __syncwarp();
            if (i < length)
                listed[list.count + i] = place;
        }
        list.count += counts[other];
        list.greatest = fmaxf(list.greatest, spaces[other].greatest);
    }
    return list;
}

__device__ void add_to_image(const Image &out, Tile tile, const Sums &sums, Scaling scaling) {
    char *const corner = out.pixel(tile.plane, tile.y + Sums::row(0), tile.x + Sums::column(0));
#pragma unroll
    for (int j = 0; j < Sums::COLUMNS; j++) {
        char *pixel = corner + (Sums::column(j) - Sums::column(0)) * out.pixel_stride;
#pragma unroll
        for (int i = 0; i < Sums::ROWS; i++, pixel += 8 * out.row_stride)
            if ((sums.at[i][j] != 0) & (tile.y + Sums::row(i) < out.height) &
                (tile.x + Sums::column(j) < out.width))
                atomicAdd(reinterpret_cast<float *>(pixel), scaling.restore(sums.at[i][j]));
    }
}

/* Adds up the listed entries that are no brighter than `list.greatest`, but for those too faint to
 * share its scale, and returns the greatest intensity of these. */
template <lumik_model MODEL, bool ROUND>
__device__ float sum_entries(Sums &sums, Workspace &space, const Entries<ROUND> &job, List list,
                             float2 to_tile, float cutoff) {
    const int lane = threadIdx.x % WARP;
    const Scaling scaling(list.greatest);
    const auto fetch = [&](int first) {
        return job[list.places[min(first + lane, list.count - 1)]];
    };
    auto next = fetch(0);
    float greatest_left = 0;
#pragma unroll 1
    for (int first = 0; first < list.count; first += WARP) {
        const float magnitude = fabsf(next.intensity);
        const bool too_faint = magnitude < scaling.faintest();
        const bool taken = (first + lane < list.count) & (magnitude <= list.greatest) & !too_faint;
        greatest_left = too_faint ? fmaxf(greatest_left, magnitude) : greatest_left;
        const float2 factors = scaling.split(next.intensity);
        const Profile<MODEL> x(space.across, next.x + to_tile.x, next.sigma, cutoff, factors.x,
                               taken);
        const Profile<MODEL> y(space.down, next.y + to_tile.y, next.sigma_y, cutoff, factors.y,
                               taken);
        next = fetch(first + WARP);
        add_points(sums, space, x, y);
    }
    return warp_max(greatest_left);
}

/* ROUND entries have one sigma for both axes. */
template <lumik_model MODEL, bool ROUND>
__global__ void __launch_bounds__(WARPS *WARP, 4)
    draw(const lk_bins bins, const Image out, const float cutoff) {
    const int warp = __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0); /* into a uniform register */
    Workspace &space = shared_memory<Workspace>()[warp];
    const lk_bin_job job = bins.jobs[blockIdx.x];
    const int left = warp % TILES_A_SIDE * TILE, top = warp / TILES_A_SIDE * TILE;
    const float2 to_tile = {float(LK_BIN_SIDE / 2 - left), float(LK_BIN_SIDE / 2 - top)};
    const Entries<ROUND> entries = {bins.entries + job.first, bins.sigmas_y + job.first};
    const List all =
        list_entries<MODEL>(shared_memory<Workspace>(), warp, entries, job.count, cutoff);
    if (!all.count)
        return;
    for (int i = threadIdx.x % WARP; i < int(2 * sizeof(Weights) / sizeof(uint4)); i += WARP)
        reinterpret_cast<uint4 *>(&space)[i] = {};
    __syncwarp();

    for (int first = 0; first < all.count; first += ENTRIES_PER_SUM) {
        List list = {all.places + first, min(all.count - first, ENTRIES_PER_SUM), all.greatest};
        while (list.greatest > 0) {
            Sums sums;
            const float greatest_left =
                sum_entries<MODEL>(sums, space, entries, list, to_tile, cutoff);
            unsigned bin = job.bin;
            asm volatile(
                ""
                : "+r"(bin)); /* or the addresses would be found early, and held throughout */
            const unsigned row = bin / bins.across;
            const Tile tile = {row / bins.down, int(row % bins.down) * LK_BIN_SIDE + top,
                               int(bin % bins.across) * LK_BIN_SIDE + left};
            add_to_image(out, tile, sums, Scaling(list.greatest));
            list.greatest = greatest_left;
        }
    }
}

constexpr int CLEAR_THREADS = 256, CLEAR_ROWS = 16;

__global__ void clear(const Tiles tiles, const Image image) {
    const Tile tile = tiles.mine();
    const int x = tile.x + threadIdx.x;
    for (int y = tile.y; x < image.width && y < min(tile.y + CLEAR_ROWS, image.height); y++)
        *reinterpret_cast<float *>(image.pixel(tile.plane, y, x)) = 0;
}

} // namespace

cudaError_t lk_launch_draw(const lk_gpu *gpu, const lk_render_plan *plan, const lk_bins *bins,
                           unsigned jobs) {
    /* The sort has made each point of a histogram a narrow peak on a pixel's centre. */
    const lk_axis &axis = plan->axes[LK_ALONG_X];
    const bool flux = axis.model == LUMIK_MODEL_FLUX;
    const auto kernel = bins->sigmas_y
                            ? flux ? draw<LUMIK_MODEL_FLUX, false> : draw<LUMIK_MODEL_PEAK, false>
                        : flux ? draw<LUMIK_MODEL_FLUX, true>
                               : draw<LUMIK_MODEL_PEAK, true>;
    return launch_blocks(kernel, gpu, jobs, WARPS * WARP, WARPS * sizeof(Workspace), *bins,
                         Image(plan->out), axis.cutoff);
}

cudaError_t lk_launch_clear(const lk_gpu *gpu, const lk_stack *image) {
    return launch(clear, gpu, Tiles(*image, CLEAR_ROWS, CLEAR_THREADS), CLEAR_THREADS, 0,
                  Image(*image));
}
