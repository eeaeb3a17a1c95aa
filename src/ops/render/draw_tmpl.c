/* Draws entries on a sheet. A vector there is a block of pixels four wide, not a piece of a row:
 * every access is aligned, and a small Gaussian wastes few lanes. */
#include "ops/render/weigh_tmpl.h"

#define LANES (LK_VECTOR_BYTES / 4)
#define BLOCK_ROWS (LANES / QUAD)
#define SIZE_CLASSES 8
#define ROWS_AHEAD 8

/* Columns of blocks whose weights stay in registers. */
#define MAX_STRIP 8
/* What a mispredicted branch costs, in blocks drawn. */
#define BRANCH_BLOCKS 10

#define TILE_HEIGHT (1 << LK_TILE_HEIGHT_BITS)
/* An entry that is padded to a strip spills zeros here. The odd width spreads rows over a cache. */
#define SHEET_COLUMNS (TILE_WIDTH / QUAD + MAX_STRIP - 1)
#define SHEET_ROWS ((TILE_HEIGHT + MAX_STRIP * QUAD) / BLOCK_ROWS)

typedef struct sheet {
    lk_vf32 blocks[SHEET_ROWS][SHEET_COLUMNS];
    profiles along[2];
    unsigned corners[GROUP]; /* bytes into `blocks` */
} sheet;

LK_ALWAYS_INLINE void lay_out(profiles *restrict group, int along, const uint32_t *pixels) {
    const unsigned side = along == LK_ALONG_X ? QUAD : BLOCK_ROWS;
    int most = 0;
    for (int i = 0; i < GROUP; i++) {
        const lk_span span = lk_unpack_span(along, pixels[i]);

        group->blocks[i] = (int)(span.last / side - span.first / side + 1);
        group->lead[i] = (float)(int)(span.first % side);
        group->length[i] = (float)(span.last - span.first);
        group->sharpness[i] = lk_sharpness(group->sharpness[i]);
        most = group->blocks[i] > most ? group->blocks[i] : most;
    }
    group->most_blocks = most;
}

static void read_entries(sheet *restrict on, const lk_entry *restrict entries) {
    profiles *x = &on->along[LK_ALONG_X], *y = &on->along[LK_ALONG_Y];
    /* By way of pairs, as compilers shuffle threes and twos, but not sixes. */
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first of a pair is the lower");
    const uint64_t *pairs = (const uint64_t *)entries;
    uint32_t pixels[GROUP];
    for (int64_t i = 0; i < GROUP; i++) {
        const uint64_t distances = pairs[3 * i], sigmas = pairs[3 * i + 1], rest = pairs[3 * i + 2];
        x->distance[i] = lk_float_of((uint32_t)distances);
        y->distance[i] = lk_float_of((uint32_t)(distances >> 32));
        x->sharpness[i] = lk_float_of((uint32_t)sigmas);
        y->sharpness[i] = lk_float_of((uint32_t)(sigmas >> 32));
        pixels[i] = (uint32_t)rest;
        x->scale[i] = lk_float_of((uint32_t)(rest >> 32));
        y->scale[i] = 1;
        const unsigned left = lk_unpack_span(LK_ALONG_X, pixels[i]).first;
        const unsigned top = lk_unpack_span(LK_ALONG_Y, pixels[i]).first;
        on->corners[i] = (top / BLOCK_ROWS * SHEET_COLUMNS + left / QUAD) * LK_VECTOR_BYTES;
    }
    lay_out(x, LK_ALONG_X, pixels);
    lay_out(y, LK_ALONG_Y, pixels);
}

/* Adds `width` columns of an entry's blocks, from its column `start` on. */
LK_ALWAYS_INLINE void draw_strip(sheet *restrict on, int i, int start, int width, int height) {
    const profiles *x = &on->along[LK_ALONG_X], *y = &on->along[LK_ALONG_Y];
    lk_vf32 across[MAX_STRIP], *blocks = (lk_vf32 *)((char *)on->blocks + on->corners[i]) + start;
    LK_UNROLL for (int column = 0; column < width; column++) across[column] =
        lk_repeat_quad(x->weights[start + column][i]);
    for (size_t row = 0; row < (size_t)height; row++, blocks += SHEET_COLUMNS) {
        const size_t pixel = row * BLOCK_ROWS;
        const lk_vf32 down = lk_spread_to_quads(&y->weights[pixel / QUAD][i][pixel % QUAD]);
        LK_UNROLL for (int column = 0; column < width; column++) blocks[column] =
            lk_fma_f32(across[column], down, blocks[column]);
    }
}

