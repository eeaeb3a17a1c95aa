/* A block takes a share. It stages a piece of the template, and the frame under it, in shared
 * memory. A thread sums four positions side by side, so that it loads a word of each for all four.
 * Threads beyond those that the tile needs split the piece's rows with them. */
#include <type_traits>

#include <cuda_pipeline_primitives.h>

#include "ops/match/peak.cuh"

namespace {

constexpr int ABREAST = 4, ROWS_IN_FLIGHT = 3;
constexpr int PIECE_HEIGHT = 32, PIECE_WORDS = 32;
constexpr int AREA_HEIGHT = PIECE_HEIGHT + LK_MATCH_TILE - 1;
static_assert(LK_MATCH_TILE * LK_MATCH_TILE <= ABREAST * THREADS, "a tile needs more threads");

#define EACH(i) _Pragma("unroll") for (int i = 0; i < ABREAST; i++)

/* A word is four u8, an integer of 16 bits at most, or a double. */
template <class Pixel>
struct Words {
    static constexpr bool PACKED = std::is_same_v<Pixel, uint8_t>, EXACT = sizeof(Pixel) <= 2;
    static constexpr int PIXELS = PACKED ? 4 : 1;
    using Integer = std::conditional_t<std::is_signed_v<Pixel>, int, unsigned>;
    using Word = std::conditional_t<EXACT, Integer, double>;
    using Wide = std::conditional_t<std::is_signed_v<Pixel>, int64_t, uint64_t>;
    /* Over a piece. */
    using Sum = std::conditional_t<EXACT && !PACKED, Wide, Word>;
    /* So that the words which a warp loads at once lie in different banks. */
    static constexpr int AREA_PITCH = PIECE_WORDS + LK_MATCH_TILE / PIXELS + (PACKED ? 5 : 1);
};

template <class Pixel>
struct Staged {
    using W = Words<Pixel>;
    typename W::Word area[AREA_HEIGHT][W::AREA_PITCH], values[PIECE_HEIGHT][PIECE_WORDS + 1];
    std::conditional_t<W::PACKED, unsigned, uint8_t> mask[PIECE_HEIGHT][PIECE_WORDS + 1];
};

struct Piece {
    int y, x, height, width; /* in the template */
};

/* How the threads spread over rows of this many words, so that short rows leave few idle. */
struct Spread {
    int lanes, word, row, rows;

