/* A rule for the CPU's interpreter. Its accumulator is half the vector registers, and each
 * instruction combines that with pixels straight from memory. So a chain of operations stores
 * nothing, and the cost of choosing an instruction is shared among hundreds of pixels. */
#ifndef LK_OPS_ITERATE_PROGRAM_H
#define LK_OPS_ITERATE_PROGRAM_H

#include "ops/iterate/rule.h"
#include "ops/solver/steps_cpu.h"

/* Beside every lk_operator that has operands. The accumulator is the first. */
enum {
    LK_DO_LOAD = LK_OPERATOR_END,
    LK_DO_STORE,
    LK_DO_SUBTRACT_FROM,
    LK_DO_DIVIDE_INTO,
    /* Of two operands, so that a weighted sum stays in the accumulator. Each rounds twice. */
    LK_DO_ADD_PRODUCT,
    LK_DO_SUBTRACT_PRODUCT,
    /* Likewise, where the second is a number. */
    LK_DO_ADD_MULTIPLE,
    LK_DO_SUBTRACT_MULTIPLE,
    /* Quicker, for an operand that is never NaN. */
    LK_DO_LIMIT_ABOVE,
    LK_DO_LIMIT_BELOW,
    LK_DO_ROUND_WITHIN,
    LK_DO_ROUND_TO_F32,
};

typedef enum lk_base { LK_IN_STATE, LK_IN_FIELDS, LK_IN_MEMORY, LK_IN_NUMBERS, LK_BASES } lk_base;

/* A tile of values. A number is one row, with a stride of 0. */
typedef struct lk_tile_place {
    lk_base base;
    int64_t offset, row_stride;
} lk_tile_place;

typedef struct lk_instruction {
    int op;
    lk_tile_place operands[2];
} lk_instruction;

/* It leaves the next values in the accumulator. */
typedef struct lk_program {
    lk_instruction *instructions;
    int length;
    char *numbers;
} lk_program;

typedef struct lk_interpreter {
    lk_changed_lines (*run)(const void *program, const lk_step_tile *tile);
} lk_interpreter;

LK_DECLARE_TABLES(lk_interpreter, lk_interpreter_32);
LK_DECLARE_TABLES(lk_interpreter, lk_interpreter_64);

#endif
