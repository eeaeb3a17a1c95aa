/* A rule, once it is parsed. Nothing of its text is left. */
#ifndef LK_OPS_ITERATE_RULE_H
#define LK_OPS_ITERATE_RULE_H

#include <lumik/iterate.h>

#include "core/context.h"
#include "ops/solver/schedule.h"

typedef enum lk_operator {
    /* Of no operands. */
    LK_NUMBER,
    LK_CONSTANT,
    LK_PIXEL,
    /* Of one. */
    LK_NEGATE,
    LK_ABS,
    LK_SQRT,
    LK_FLOOR,
    /* Of two. */
    LK_ADD,
    LK_SUBTRACT,
    LK_MULTIPLY,
    LK_DIVIDE,
    LK_MINIMUM,
    LK_MAXIMUM,
    LK_LESS,
    LK_LESS_OR_EQUAL,
    LK_GREATER,
    LK_GREATER_OR_EQUAL,
    LK_EQUAL,
    LK_UNEQUAL,
    LK_AND,
    LK_OR,
    /* Of three: the value if false, the value if true, and the condition. */
    LK_CHOOSE,
    LK_OPERATOR_END
} lk_operator;

static inline int lk_operand_count(lk_operator op) {
    return op < LK_NEGATE ? 0 : op < LK_ADD ? 1 : op < LK_CHOOSE ? 2 : 3;
}

/* The `source` of the image's own pixels. */
#define LK_STATE (-1)

typedef struct lk_node {
    lk_operator op;
    int operands[3]; /* earlier nodes */
    int uses;        /* by nodes that lead to the result, which itself has one */
    int source;      /* the index of a constant or a field */
    int offset[LK_AXES];
    double number;
} lk_node;

#define LK_MAX_NAME 64

struct lumik_rule {
    int axes; /* 0 if it has no offsets */
    int64_t reach[LK_AXES];
    int field_count, constant_count;
    char field_names[LUMIK_MAX_RULE_FIELDS][LK_MAX_NAME + 1];

    lumik_rule_callback callback; /* in place of nodes */
    void *user;

    int node_count; /* the last is the result */
    lk_node nodes[];
};

/* Each list of names ends with NULL. The rule is for free(). */
lumik_status lk_parse_rule(lumik_context *context, const char *text, const char *const *fields,
                           const char *const *constants, lumik_rule **rule);

/* Gives each axis the reach and the offsets that `from[axis]` had. */
void lk_reorder_rule(lumik_rule *rule, const int from[LK_AXES]);

#endif
