/* The method of chords.h. A warp keeps ROWS running rows in its registers, WORDS words a thread,
 * and takes chords from a tile of keys in shared memory. */
#include "ops/morphology/key.cuh"
#include "ops/stencil/tile.cuh"

namespace {

/* Odd, so that threads are in different banks wherever a chord starts. */
constexpr int WORDS = 7;
constexpr int ROWS = 4, WARPS = 8, THREADS = WARPS * WARP, ROW_WORDS = WORDS * WARP;
constexpr int LONGEST_SHUFFLE = 8;

template <class Bits>
constexpr int ROW_KEYS = ROW_WORDS * Words<Bits>::KEYS;

template <class Bits>
struct RunningRows : Words<Bits> {
    using Base = Words<Bits>;
    using Base::KEYS, Base::maximum, Base::straddle;
    using typename Base::Word;

    Word words[ROWS][WORDS] = {};

    /* Takes in the keys from `offset` on in a row of shared memory, seen from the thread's place.
     */
    template <bool ODD>
    static __device__ __forceinline__ void take(Word (&row)[WORDS], const Word *from) {
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            row[i] = maximum(row[i], ODD ? straddle(from[i], from[i + 1]) : from[i]);
    }

    __device__ __forceinline__ void take_chord(const Word *tile, unsigned x) {
        if (x % KEYS) {
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                take<true>(words[row], tile + row * ROW_WORDS + x / KEYS);
        } else {
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                take<false>(words[row], tile + row * ROW_WORDS + x / KEYS);
        }
    }

    /* The rows of a box that all running rows have in common are read once. */
    __device__ __forceinline__ void take_box(const Word *tile, int height, unsigned x) {
        constexpr int WIDE = WORDS + KEYS - 1;
        Word wide[ROWS][WIDE] = {}, edge[WIDE] = {};
        tile += x / KEYS;
        const auto add = [&](Word(&to)[WIDE], int y) {
#pragma unroll
            for (int i = 0; i < WIDE; i++)
                to[i] = maximum(to[i], tile[y * ROW_WORDS + i]);
        };
#pragma unroll 2
        for (int y = ROWS - 1; y < height; y++)
            add(wide[ROWS - 1], y);
#pragma unroll
        for (int row = ROWS - 2; row >= 0; row--) {
            memcpy(wide[row], wide[row + 1], sizeof(edge));
            add(wide[row], row);
        }
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            if (row)
                add(edge, height - 1 + row);
#pragma unroll
            for (int i = 0; i < WIDE; i++)
                wide[row][i] = maximum(wide[row][i], edge[i]);
#pragma unroll
            for (int i = 0; i < WORDS; i++)
                words[row][i] =
                    x % KEYS ? straddle(wide[row][i], wide[row][i + KEYS - 1]) : wide[row][i];
        }
    }

    template <int BY>
    __device__ __forceinline__ void shuffle(int by) {
        if (by != BY) {
            if constexpr (BY < LONGEST_SHUFFLE)
                shuffle<BY + 1>(by);
            return;
        }
        constexpr int WHOLE = BY / KEYS, ODD = BY % KEYS;
#pragma unroll
        for (auto &row : words) {
            Word ahead[WORDS + ODD];
#pragma unroll
            for (int i = 0; i < WORDS + ODD; i++) {
                const int word = (i + WHOLE) % WORDS, lanes = (i + WHOLE) / WORDS;
                ahead[i] = lanes ? __shfl_down_sync(ALL_LANES, row[word], lanes) : row[word];
            }
#pragma unroll
            for (int i = 0; i < WORDS; i++)
                row[i] = maximum(row[i], ODD ? straddle(ahead[i], ahead[i + ODD]) : ahead[i]);
        }
    }

    static __device__ __forceinline__ void put(const Word (&row)[WORDS], Word *to) {
        __syncwarp();
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            to[i] = row[i];
        __syncwarp();
    }

    /* Far spreads go through the warp's spare row, from the thread's place in it. */
    __device__ __forceinline__ void spread(unsigned by, Word *spare, const Word *spare_end) {
        if (by <= LONGEST_SHUFFLE)
            return shuffle<1>(by);
#pragma unroll
        for (auto &row : words) {
            put(row, spare);
            const Word *from = spare + by / KEYS;
            if (from < spare_end)
                by % KEYS ? take<true>(row, from) : take<false>(row, from);
        }
    }
};

/* Shared memory in words: the tile, room to read past its end, and a spare row for each warp. */
constexpr int SPARE_WORDS = ROW_WORDS + 8, SLACK_WORDS = LK_WIDEST_CHORDS + 15;

