#include "ops/rank/histogram.h"

#include "simd/simd.h"

#define LANES (LK_VECTOR_BYTES / 4)
#define VECTORS (LK_BUCKETS / LANES)

/* From its nth place on, this is the tally of the one key 15 - n. */
static const uint16_t stairs[2 * LK_BUCKETS]
    __attribute__((aligned(LK_LINE))) = {[15] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

LK_ALWAYS_INLINE void count_key(lk_tally *tally, unsigned key, bool adds) {
    lk_tally one;
    memcpy(&one, stairs + 15 - key, sizeof(one));
    *tally = adds ? *tally + one : *tally - one;
}

LK_ALWAYS_INLINE void count_row(lk_tallies columns, const uint8_t *keys, int64_t count, bool adds) {
#pragma GCC unroll 4
    for (int64_t x = 0; x < count; x++) {
        const unsigned key = keys[x], bucket = key / LK_BUCKETS;
        count_key(columns.of_buckets + x, bucket, adds);
        count_key(columns.in_buckets + bucket * columns.pitch + x, key % LK_BUCKETS, adds);
    }
}

static void add_row(lk_tallies columns, const uint8_t *keys, int64_t count) {
    count_row(columns, keys, count, true);
}

static void remove_row(lk_tallies columns, const uint8_t *keys, int64_t count) {
    count_row(columns, keys, count, false);
}

/* The sum of the tallies of a box's columns, which may pass 16 bits. */
typedef struct total {
    lk_vi32 parts[VECTORS];
} total;

LK_ALWAYS_INLINE total with_column(total sum, const lk_tally *column, int sign) {
    LK_UNROLL
    for (ptrdiff_t i = 0; i < VECTORS; i++)
        sum.parts[i] += sign * lk_widen_u16((const uint16_t *)column + i * LANES);
    return sum;
}

LK_ALWAYS_INLINE total total_of(const lk_tally *first, int side) {
    total sum = {0};
    for (int i = 0; i < side; i++)
        sum = with_column(sum, first + i, 1);
    return sum;
}

/* From the box at `first` - 1 to the one at `first`. */
LK_ALWAYS_INLINE total moved(total sum, const lk_tally *first, int side) {
    return with_column(with_column(sum, first + side - 1, 1), first - 1, -1);
}

LK_ALWAYS_INLINE int first_above(total sum, int rank) {
    unsigned above = 0;
    LK_UNROLL
    for (int i = 0; i < VECTORS; i++)
        above |= (unsigned)lk_signs_32(rank - sum.parts[i]) << i * LANES;
    return __builtin_ctz(above);
}

/* A bucket's total moves only when a result lies in it. */
static void rank_row(lk_tallies columns, int side, int rank, uint8_t flip, uint8_t *out,
                     int64_t count) {
    total of_buckets = total_of(columns.of_buckets, side), in_buckets[LK_BUCKETS];
    int64_t places[LK_BUCKETS];
    int32_t below[1 + LK_BUCKETS] = {0};
    for (int i = 0; i < LK_BUCKETS; i++)
        places[i] = -side;
    for (int64_t x = 0; x < count; x++) {
        const int bucket = first_above(of_buckets, rank);
        LK_UNROLL
        for (ptrdiff_t i = 0; i < VECTORS; i++)
            lk_store(below + 1 + i * LANES, (lk_vu8)of_buckets.parts[i]);
        of_buckets = moved(of_buckets, columns.of_buckets + x + 1, side);

        const lk_tally *tallies = columns.in_buckets + bucket * columns.pitch;
        total sum;
        if (2 * (x - places[bucket]) > side) {
            sum = total_of(tallies + x, side);
        } else {
            sum = in_buckets[bucket];
            for (int64_t at = places[bucket] + 1; at <= x; at++)
                sum = moved(sum, tallies + at, side);
        }
        in_buckets[bucket] = sum, places[bucket] = x;
        out[x] = (uint8_t)(bucket * LK_BUCKETS + first_above(sum, rank - below[bucket])) ^ flip;
    }
}

const lk_histogram_kernels LK_TABLE(lk_histogram) = {add_row, remove_row, rank_row};
