/* A 3x3 box or cross on bytes, in registers alone: at a byte a pixel, even a pass through shared
 * memory would show.
 *
 * The GPU compares pairs of 16-bit halves, not bytes. So even and odd pixels each take the high
 * bytes of a word, and whatever is in the low bytes is dropped at the end. */
#include "ops/morphology/flat_launch.h"
#include "ops/stencil/tile.cuh"

namespace {

constexpr int THREADS = 128, ROWS = 6, WORDS = 4, PIXELS = 4 * WORDS;

/* The keys of a thread's pixels, between words whose nearest byte is the neighbour's. */
struct Row {
    uint32_t words[WORDS + 2];

    __device__ uint32_t centre(int i, bool odd) const {
        return odd ? words[i + 1] : words[i + 1] << 8;
    }

    __device__ uint32_t across(int i, bool odd) const {
        const uint32_t third = odd ? __funnelshift_r(words[i + 1], words[i + 2], 8)
                                   : __funnelshift_l(words[i], words[i + 1], 16);
        return __vimax3_u16x2(centre(i, false), centre(i, true), third);
    }
};

template <bool IS_BOX, bool IS_INNER>
__device__ __forceinline__ void filter(const Image &image, const Image &out,
                                       const lk_gpu_flat &work, Tile at) {
    const uint32_t flip = uint8_t(work.flip) * 0x1010101u;
    const uint32_t outside = uint8_t(work.constant.bits) * 0x1010101u;
    const int left = source_index(work.border, at.x - 1, image.width);
    const int right = source_index(work.border, at.x + PIXELS, image.width);

    Row rows[ROWS + 2];
#pragma unroll
    for (int i = 0; i < ROWS + 2; i++) {
        const int y =
            IS_INNER ? at.y + i - 1 : source_index(work.border, at.y + i - 1, image.height);
        const auto *line = reinterpret_cast<const uint8_t *>(image.pixel(at.plane, y, 0));
        const bool present = IS_INNER || y != LK_OUTSIDE;
        const uint4 own = present ? __ldg(reinterpret_cast<const uint4 *>(line + at.x))
                                  : uint4{outside, outside, outside, outside};
        const uint32_t before = present && left != LK_OUTSIDE ? __ldg(line + left) : outside;
        const uint32_t after = present && right != LK_OUTSIDE ? __ldg(line + right) : outside;
        rows[i] = {{before << 24 ^ flip, own.x ^ flip, own.y ^ flip, own.z ^ flip, own.w ^ flip,
                    after ^ flip}};
    }

#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        Pack<uint32_t, WORDS> pixels;
#pragma unroll
        for (int i = 0; i < WORDS; i++) {
            const auto outer = [&](int row, bool odd) {
                return IS_BOX ? rows[row].across(i, odd) : rows[row].centre(i, odd);
            };
            const auto result = [&](bool odd) {
                return __vimax3_u16x2(outer(y, odd), rows[y + 1].across(i, odd), outer(y + 2, odd));
            };
            pixels.at[i] = __byte_perm(result(false), result(true), 0x7351) ^ flip;
        }
        if (IS_INNER || at.y + y < image.height)
            *reinterpret_cast<decltype(pixels) *>(out.pixel(at.plane, at.y + y, at.x)) = pixels;
    }
}

template <bool IS_BOX>
__global__ void __launch_bounds__(THREADS)
    bytes(Tiles tiles, Image image, Image out, lk_gpu_flat work) {
    Tile at = tiles.mine();
    at.x += threadIdx.x % WARP * PIXELS;
    at.y += threadIdx.x / WARP * ROWS;
    if (at.x >= out.width || at.y >= out.height)
        return;
    if (at.y > 0 && at.y + ROWS < out.height)
        filter<IS_BOX, true>(image, out, work, at);
    else
        filter<IS_BOX, false>(image, out, work, at);
}

} // namespace

cudaError_t lk_launch_bytes(const lk_gpu *gpu, const lk_stack *image, const lk_stack *out,
                            const lk_gpu_flat *work, bool is_box) {
    return launch(is_box ? bytes<true> : bytes<false>, gpu,
                  Tiles(*out, THREADS / WARP * ROWS, WARP * PIXELS), THREADS, 0, *image, *out,
                  *work);
}
