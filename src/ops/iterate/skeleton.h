/* The GPU's kernel for a rule. The build compiles skeleton.cu to PTX, with a mark where a pixel's
 * next value is computed. At run time the rule's own instructions replace the mark, and the driver
 * compiles the whole, so users need no CUDA toolkit. Shared by C and CUDA code. */
#ifndef LK_OPS_ITERATE_SKELETON_H
#define LK_OPS_ITERATE_SKELETON_H

#include "ops/solver/rounds.h"

#define LK_RULE_KERNEL_NAME "step_by_rule"

/* There, the 64-bit registers `state` and `fields` point `below` rows above the pixel, so that
 * pixels can share their loads. The state may be in shared memory. `constants` points at the first
 * of those, and `state_row`, `row`, `plane` and `spacing` are strides. The pixel goes to `before`,
 * and its next value to `result`. */
#define LK_RULE_MARK "// the rule"

/* Each stands for a digit: the volumes' type, and whether the rule is short. */
#define LK_TYPE_MARK "?type"
#define LK_SHORT_MARK "?short"

typedef struct lk_rule_plan {
    lk_stepping stepping;
    const void *constants; /* of the arithmetic's type */
} lk_rule_plan;

#endif