    __device__ explicit Spread(int words) {
        const int bits = words <= 8 ? 3 : words <= 16 ? 4 : 5;
        lanes = 1 << bits;
        word = threadIdx.x & (lanes - 1);
        row = threadIdx.x >> bits;
        rows = THREADS >> bits;
    }
};

__device__ int divide_up(unsigned value, unsigned divisor) {
    return (value + divisor - 1) / divisor;
}

template <class Pixel>
__device__ void stage_template(const lk_match_launch &job, const lk_template &pattern, Piece piece,
                               Staged<Pixel> &to) {
    using W = Words<Pixel>;
    const int words = divide_up(piece.width, W::PIXELS);
    const Spread spread(words);
    const int word = spread.word;
    const char *pixels = job.state.store + pattern.pixels, *mask = job.state.store + pattern.mask;
    if (word >= words)
        return;
#pragma unroll(W::PACKED ? 1 : 4)
    for (int y = spread.row; y < piece.height; y += spread.rows) {
        const int64_t at = int64_t{piece.y + y} * pattern.pitch + piece.x + word * W::PIXELS;
        if constexpr (W::PACKED) {
            const unsigned within = ~0u >> 8 * max(4 * word + 4 - piece.width, 0);
            __pipeline_memcpy_async(&to.values[y][word], pixels + at, sizeof(unsigned));
            to.mask[y][word] =
                pattern.mask ? *reinterpret_cast<const unsigned *>(mask + at) * 255 : within;
        } else {
            to.values[y][word] = reinterpret_cast<const Pixel *>(pixels)[at];
            if constexpr (!W::EXACT)
                to.values[y][word] -= pattern.level;
            to.mask[y][word] = !pattern.mask || mask[at];
        }
    }
}

/* Past the pixels that are needed, the last one repeats. No position that counts sees it. */
template <class Pixel>
__device__ void stage_area(const lk_match_launch &job, const lk_template &pattern,
                           lk_positions tile, Piece piece, Staged<Pixel> &to) {
    using W = Words<Pixel>;
    const lk_stack &frame = job.frame;
    const int columns = tile.right - tile.left, height = piece.height + tile.bottom - tile.top - 1;
    const int words =
        divide_up(piece.width, W::PIXELS) + divide_up(columns, ABREAST) * (ABREAST / W::PIXELS);
    const Spread spread(words);
    const int last = piece.width + columns - 2;
    const char *corner = lk_stack_pixel(&frame, 0, pattern.top + tile.top + piece.y,
                                        pattern.left + tile.left + piece.x);
    for (int word = spread.word; word < words; word += spread.lanes) {
        const char *sources[W::PIXELS];
#pragma unroll
        for (int i = 0; i < W::PIXELS; i++)
            sources[i] = corner + min(word * W::PIXELS + i, last) * frame.pixel_stride;
#pragma unroll 1
        for (int first = spread.row; first < height; first += ROWS_IN_FLIGHT * spread.rows) {
            typename W::Word loaded[ROWS_IN_FLIGHT];
#pragma unroll
            for (int k = 0; k < ROWS_IN_FLIGHT; k++) {
                const int64_t offset = min(first + k * spread.rows, height - 1) * frame.row_stride;
                const auto pixel = [&](int i) {
                    return __ldg(reinterpret_cast<const Pixel *>(sources[i] + offset));
                };
                if constexpr (W::PACKED)
                    loaded[k] = pixel(0) | pixel(1) << 8 | pixel(2) << 16 | pixel(3) << 24;
                else if constexpr (W::EXACT)
                    loaded[k] = pixel(0);
                else
                    loaded[k] = pixel(0) - pattern.level;
            }
#pragma unroll
            for (int k = 0; k < ROWS_IN_FLIGHT; k++)
                if (first + k * spread.rows < height)
                    to.area[first + k * spread.rows][word] = loaded[k];
        }
    }
}

template <class Sum>
struct Sums {
    Sum main, pixels, squares;
};

template <lumik_metric METRIC>
__device__ void add_four(Sums<unsigned> &sums, unsigned pixels, unsigned values, unsigned mask) {
    constexpr unsigned ONES = 0x01010101;
    if (METRIC == LUMIK_METRIC_ZNCC) {
        sums.pixels = __dp4a(pixels, mask & ONES, sums.pixels);
        sums.squares = __dp4a(pixels, pixels & mask, sums.squares);
    }
    if (METRIC < LUMIK_METRIC_SSD) {
        sums.main = __dp4a(pixels, values, sums.main);
    } else {
        const unsigned differences = __vabsdiffu4(pixels, values);
        sums.main = __dp4a(differences, mask & (METRIC == LUMIK_METRIC_SSD ? differences : ONES),
                           sums.main);
    }
}

template <lumik_metric METRIC, class Sum, class Word>
__device__ void add_one(Sums<Sum> &sums, Word pixel, Word value) {
    const auto add_product = [](Sum &sum, auto a, auto b) {
        if constexpr (std::is_integral_v<Sum>)
            sum += Sum(a) * b;
        else
            sum = fma(a, b, sum);
    };
    using Difference = std::conditional_t<std::is_integral_v<Word>, int, double>;
    const Difference difference = pixel - value;
    if (METRIC == LUMIK_METRIC_ZNCC) {
        sums.pixels += pixel;
        add_product(sums.squares, pixel, pixel);
    }
    if (METRIC < LUMIK_METRIC_SSD)
        add_product(sums.main, pixel, value);
    else if (METRIC == LUMIK_METRIC_SSD)
        add_product(sums.main, difference, difference);
    else
        sums.main += abs(difference);
}

/* A thread's positions in the tile, and its turn among those that have the same. */
struct Role {
    int y, x, slice, slices;
};

template <lumik_metric METRIC, class Pixel, class Sum>
__device__ void slide(const Staged<Pixel> &staged, Piece piece, Role role,
                      Sums<Sum> (&sums)[ABREAST]) {
    using W = Words<Pixel>;
    const int words = divide_up(piece.width, W::PIXELS);
    for (int y = role.slice; y < piece.height; y += role.slices) {
        const typename W::Word *area = staged.area[role.y + y] + role.x / W::PIXELS;
        typename W::Word held[ABREAST + 1];
#pragma unroll
        for (int i = 0; i < (W::PACKED ? 1 : ABREAST - 1); i++)
            held[i + 1] = *area++;
#pragma unroll 4
        for (int word = 0; word < words; word++) {
            const auto value = staged.values[y][word];
            const auto mask = staged.mask[y][word];
            if constexpr (W::PACKED) {
                held[0] = held[1];
                held[1] = area[word];
                EACH(i)
                add_four<METRIC>(sums[i], __funnelshift_r(held[0], held[1], 8 * i), value, mask);
            } else {
                held[ABREAST] = area[word];
                EACH(i) held[i] = held[i + 1];
                if (mask)
                    EACH(i) add_one<METRIC>(sums[i], held[i], value);
            }
        }
    }
}

template <class Sum>
__device__ lk_total total_of(Sum sum) {
    lk_total total;
    if constexpr (std::is_integral_v<Sum>)
        total.exact = sum;
    else
        total.real = sum;
    return total;
}

/* Leaves the scores of the tile, or the band's part of their sums. */
template <lumik_metric METRIC, class Pixel>
__device__ void sum_tile(const lk_match_launch &job, const lk_share &share,
                         const lk_template &pattern, lk_positions tile) {
    using W = Words<Pixel>;
    constexpr bool IS_ZNCC = METRIC == LUMIK_METRIC_ZNCC;
    __shared__ union {
        Staged<Pixel> staged;
        lk_total totals[IS_ZNCC ? 3 : 1][ABREAST * THREADS];
    } room;
    const int rows = tile.bottom - tile.top, columns = tile.right - tile.left;
    const int across = divide_up(columns, ABREAST), team = rows * across;
    const int own_slice = quotient(threadIdx.x, team), member = threadIdx.x - own_slice * team;
    const int own_row = quotient(member, across);
    const Role role = {own_row, (member - own_row * across) * ABREAST, own_slice,
                       quotient(THREADS, team)};

    lk_position_sums totals[ABREAST] = {};
    for (int y = share.first_row; y < share.end_row; y += PIECE_HEIGHT) {
        for (int x = 0; x < pattern.width; x += PIECE_WORDS * W::PIXELS) {
            const Piece piece = {y, x, min(PIECE_HEIGHT, share.end_row - y),
                                 min(PIECE_WORDS * W::PIXELS, pattern.width - x)};
            stage_template(job, pattern, piece, room.staged);
            __pipeline_commit();
            stage_area(job, pattern, tile, piece, room.staged);
            __pipeline_wait_prior(0);
            __syncthreads();
            Sums<typename W::Sum> sums[ABREAST] = {};
            if (role.slice < role.slices)
                slide<METRIC>(room.staged, piece, role, sums);
            EACH(i)
            lk_add_position_sums(
                &totals[i],
                {total_of(sums[i].main), total_of(sums[i].pixels), total_of(sums[i].squares)},
                W::EXACT);
            __syncthreads();
        }
    }
    EACH(i) {
        room.totals[0][ABREAST * threadIdx.x + i] = totals[i].main;
        if constexpr (IS_ZNCC) {
            room.totals[1][ABREAST * threadIdx.x + i] = totals[i].pixels;
            room.totals[2][ABREAST * threadIdx.x + i] = totals[i].squares;
        }
    }
    __syncthreads();
    for (int at = threadIdx.x; at < rows * columns; at += THREADS) {
        const int y = quotient(at, columns), x = at - y * columns;
        lk_position_sums sums = {};
        for (int slice = 0; slice < role.slices; slice++) {
            const int i = ABREAST * (slice * team + y * across) + x;
            lk_position_sums part = {room.totals[0][i], {}, {}};
            if constexpr (IS_ZNCC)
                part = {part.main, room.totals[1][i], room.totals[2][i]};
            lk_add_position_sums(&sums, part, W::EXACT);
        }
        const int place = (tile.top + y) * pattern.columns + tile.left + x;
        if (share.bands == 1)
            job.state.scores[pattern.first_score + place] =
                lk_score_of(sums, &pattern, IS_ZNCC, W::EXACT);
        else
            job.state.partials[share.first_partial + share.band * pattern.rows * pattern.columns +
                               place] = sums;
    }
}

template <lumik_metric METRIC, class Pixel>
__global__ void __launch_bounds__(THREADS, Words<Pixel>::PACKED ? 4 : 2)
    match(const __grid_constant__ lk_match_launch job) {
    const lk_share share = job.state.shares[blockIdx.x];
    const lk_template pattern = job.state.templates[share.index];
    const lk_positions tile =
        lk_within_frame(&pattern, share.tile, job.frame.height, job.frame.width);
    if (lk_has_positions(tile))
        sum_tile<METRIC, Pixel>(job, share, pattern, tile);
    lk_tile_state *state = job.state.tiles + share.first_tile + share.tile_number;
    if (!arrives_last(&state->finished_bands, share.bands))
        return;
    const lk_positions tried = lk_tried_positions(&pattern, job.frame.height, job.frame.width);
    const Best best = finish_tile(job, share, pattern, tried, METRIC, Words<Pixel>::EXACT);
    if (threadIdx.x == 0 && share.tiles > 1) {
        state->merit = best.merit;
        state->place = best.place;
    }
    if (arrives_last(job.state.finished + share.index, share.tiles))
        finish_template(job, share, pattern, tried, METRIC, best);
}

template <class Pixel>
auto kernel_for(lumik_metric metric) {
    return metric == LUMIK_METRIC_ZNCC  ? match<LUMIK_METRIC_ZNCC, Pixel>
           : metric == LUMIK_METRIC_CC  ? match<LUMIK_METRIC_CC, Pixel>
           : metric == LUMIK_METRIC_SSD ? match<LUMIK_METRIC_SSD, Pixel>
                                        : match<LUMIK_METRIC_SAD, Pixel>;
}

} // namespace

cudaError_t lk_launch_match(const lk_gpu *gpu, const lk_match_launch *launch) {
    void (*kernel)(lk_match_launch) = nullptr;
    switch (launch->rules.type) {
#define CASE(name, type, lowest, highest)                                                          \
    case LUMIK_##name:                                                                             \
        kernel = kernel_for<type>(launch->rules.metric);                                           \
        break;
        LK_FOR_TYPES(CASE)
#undef CASE
    }
    return launch_blocks(kernel, gpu, launch->state.share_count, THREADS, 0, *launch);
}