#define FOR_WIDTHS(CASE) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8)

static void draw_each_to_its_size(sheet *on, int count) {
    for (int i = 0; i < count; i++) {
        const int width = on->along[LK_ALONG_X].blocks[i], height = on->along[LK_ALONG_Y].blocks[i];
        for (int start = 0; start < width; start += MAX_STRIP) {
            switch (lk_min(width - start, MAX_STRIP)) {
#define CASE(constant)                                                                             \
    case constant:                                                                                 \
        draw_strip(on, i, start, constant, height);                                                \
        break;
                FOR_WIDTHS(CASE)
#undef CASE
            default:
                break;
            }
        }
    }
}

/* Pads the entries with weights of zero, so that every branch is foreseen. */
static void draw_all_to_one_size(sheet *on, int count, int width, int height) {
    switch (width) {
#define CASE(constant)                                                                             \
    case constant:                                                                                 \
        for (int i = 0; i < count; i++)                                                            \
            draw_strip(on, i, 0, constant, height);                                                \
        break;
        FOR_WIDTHS(CASE)
#undef CASE
    default:
        break;
    }
}

/* Reads a whole group of entries, and draws the first `count`. */
static void draw_group(sheet *on, lumik_model model, const lk_entry *entries, int count) {
    profiles *x = &on->along[LK_ALONG_X], *y = &on->along[LK_ALONG_Y];
    read_entries(on, entries);
    const int width = x->most_blocks, height = y->most_blocks;
    weigh(x, model, width * QUAD);
    weigh(y, model, height * BLOCK_ROWS);

    int blocks = 0;
    for (int i = 0; i < GROUP; i++)
        blocks += x->blocks[i] * y->blocks[i];
    if (width <= MAX_STRIP && height * BLOCK_ROWS <= MAX_STRIP * QUAD &&
        width * height <= blocks / GROUP + 2 * BRANCH_BLOCKS)
        draw_all_to_one_size(on, count, width, height);
    else
        draw_each_to_its_size(on, count);
}

static void draw_histogram(sheet *on, const lk_entry *entries, int64_t count) {
    for (const lk_entry *entry = entries; entry < entries + count; entry++) {
        const unsigned x = lk_unpack_span(LK_ALONG_X, entry->pixels).first;
        const unsigned y = lk_unpack_span(LK_ALONG_Y, entry->pixels).first;
        float *block = (float *)&on->blocks[y / BLOCK_ROWS][x / QUAD];
        block[y % BLOCK_ROWS * QUAD + x % QUAD] += entry->intensity;
    }
}

static void draw_in_order(sheet *on, lumik_model model, const lk_entry *entries, int64_t count) {
    for (; count >= GROUP; entries += GROUP, count -= GROUP) {
        for (size_t byte = 0; byte < GROUP * sizeof(*entries); byte += LK_LINE)
            lk_prefetch_past(entries, 2 * GROUP * sizeof(*entries) + byte);
        draw_group(on, model, entries, GROUP);
    }
    if (!count)
        return;
    lk_entry padded[GROUP];
    for (int i = 0; i < GROUP; i++)
        padded[i] = entries[lk_min(i, count - 1)];
    draw_group(on, model, padded, (int)count);
}

/* The quads that an entry spans on its longer axis, less one. */
LK_ALWAYS_INLINE unsigned size_class(uint32_t pixels) {
    const lk_span x = lk_unpack_span(LK_ALONG_X, pixels), y = lk_unpack_span(LK_ALONG_Y, pixels);
    const unsigned across = x.last / QUAD - x.first / QUAD, down = y.last / QUAD - y.first / QUAD;
    const unsigned longer = across > down ? across : down;
    return longer < SIZE_CLASSES ? longer : SIZE_CLASSES - 1;
}

