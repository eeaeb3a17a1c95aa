#include "ops/iterate/program.h"

#include "ops/solver/commit_tmpl.h"

/* The accumulator covers ROWS rows of a tile, and ACROSS vectors of each. */
#define HELD (LK_REGISTERS / 2)
#define ACROSS (ROW_VECTORS < HELD ? ROW_VECTORS : HELD)
#define ROWS (HELD / ACROSS)

LK_ALWAYS_INLINE reals as_number(truths condition) {
    return (reals)(condition & (truths)splat(1));
}

LK_ALWAYS_INLINE truths is_number(reals values) {
    return values == values; /* NOLINT(misc-redundant-expression) */
}

LK_ALWAYS_INLINE reals rounded_down(reals values) {
    const reals no_fraction = splat(1 / REAL_EPSILON), size = magnitude(values);
    const truths sign = (truths)values ^ (truths)size;
    const reals nearest = (reals)((truths)(size + no_fraction - no_fraction) | sign);
    return choose(size < no_fraction, nearest - as_number(nearest > values), values);
}

/* NaN stays, to be reported. */
LK_ALWAYS_INLINE reals rounded_within(reals values, reals lowest, reals highest) {
    values = choose(values < lowest, lowest, choose(values > highest, highest, values));
    const reals whole = rounded_down(values);
    return whole + as_number(values - whole >= (real)0.5);
}

LK_ALWAYS_INLINE reals rounded_to_f32(reals values) {
#if LK_BITS == 64
    reals halves[] = {values, values};
    /* Without volatile, GCC 12 drops both conversions from vectors of two. */
    const volatile lk_vf32 rounded = lk_join_f64(halves);
    lk_split_f32(halves, rounded);
    values = halves[0];
#endif
    return values;
}

LK_ALWAYS_INLINE char *locate(const lk_tile_place *operand, char *const *bases, int y, int x) {
    return bases[operand->base] +
           (operand->offset + y * operand->row_stride + x * (int)sizeof(real));
}

/* Does something to each vector `a` of the accumulator. B and C are the operands' vectors. */
#define EACH(statement)                                                                            \
    LK_UNROLL for (int i = 0; i < HELD; i++) {                                                     \
        reals a = held[i];                                                                         \
        statement;                                                                                 \
        LK_IN_REGISTER(a);                                                                         \
        held[i] = a;                                                                               \
        if (i % ACROSS == ACROSS - 1) {                                                            \
            first += first_stride;                                                                 \
            LK_OPAQUE(first);                                                                      \
        }                                                                                          \
    }                                                                                              \
    break

#define PLACE_OF_B (first + i % ACROSS * LK_VECTOR_BYTES)
#define B load(PLACE_OF_B)
#define C load(second + i / ACROSS * step.operands[1].row_stride + i % ACROSS * LK_VECTOR_BYTES)

LK_ALWAYS_INLINE void run_block(const lk_program *program, char *const *bases, int y, int x,
                                reals held[HELD]) {
    const lk_instruction *end = program->instructions + program->length;
    for (const lk_instruction *next = program->instructions; next < end; next++) {
        const lk_instruction step = *next; /* a copy, which no store can alias */
        char *first = locate(&step.operands[0], bases, y, x);
        const char *second = locate(&step.operands[1], bases, y, x);
        reals number;
        const int64_t first_stride = step.operands[0].row_stride;
        /* clang-format off */
        switch (step.op) {
        case LK_DO_LOAD:              EACH(a = B);
        case LK_DO_STORE:             EACH(store(PLACE_OF_B, a));
        case LK_NEGATE:               EACH(a = -a);
        case LK_ABS:                  EACH(a = magnitude(a));
        case LK_SQRT:                 EACH(a = root(a));
        case LK_FLOOR:                EACH(a = rounded_down(a));
        case LK_ADD:                  EACH(a += B);
        case LK_SUBTRACT:             EACH(a -= B);
        case LK_DO_SUBTRACT_FROM:     EACH(a = B - a);
        case LK_MULTIPLY:             EACH(a *= B);
        case LK_DIVIDE:               EACH(a /= B);
        case LK_DO_DIVIDE_INTO:       EACH(a = B / a);
        case LK_DO_ADD_PRODUCT:       EACH(a += B * C);
        case LK_DO_SUBTRACT_PRODUCT:  EACH(a -= B * C);
        case LK_DO_ADD_MULTIPLE:      number = load(second); EACH(a += B * number);
        case LK_DO_SUBTRACT_MULTIPLE: number = load(second); EACH(a -= B * number);
        case LK_DO_LIMIT_ABOVE:       EACH(a = lesser(a, B));
        case LK_DO_LIMIT_BELOW:       EACH(a = greater(a, B));
        case LK_MINIMUM:              EACH(a = choose(is_number(B), lesser(a, B), a));
        case LK_MAXIMUM:              EACH(a = choose(is_number(B), greater(a, B), a));
        case LK_LESS:                 EACH(a = as_number(a < B));
        case LK_LESS_OR_EQUAL:        EACH(a = as_number(a <= B));
        case LK_GREATER:              EACH(a = as_number(a > B));
        case LK_GREATER_OR_EQUAL:     EACH(a = as_number(a >= B));
        case LK_EQUAL:                EACH(a = as_number(a == B));
        case LK_UNEQUAL:              EACH(a = as_number(a != B));
        case LK_AND:                  EACH(a = as_number((a != 0) & (B != 0)));
        case LK_OR:                   EACH(a = as_number((a != 0) | (B != 0)));
        case LK_CHOOSE:               EACH(a = choose(C != 0, B, a));
        case LK_DO_ROUND_WITHIN:      EACH(a = rounded_within(a, B, C));
        case LK_DO_ROUND_TO_F32:      EACH(a = rounded_to_f32(a));
        default:                      __builtin_unreachable();
        }
        /* clang-format on */
    }
}

static lk_changed_lines run(const void *shared, const lk_step_tile *tile) {
    const lk_program *program = shared;
    char *const bases[LK_BASES] = {
        [LK_IN_STATE] = (char *)tile->state,
        [LK_IN_FIELDS] = (char *)tile->fields,
        [LK_IN_MEMORY] = tile->memory,
        [LK_IN_NUMBERS] = program->numbers,
    };
    const bool is_whole = tile->columns == LK_STEP_COLUMNS;
    lk_changed_lines changed = 0;
    for (int y = 0; y < tile->rows; y += ROWS) {
        for (int x = 0; x < tile->columns; x += ACROSS * LANES) {
            reals held[HELD] = {0};
            run_block(program, bases, y, x, held);
            if (is_whole) {
                changed |= commit_block(tile, held, y, x, ROWS, ACROSS);
                continue;
            }
            reals *spare = (reals *)tile->memory + y * ROW_VECTORS + x / LANES;
            LK_UNROLL
            for (int i = 0; i < HELD; i++)
                spare[i / ACROSS * ROW_VECTORS + i % ACROSS] = held[i];
        }
    }
    return is_whole ? changed : commit_pixels(tile);
}

const lk_interpreter LK_TABLE(LK_PASTE(lk_interpreter_, LK_BITS)) = {run};
