/* What both back ends get of a call to iterate. */
#ifndef LK_OPS_ITERATE_PLAN_H
#define LK_OPS_ITERATE_PLAN_H

#include "ops/iterate/rule.h"
#include "ops/solver/volume.h"

/* How a step's result becomes a pixel of the output's type. */
typedef enum lk_rounding { LK_AS_IT_IS, LK_TO_INTEGER, LK_TO_F32 } lk_rounding;

typedef struct lk_iteration {
    const lumik_rule *rule;
    double constants[LUMIK_MAX_RULE_CONSTANTS];
    lk_rounding rounding;
    double lowest, highest; /* of the integer type */

    lk_stepping stepping;
} lk_iteration;

lumik_status lk_iterate_on_cpu(const lk_problem *problem, const lk_iteration *plan,
                               lk_outcome *outcome);
lumik_status lk_iterate_on_cuda(const lk_problem *problem, const lk_iteration *plan,
                                lk_outcome *outcome);

#endif