template <class Bits>
__device__ __forceinline__ void write_row(const Image &out, const Keys<Bits> &keys,
                                          bool accumulates, Tile at, int width,
                                          const typename Words<Bits>::Cell *cells) {
    using W = Words<Bits>;
#pragma unroll
    for (int i = 0; i < (ROW_KEYS<Bits> / W::CELL + WARP - 1) / WARP; i++) {
        const int column = threadIdx.x % WARP + i * WARP;
        if (column * W::CELL >= width)
            break;
        const int x = at.x + column * W::CELL;
        const int count = count_within<W::CELL>(out, x);
        const bool whole = is_pack<Bits, W::CELL>(out, count);
        char *to = out.pixel(at.plane, at.y, x);
        typename W::Cell cell = cells[column];
        if (accumulates) {
            const auto earlier = W::cell_of(keys, read_pack<Bits, W::CELL>(out, to, whole, count));
#pragma unroll
            for (int k = 0; k < W::CELL; k++)
                cell.at[k] = cell.at[k] > earlier.at[k] ? cell.at[k] : earlier.at[k];
        }
        write_pack(out, to, whole, count, W::pixels_of(keys, cell));
    }
}

template <class Bits>
__global__ void __launch_bounds__(THREADS, sizeof(Bits) == 8 ? 1 : 3)
    chords(Tiles tiles, Image image, Image out, lk_gpu_flat work,
           const __grid_constant__ lk_gpu_chords plan) {
    using W = Words<Bits>;
    using Word = typename W::Word;

    const Tile at = tiles.mine();
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const int height = min(tiles.height, out.height - at.y);
    const int width = min(tiles.width, out.width - at.x);
    const int lead = -work.extent.left & (W::CELL - 1);
    Word *tile = shared_memory<Word>();
    Word *spare = tile + (tiles.height + work.extent.height - 1) * ROW_WORDS + SLACK_WORDS +
                  warp * SPARE_WORDS;

    const Keys<Bits> keys(work, image.type);
    const TileShape shape = {
        {at.plane, at.y - work.extent.top, at.x - lead - work.extent.left},
        height + work.extent.height - 1,
        (width + lead + work.extent.width - 1 + W::CELL - 1) / W::CELL,
        ROW_KEYS<Bits> / W::CELL,
    };
    start_tile<Bits, W::CELL>(image, work.border, typename W::Key{keys.of(work.constant.bits)},
                              shape, !keys.flip && !keys.is_float,
                              [=](typename W::Pixels pixels) { return W::cell_of(keys, pixels); });
    await_tile();

    const int top = warp * ROWS;
    if (top >= height)
        return;

    const Word *window = tile + top * ROW_WORDS + lane * WORDS;
    RunningRows<Bits> running;
    if (plan.is_box)
        running.take_box(window, work.extent.height, lead);
    for (int i = 0; i < plan.count; i++) {
        const lk_gpu_step step = plan.steps[i];
        if (step.spread)
            running.spread(step.spread, spare + lane * WORDS, spare + ROW_WORDS);
        if (step.has_chord)
            running.take_chord(window + step.y * ROW_WORDS, lead + step.x);
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        running.put(running.words[row], spare + lane * WORDS);
        if (top + row < height)
            write_row(out, keys, plan.accumulates, {at.plane, at.y + top + row, at.x}, width,
                      reinterpret_cast<const typename W::Cell *>(spare));
    }
}

int word_size(lumik_type type) {
    return lk_max(lk_size_of(type), 4);
}

int rows_in(int bytes, lumik_type type) {
    return (bytes / word_size(type) - WARPS * SPARE_WORDS - SLACK_WORDS) / ROW_WORDS;
}

} // namespace

int lk_tallest_chords(const lk_gpu *gpu, lumik_type type) {
    /* Two blocks should fit, so that one works while the other loads. */
    return lk_max(rows_in(gpu->shared_bytes / 2 - 1024, type) - WARPS * ROWS + 1,
                  rows_in(gpu->shared_bytes, type) / 4);
}

cudaError_t lk_launch_chords(const lk_gpu *gpu, const lk_stack *image, const lk_stack *out,
                             const lk_gpu_flat *work, const lk_gpu_chords *plan) {
    const lumik_type type = image->type;
    const int extra_rows = work->extent.height - 1;
    const int room = (rows_in(gpu->shared_bytes, type) - extra_rows) / ROWS * ROWS;
    const int height = lk_min(WARPS * ROWS, room);
    const int words = WARPS * SPARE_WORDS + (height + extra_rows) * ROW_WORDS + SLACK_WORDS;
    return with_bits(type, [&](auto sample) {
        using W = Words<decltype(sample)>;
        /* Tiles meet on whole sectors of the output. */
        constexpr int SECTOR = 32 / sizeof(sample);
        const int lead = -work->extent.left & (W::CELL - 1);
        const int width =
            (ROW_KEYS<decltype(sample)> - lead - work->extent.width + 1) / SECTOR * SECTOR;
        return launch(chords<decltype(sample)>, gpu, Tiles(*out, height, width), THREADS,
                      words * word_size(type), *image, *out, *work, *plan);
    });
}
