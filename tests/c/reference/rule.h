/* Rules as trees, which give both their text and their value, and plain steps of every pixel. */
#ifndef TESTS_REFERENCE_RULE_H
#define TESTS_REFERENCE_RULE_H

#include "harness/problem.h"

/* The names that rules use: the fields f and g, and the constants j and k. */
#define RULE_NAMES 2

typedef struct Term {
    const char *word; /* an operator, a function, "?", a name, or NULL for a number */
    const struct Term *parts[3];
    int64_t offsets[3];
    double number;
} Term;

const Term *term(const char *word, const Term *a, const Term *b);
const Term *random_pixel(const char *name, int64_t axes, int64_t reach);

/* It may use the temporary t, if that is given. */
const Term *random_term(int depth, int64_t axes, int64_t reach, const Term *temporary);

/* With no more brackets than C's precedence needs. */
char *write_term(char *to, const Term *written, int64_t axes);

typedef struct Stepping {
    const Term *rule;
    int64_t axes, out_type;
    Image image, fields[RULE_NAMES];
    double constants[RULE_NAMES];
    lumik_iterate_options options;
} Stepping;

/* The result has no data if a step gives NaN. */
Image reference_steps(const Stepping *stepping, lumik_convergence *ended);

#endif
