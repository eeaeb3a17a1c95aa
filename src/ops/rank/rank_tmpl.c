#include "ops/rank/kernels.h"

#include "ops/morphology/key.h"
#include "simd/simd.h"

typedef LK_PASTE(LK_PASTE(uint, LK_BITS), _t) key;
typedef LK_PASTE(lk_vu, LK_BITS) word;
typedef LK_PASTE(lk_vi, LK_BITS) signed_word;
#define SIZE ((int64_t)sizeof(key))
#define STEP ((int64_t)LK_VECTOR_BYTES)
#define SLOT 1

#define lesser LK_PASTE(lk_min_u, LK_BITS)
#define greater LK_PASTE(lk_max_u, LK_BITS)

/* A column of vectors. */
typedef struct source {
    char *const *rows;
    int64_t at, layer_pitch;
    word *results;
} source;

LK_ALWAYS_INLINE const char *place_of(const source *from, int z, int y, int x) {
    return from->rows[y] + (from->at + z * from->layer_pitch + x * SIZE);
}

LK_ALWAYS_INLINE word fetch(const source *from, int z, int y, int x) {
    return (word)lk_load(place_of(from, z, y, x));
}

LK_ALWAYS_INLINE void emit(const source *from, int row, word result) {
    from->results[row] = result;
}

#include "ops/rank/boxes.h"
#include "ops/rank/interpret.h"

/* Bit by bit, from the highest. */
static key select_key(const key *keys, int count, int rank) {
    key result = 0;
    for (key bit = (key)1 << (LK_BITS - 1); bit; bit >>= 1) {
        int below = 0;
        for (int i = 0; i < count; i++)
            below += keys[i] < (key)(result | bit);
        result |= below <= rank ? bit : 0;
    }
    return result;
}

/* Networks rank NaN as the lowest key. Those results that have seen one are made again. */
static __attribute__((noinline)) void skip_nans(const lk_rank_rows *work, source from) {
    const lk_rank_program *program = &work->ranking->program;
    key *numbers = (key *)work->slots;
    for (int row = 0; row < work->wanted; row++) {
        word least = ~(word){0};
        for (const lk_tap *tap = program->taps; tap < program->taps + program->area; tap++)
            least = lesser(least, fetch(&from, tap->z, tap->y + row, tap->x));
        for (int lane = 0; lane < STEP / SIZE; lane++) {
            int count = 0;
            for (int i = 0; !least[lane] && i < program->area; i++) {
                const lk_tap tap = program->taps[i];
                numbers[count] = ((const key *)place_of(&from, tap.z, tap.y + row, tap.x))[lane];
                count += numbers[count] != 0;
            }
            if (count)
                from.results[row][lane] =
                    select_key(numbers, count, lk_rank_among(count, work->ranking->percent));
        }
    }
}

/* A line at a time, so that streamed stores fill each at once. */
LK_ALWAYS_INLINE void rank_lines(const lk_rank_rows *work, int depth, int side, int rows) {
    const lumik_type type = work->ranking->type;
    const bool is_float = LK_BITS >= 32 && lk_is_float(type), stream = work->stream;
    const key flip = (key)lk_key_flip(type, false), magnitude = is_float ? (key) ~(key)0 >> 1 : 0;
    for (int64_t at = work->begin; at < work->end; at += LK_LINE) {
        word results[LK_LINE / STEP][LK_MAX_RANK_ROWS];
        lk_prefetch ahead = lk_prefetch_from(work->source, at / SIZE);
        for (int row = 0; row < rows; row++)
            lk_prefetch_row(&ahead, LK_LINE);
#pragma GCC unroll 1
        for (int i = 0; i < LK_LINE / STEP; i++) {
            const source from = {work->rows, at + i * STEP, work->layer_pitch, results[i]};
            const word least =
                side ? box_medians(&from, depth, side, rows)
                     : run_program(&from, &work->ranking->program, (word *)work->slots);
            if (is_float && lk_signs_8((lk_vi8)(least == 0)))
                skip_nans(work, from);
        }
        for (int row = 0; row < rows; row++) {
            char *out = work->outs[row] + at;
            LK_UNROLL
            for (int i = 0; i < LK_LINE / STEP; i++) {
                word pixels = results[i][row] ^ flip;
                if (LK_BITS >= 32)
                    pixels ^= (word)((signed_word)pixels < 0) & magnitude;
                (stream ? lk_stream : lk_store)(out + i * STEP, (lk_vu8)pixels);
            }
        }
    }
}

static void rank_any(const lk_rank_rows *work) {
    rank_lines(work, 0, 0, work->ranking->program.rows);
}

#if LK_BITS < 64
static void median_3x3(const lk_rank_rows *work) {
    rank_lines(work, 1, 3, LK_BOX_ROWS(LK_BOX_3X3));
}

static void median_5x5(const lk_rank_rows *work) {
    rank_lines(work, 1, 5, LK_BOX_ROWS(LK_BOX_5X5));
}

static void median_3x3x3(const lk_rank_rows *work) {
    rank_lines(work, 3, 3, LK_BOX_ROWS(LK_BOX_3X3X3));
}
#endif

const lk_rank_kernels LK_TABLE(LK_PASTE(lk_rank_, LK_BITS)) = {
    .of_box[LK_NO_BOX] = rank_any,
#if LK_BITS < 64
    .of_box[LK_BOX_3X3] = median_3x3,
    .of_box[LK_BOX_5X5] = median_5x5,
    .of_box[LK_BOX_3X3X3] = median_3x3x3,
#endif
    .vector_bytes = LK_VECTOR_BYTES,
};