/* A group costs as much as its largest entry, so entries wait for others of their size. */
static void draw_by_size(sheet *on, lumik_model model, const lk_entry *entries, int64_t count) {
    lk_entry waiting[SIZE_CLASSES][GROUP];
    int counts[SIZE_CLASSES] = {0};
    for (const lk_entry *entry = entries; entry < entries + count; entry++) {
        const unsigned size = size_class(entry->pixels);
        lk_prefetch_past(entry, 2 * GROUP * sizeof(*entry));
        waiting[size][counts[size]++] = *entry;
        if (counts[size] == GROUP) {
            draw_group(on, model, waiting[size], GROUP);
            counts[size] = 0;
        }
    }
    int left = 0;
    for (int size = 0; size < SIZE_CLASSES; left += counts[size++])
        memmove((lk_entry *)waiting + left, waiting[size], counts[size] * sizeof(lk_entry));
    draw_in_order(on, model, (lk_entry *)waiting, left);
}

/* A guess from the first few: sorting them is not free. */
static bool vary_in_size(const lk_entry *entries, int64_t count) {
    float least = INFINITY, greatest = 0;
    for (int i = 0; i < GROUP && count > 4 * GROUP; i++) {
        least = lk_confine_float(entries[i].sigma[LK_ALONG_X], 0, least);
        greatest = lk_confine_float(entries[i].sigma[LK_ALONG_X], greatest, INFINITY);
    }
    return greatest - least > 0.5f;
}

static void draw(void *memory, lumik_model model, const lk_entry *entries, int64_t count) {
    if (model == LUMIK_MODEL_HISTOGRAM)
        draw_histogram(memory, entries, count);
    else if (vary_in_size(entries, count))
        draw_by_size(memory, model, entries, count);
    else
        draw_in_order(memory, model, entries, count);
}

LK_ALWAYS_INLINE void put_row(char *restrict to, int64_t stride, const float *restrict row,
                              int count, bool adds) {
    for (int i = 0; i < count; i++, to += stride) {
        float value = -0.0f;
        if (adds)
            memcpy(&value, to, sizeof(value));
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): flush() fills whole vectors
        value += row[i];
        memcpy(to, &value, sizeof(value));
    }
}

static void flush(void *memory, lk_box box, const lk_stack *tile, lk_flush how) {
    sheet *on = memory;
    const int left = box.left - box.left % LANES, right = (int)lk_round_up(box.right, LANES);
    const int count = (int)lk_min(right, tile->width) - left;
    const int64_t stride = tile->pixel_stride;
    for (int top = box.top - box.top % BLOCK_ROWS; top < box.bottom; top += BLOCK_ROWS) {
        _Alignas(LK_LINE) float rows[BLOCK_ROWS][TILE_WIDTH];
        for (int x = left; x < right; x += LANES) {
            lk_vf32 *blocks = &on->blocks[top / BLOCK_ROWS][x / QUAD], lines[BLOCK_ROWS];
            lk_transpose_quads(lines, blocks);
            LK_UNROLL for (int row = 0; row < BLOCK_ROWS; row++) {
                lk_store(&rows[row][x - left], (lk_vu8)lines[row]);
                blocks[row] = (lk_vf32){0};
            }
        }
        for (int row = 0; row < lk_min(BLOCK_ROWS, tile->height - top); row++) {
            char *to = lk_stack_pixel(tile, 0, top + row, left);
            /* A tile's rows are too short for the processor to foresee. */
            const int64_t step =
                how == LK_FLUSH_STREAMS ? lk_max(count - 1, 1) : LK_LINE / (int64_t)sizeof(float);
            for (int64_t x = 0; x <= count && top + ROWS_AHEAD < box.bottom; x += step)
                lk_prefetch_past(to, ROWS_AHEAD * tile->row_stride + x * stride);
            if (stride != sizeof(float))
                put_row(to, stride, rows[row], count, how == LK_FLUSH_ADDS);
            else if (how == LK_FLUSH_STREAMS)
                lk_stream_bytes(to, (const char *)rows[row], count * stride);
            else
                put_row(to, sizeof(float), rows[row], count, how == LK_FLUSH_ADDS);
        }
    }
}

const lk_draw_kernels LK_TABLE(lk_draw_kernels) = {sizeof(sheet), draw, flush};
