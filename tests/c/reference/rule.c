#include "rule.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "harness/random.h"
#include "window.h"

static const char *const operators[] = {
    "||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/"};
static const int precedences[] = {1, 2, 3, 3, 4, 4, 4, 4, 5, 5, 6, 6};

static const Term *keep(Term made) {
    return memcpy(scratch(sizeof made), &made, sizeof made);
}

const Term *term(const char *word, const Term *a, const Term *b) {
    return keep((Term){word, .parts = {a, b}});
}

const Term *random_pixel(const char *name, int64_t axes, int64_t reach) {
    Term pixel = {.word = name};
    for (int64_t axis = 3 - axes; axis < 3; axis++)
        pixel.offsets[axis] = random_int(-reach, reach);
    return keep(pixel);
}

const Term *random_term(int depth, int64_t axes, int64_t reach, const Term *temporary) {
    static const char *const images[] = {"u", "u", "f", "g"}, *const unary[] = {"-", "!", "abs",
                                                                                "floor"};
    const int64_t kind = depth ? random_int(0, 11) : random_int(0, 2);
    if (kind == 0 && temporary)
        return term("t", temporary, NULL);
    if (kind == 1)
        return one_in(2) ? keep((Term){.number = (double)random_int(0, 40) / 8})
                         : term(one_in(2) ? "j" : "k", NULL, NULL);
    if (kind < 3)
        return random_pixel(PICK(images), axes, reach);
    const Term *a = random_term(depth - 1, axes, reach, temporary);
    const Term *b = random_term(depth - 1, axes, reach, temporary);
    if (kind == 3)
        return term(PICK(unary), a, NULL);
    if (kind == 11 && one_in(2)) /* a weighted sum */
        return term(one_in(2) ? "+" : "-", a,
                    term("*", random_term(0, axes, reach, temporary),
                         random_term(0, axes, reach, temporary)));
    if (kind == 4)
        return keep((Term){"?", .parts = {a, b, random_term(depth - 1, axes, reach, temporary)}});
    if (kind < 7) /* which may have a NaN to skip */
        return one_in(2) ? term("min", term("sqrt", a, NULL), b)
                         : term("max", a, one_in(2) ? b : term("sqrt", b, NULL));
    const char *word = operators[kind < 9 ? random_int(0, 7) : random_int(8, 11)];
    /* The sign of a zero from min or max is left open, so none is divided by. */
    return term(word, a,
                *word == '/' ? term("+", term("abs", b, NULL), keep((Term){.number = 0.5})) : b);
}

static bool is(const Term *of, const char *word) {
    return of->word && !strcmp(of->word, word);
}

static int precedence_of(const Term *of) {
    for (int64_t i = 0; i < COUNT(operators); i++)
        if (is(of, operators[i]) && of->parts[1])
            return precedences[i];
    return is(of, "?") ? 0 : 7;
}

static char *write_within(char *to, const Term *written, int64_t axes, int precedence) {
    if (precedence_of(written) >= precedence)
        return write_term(to, written, axes);
    return stpcpy(write_term(stpcpy(to, "("), written, axes), ")");
}

char *write_term(char *to, const Term *written, int64_t axes) {
    const Term *const *parts = written->parts;
    const int precedence = precedence_of(written);
    if (!written->word)
        return to + sprintf(to, one_in(2) ? "%g" : "%e", written->number);
    if (precedence == 0) {
        to = stpcpy(write_within(to, parts[0], axes, 1), " ? ");
        return write_term(stpcpy(write_term(to, parts[1], axes), ":"), parts[2], axes);
    }
    if (precedence < 7) {
        to = stpcpy(write_within(to, parts[0], axes, precedence), written->word);
        return write_within(to, parts[1], axes, precedence + 1);
    }
    to = stpcpy(to, written->word);
    if (strchr("-!", *written->word))
        return write_within(to, parts[0], axes, 7);
    if (written->word[1]) {
        to = write_term(stpcpy(to, "("), parts[0], axes);
        return stpcpy(parts[1] ? write_term(stpcpy(to, ", "), parts[1], axes) : to, ")");
    }
    for (int64_t axis = 3 - axes; axis < 3 && strchr("ufg", *written->word); axis++)
        to += sprintf(to, "%s%" PRId64 "%s", axis == 3 - axes ? "[" : "", written->offsets[axis],
                      axis == 2 ? "]" : ",");
    return to;
}

typedef struct Scope {
    const Stepping *stepping;
    const Image *state;
    Grid grid;
    int64_t real, first, at[3];
} Scope;

