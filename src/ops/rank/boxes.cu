/* The medians of boxes.h. A thread makes a column of words from a tile of keys in shared memory,
 * which has a margin of one cell on either side. */
#include "ops/rank/words.cuh"

#include "ops/rank/boxes.h"

namespace {

constexpr int THREADS = 128, ROWS = MOST_BOX_ROWS, MARGIN_WORDS = 4;
constexpr int PITCH_WORDS = THREADS + 2 * MARGIN_WORDS;

template <class Bits, int DEPTH, int SIDE>
struct Column {
    using W = Words<Bits>;
    using Word = KeyWord<Bits>;
    static constexpr int TILE_HEIGHT = DEPTH > 1 ? 2 * ROWS : 4 * ROWS;
    static constexpr int PLANE_WORDS = (TILE_HEIGHT + SIDE - 1) * PITCH_WORDS;

    const uint32_t *words; /* the thread's own, in the first row under its window */
    Word *results;

    friend __device__ __forceinline__ Word fetch(const Column *from, int z, int y, int x) {
        const uint32_t *row = from->words + z * PLANE_WORDS + y * PITCH_WORDS;
        const int key = x - SIDE / 2;
        if (!W::PAIRED)
            return {row[key]};
        return {key & 1 ? W::straddle(row[key >> 1], row[(key >> 1) + 1]) : row[key >> 1]};
    }

    friend __device__ __forceinline__ void emit(const Column *from, int row, Word result) {
        from->results[row] = result;
    }
};

template <class Bits>
__device__ __forceinline__ void write_words(const Image &out, const Keys<Bits> &keys, Tile at,
                                            const KeyWord<Bits> (&results)[ROWS]) {
    constexpr int KEYS = Words<Bits>::KEYS;
    const int count = count_within<KEYS>(out, at.x), rows = out.height - at.y;
    const auto write = [&](bool whole, bool all_rows) {
        char *to = out.pixel(at.plane, at.y, at.x);
#pragma unroll
        for (int row = 0; row < ROWS; row++, to += out.row_stride) {
            const uint32_t word = results[row].bits;
            const uint32_t bits = sizeof(Bits) == 4 ? keys.pixel(word)
                                  : sizeof(Bits) == 2
                                      ? word ^ keys.flip * 0x10001u
                                      : __byte_perm(word, 0, 0x20) ^ keys.flip * 0x101u;
            Pack<Bits, KEYS> pixels;
            memcpy(&pixels, &bits, sizeof(pixels));
            if (all_rows || row < rows)
                write_pack(out, to, whole, count, pixels);
        }
    };
    if (rows >= ROWS && is_pack<Bits, KEYS>(out, count))
        write(true, true);
    else
        write(false, false);
}

template <class Bits, int DEPTH, int SIDE>
__global__ void __launch_bounds__(THREADS, (DEPTH * SIDE > 3    ? 4
                                            : sizeof(Bits) == 1 ? 6
                                                                : 8))
    box_median(Tiles tiles, Image image, Image out, int planes, lk_gpu_flat work, double percent) {
    using Source = Column<Bits, DEPTH, SIDE>;
    using W = Words<Bits>;
    const Tile at = tiles.mine();
    const int height = min(Source::TILE_HEIGHT, out.height - at.y);
    const int width = min(THREADS * W::KEYS, out.width - at.x);
    const Keys<Bits> keys(work, image.type);
#pragma unroll 1
    for (int z = 0; z < DEPTH; z++) {
        const Tile corner = {at.plane, at.y - SIDE / 2, at.x - W::CELL};
        const TileShape shape = {DEPTH > 1 ? in_plane(corner, z - DEPTH / 2, work.border, planes)
                                           : corner,
                                 height + SIDE - 1, (width + SIDE / 2 + 2 * W::CELL - 1) / W::CELL,
                                 PITCH_WORDS / 4, z * Source::PLANE_WORDS / 4};
        start_tile<Bits, W::CELL>(
            image, work.border, typename W::Key{keys.of(work.constant.bits)}, shape,
            !keys.flip && !keys.is_float,
            [=](typename W::Pixels pixels) { return W::cell_of(keys, pixels); });
    }
    await_tile();

    const int x = at.x + threadIdx.x * W::KEYS;
#pragma unroll 1
    for (int y = 0; y < height && x < out.width; y += ROWS) {
        KeyWord<Bits> results[ROWS];
        const Source column = {
            shared_memory<uint32_t>() + y * PITCH_WORDS + MARGIN_WORDS + threadIdx.x, results};
        const KeyWord<Bits> least = box_medians(&column, DEPTH, SIDE, ROWS);
        write_words(out, keys, {at.plane, at.y + y, x}, results);
        if constexpr (sizeof(Bits) == 4) {
#pragma unroll 1
            for (int row = 0; keys.is_float && !least.bits && row < min(ROWS, height - y); row++)
                skip_nans<Bits>(
                    DEPTH * SIDE * SIDE, percent,
                    [&](int i) {
                        return fetch(&column, i / (SIDE * SIDE), row + i / SIDE % SIDE, i % SIDE)
                            .bits;
                    },
                    [&](Bits key) {
                        *reinterpret_cast<Bits *>(out.pixel(at.plane, at.y + y + row, x)) =
                            keys.pixel(key);
                    });
        }
    }
}

template <int DEPTH, int SIDE>
cudaError_t launch_box(const lk_gpu *gpu, const lk_stack *image, const lk_stack *out,
                       const lk_gpu_flat *work, double percent) {
    const auto run = [&](auto sample) {
        using Bits = decltype(sample);
        using Source = Column<Bits, DEPTH, SIDE>;
        return launch(box_median<Bits, DEPTH, SIDE>, gpu,
                      Tiles(*out, Source::TILE_HEIGHT, THREADS * Words<Bits>::KEYS), THREADS,
                      DEPTH * Source::PLANE_WORDS * 4, *image, *out, int(image->planes), *work,
                      percent);
    };
    const int64_t size = lk_size_of(image->type);
    return size == 1 ? run(uint8_t{}) : size == 2 ? run(uint16_t{}) : run(uint32_t{});
}

} // namespace

cudaError_t lk_launch_box_median(const lk_gpu *gpu, const lk_stack *image, const lk_stack *out,
                                 const lk_gpu_flat *work, lk_small_box box, double percent) {
    const auto launcher = box == LK_BOX_3X3   ? launch_box<1, 3>
                          : box == LK_BOX_5X5 ? launch_box<1, 5>
                          : box == LK_BOX_7X7 ? launch_box<1, 7>
                                              : launch_box<3, 3>;
    return launcher(gpu, image, out, work, percent);
}