static double read_beside(const Scope *scope, const Image *image, const int64_t *offsets) {
    const lumik_iterate_options *options = &scope->stepping->options;
    int64_t index = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t side = scope->grid.sides[axis];
        const int64_t at =
            source_position(scope->at[axis] + offsets[axis], side,
                            options->border ? options->border : LUMIK_BORDER_NEAREST);
        if (at == OUTSIDE)
            return options->constant;
        index = index * side + at;
    }
    return get_pixel(image, (scope->first + index) % pixel_count(image));
}

static double evaluate(const Scope *scope, const Term *of);

static double compute(const Scope *scope, const Term *of) {
    const Stepping *stepping = scope->stepping;
    if (!of->word)
        return of->number;
    const char first = of->word[0], second = of->word[1];
    if (!of->parts[0])
        return first == 'u'   ? read_beside(scope, scope->state, of->offsets)
               : first <= 'g' ? read_beside(scope, &stepping->fields[first - 'f'], of->offsets)
                              : stepping->constants[first - 'j'];
    const double a = evaluate(scope, of->parts[0]);
    if (!of->parts[1])
        return first == 't'   ? a
               : first == '-' ? -a
               : first == '!' ? !a
               : first == 'a' ? fabs(a)
               : first == 's' ? sqrt(a)
                              : floor(a);
    const double b = evaluate(scope, of->parts[1]);
    switch (first) {
    case '?':
        return a ? b : evaluate(scope, of->parts[2]);
    case 'm':
        return second == 'i' ? fmin(a, b) : fmax(a, b);
    case '|':
        return a || b;
    case '&':
        return a && b;
    case '=':
        return a == b;
    case '!':
        return a != b;
    case '<':
        return second ? a <= b : a < b;
    case '>':
        return second ? a >= b : a > b;
    default:
        return first == '+' ? a + b : first == '-' ? a - b : first == '*' ? a * b : a / b;
    }
}

static double evaluate(const Scope *scope, const Term *of) {
    const double value = compute(scope, of);
    return scope->real == LUMIK_F32 ? (float)value : value;
}

/* Returns the residual, or NaN. */
static double step_problem(Scope *scope, const Image *next) {
    const int64_t *sides = scope->grid.sides;
    double largest = 0, squares = 0;
    for (int64_t i = 0; i < scope->grid.pixels; i++) {
        scope->at[0] = i / sides[2] / sides[1], scope->at[1] = i / sides[2] % sides[1],
        scope->at[2] = i % sides[2];
        const double value = evaluate(scope, scope->stepping->rule);
        if (isnan(value))
            return NAN;
        const double before = get_pixel(scope->state, scope->first + i);
        const double after = as_pixel(scope->stepping->out_type, value);
        const double change = after == before ? 0 : fabs(after - before);
        set_pixel(next, i, after);
        largest = fmax(largest, change), squares += change * change;
    }
    for (int64_t i = 0; i < scope->grid.pixels; i++)
        set_pixel(scope->state, scope->first + i, get_pixel(next, i));
    return scope->stepping->options.norm == LUMIK_NORM_RMS
               ? sqrt(squares / (double)scope->grid.pixels)
               : largest;
}

Image reference_steps(const Stepping *stepping, lumik_convergence *ended) {
    const Image state = image_like(&stepping->image, LUMIK_F64),
                next = image_like(&state, LUMIK_F64);
    Scope scope = {stepping, &state, grid_of(&state, stepping->axes), .real = LUMIK_F32};
    const int64_t types[] = {stepping->image.type, stepping->fields[0].type,
                             stepping->fields[1].type, stepping->out_type};
    for (int64_t i = 0; i < COUNT(types); i++)
        if (types[i] > LUMIK_I16 && types[i] != LUMIK_F32)
            scope.real = LUMIK_F64;
    for (int64_t i = 0; i < pixel_count(&state); i++)
        set_pixel(&state, i, get_pixel(&stepping->image, i));

    *ended = (lumik_convergence){sizeof *ended, .converged = 1};
    for (; scope.first < pixel_count(&state); scope.first += scope.grid.pixels) {
        double residual;
        int64_t steps = 0;
        do
            residual = step_problem(&scope, &next);
        while (++steps != stepping->options.max_iterations &&
               residual > stepping->options.tolerance);
        if (isnan(residual))
            return (Image){0};
        ended->iterations = larger(ended->iterations, steps);
        ended->residual = fmax(ended->residual, residual);
        ended->converged &= residual <= stepping->options.tolerance;
    }
    return state;
}
