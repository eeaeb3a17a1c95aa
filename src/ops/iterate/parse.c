/* Parses a rule by recursive descent:
 *
 *   rule        {name = expression ;} expression [;]
 *   expression  binary [? expression : expression]
 *   binary      unary {operator unary}
 *   unary       {- + !} (number | name [offsets] | function(expression, ...) | (expression)) */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ops/iterate/rule.h"
#include "ops/iterate/tokens.h"

/* In place of a node, once the context has the error. */
#define FAILED (-1)

#define MAX_NAMES                                                                                  \
    (2 + LUMIK_MAX_RULE_FIELDS + LUMIK_MAX_RULE_CONSTANTS + LUMIK_MAX_RULE_TEMPORARIES)

typedef struct name {
    lk_token token;
    lk_node leaf; /* what it stands for, unless it is a temporary */
    int temporary;
} name;

typedef struct parser {
    lumik_context *context;
    const char *text;
    lk_token next;
    int depth;
    name names[MAX_NAMES];
    int name_count;
    lumik_rule *rule;
} parser;

typedef struct spelling {
    const char *text;
    lk_operator op;
    int precedence;
} spelling;

static const spelling operators[] = {
    {"||", LK_OR, 1},
    {"&&", LK_AND, 2},
    {"==", LK_EQUAL, 3},
    {"!=", LK_UNEQUAL, 3},
    {"<", LK_LESS, 4},
    {"<=", LK_LESS_OR_EQUAL, 4},
    {">", LK_GREATER, 4},
    {">=", LK_GREATER_OR_EQUAL, 4},
    {"+", LK_ADD, 5},
    {"-", LK_SUBTRACT, 5},
    {"*", LK_MULTIPLY, 6},
    {"/", LK_DIVIDE, 6},
    {0},
};

static const spelling functions[] = {
    {"min", LK_MINIMUM, 0}, {"max", LK_MAXIMUM, 0}, {"abs", LK_ABS, 0},
    {"sqrt", LK_SQRT, 0},   {"floor", LK_FLOOR, 0}, {0},
};

static const spelling *find_spelling(const spelling *list, const lk_token *token) {
    while (list->text && !lk_token_is(token, list->text))
        list++;
    return list->text ? list : NULL;
}

static const name *find_name(const parser *p, const lk_token *token) {
    for (const name *known = p->names; known < p->names + p->name_count; known++)
        if (known->token.length == token->length &&
            !memcmp(known->token.text, token->text, (size_t)token->length))
            return known;
    return NULL;
}

__attribute__((format(printf, 3, 4))) static int fail(const parser *p, const lk_token *at,
                                                      const char *format, ...) {
    int line = 1, column = 1;
    for (const char *letter = p->text; letter < at->text; letter++, column++)
        if (*letter == '\n')
            line++, column = 0;
    char place[32] = "", cause[256];
    if (strchr(p->text, '\n'))
        snprintf(place, sizeof(place), "line %d, ", line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof(cause), format, arguments);
    va_end(arguments);
    lk_set_error(p->context, "rule, %scolumn %d: %s", place, column, cause);
    return FAILED;
}

/* For "%.*s". */
#define QUOTED(token) (int)lk_min((token).length, LK_MAX_NAME), (token).text

static int expected(const parser *p, const char *what) {
    const unsigned char first = (unsigned char)*p->next.text;
    if (p->next.kind == LK_TOKEN_END)
        return fail(p, &p->next, "expected %s, but the rule ends", what);
    if (first < ' ' || first > '~')
        return fail(p, &p->next, "expected %s, but found a character that is not plain ASCII",
                    what);
    return fail(p, &p->next, "expected %s, but found '%.*s'", what, QUOTED(p->next));
}

static lk_token take(parser *p) {
    const lk_token taken = p->next;
    p->next = lk_read_token(taken.text + taken.length);
    return taken;
}

static bool accept(parser *p, const char *symbol) {
    const bool found = lk_token_is(&p->next, symbol);
    if (found)
        take(p);
    return found;
}

static int add(parser *p, lk_node node) {
    for (int i = 0; i < lk_operand_count(node.op); i++)
        if (node.operands[i] == FAILED)
            return FAILED;
    p->rule->nodes[p->rule->node_count] = node;
    return p->rule->node_count++;
}

static int combine(parser *p, lk_operator op, int a, int b) {
    return add(p, (lk_node){.op = op, .operands = {a, b}});
}

static int parse_offsets(parser *p, lk_node pixel) {
    const lk_token bracket = take(p);
    int offsets[LK_AXES], axes = 0;
    do {
        if (axes == LK_AXES)
            return fail(p, &p->next, "there may be at most %d offsets", LK_AXES);
        const int sign = accept(p, "-") ? -1 : (accept(p, "+"), 1);
        const lk_token offset = p->next;
        if (offset.kind != LK_TOKEN_NUMBER || offset.number != floor(offset.number))
            return expected(p, "a whole number");
        if (offset.number > LUMIK_MAX_RULE_REACH)
            return fail(p, &offset, "an offset may be at most %d", LUMIK_MAX_RULE_REACH);
        offsets[axes++] = sign * (int)take(p).number;
    } while (accept(p, ","));
    if (!accept(p, "]"))
        return expected(p, "']'");
    if (p->rule->axes && axes != p->rule->axes)
        return fail(p, &bracket, "expected %d offsets, as before, but found %d", p->rule->axes,
                    axes);
    p->rule->axes = axes;
    memcpy(pixel.offset + LK_AXES - axes, offsets, (size_t)axes * sizeof(*offsets));
    return add(p, pixel);
}

static int parse_expression(parser *p);

static int parse_call(parser *p, const lk_token *word, lk_operator op) {
    if (!accept(p, "("))
        return expected(p, "'('");
    const bool folds = lk_operand_count(op) > 1;
    int node = parse_expression(p), count = 1;
    for (; node != FAILED && accept(p, ","); count++)
        node = combine(p, op, node, parse_expression(p));
    if (node == FAILED)
        return FAILED;
    if (!accept(p, ")"))
        return expected(p, "')'");
    if (folds != (count > 1))
        return fail(p, word, "%.*s takes %s", QUOTED(*word),
                    folds ? "two values or more" : "one value");
    return folds ? node : combine(p, op, node, 0);
}

static int parse_name(parser *p) {
    const lk_token word = take(p);
    const spelling *function = find_spelling(functions, &word);
    if (function)
        return parse_call(p, &word, function->op);
    if (lk_token_is(&p->next, "("))
        return fail(p, &word, "'%.*s' is no function; there are min, max, abs, sqrt and floor",
                    QUOTED(word));
    const name *known = find_name(p, &word);
    if (!known)
        return fail(p, &word, "'%.*s' is not u, a field, a constant or an earlier temporary",
                    QUOTED(word));
    if (!lk_token_is(&p->next, "["))
        return known->temporary == FAILED ? add(p, known->leaf) : known->temporary;
    if (known->leaf.op != LK_PIXEL)
        return fail(p, &p->next, "only u and the fields take offsets");
    return parse_offsets(p, known->leaf);
}

static int nest(parser *p, int (*parse)(parser *)) {
    if (p->depth > LUMIK_MAX_RULE_NESTING)
        return fail(p, &p->next, "nesting may be at most %d deep", LUMIK_MAX_RULE_NESTING);
    p->depth++;
    const int node = parse(p);
    p->depth--;
    return node;
}

static int parse_unary(parser *p) {
    if (p->next.kind == LK_TOKEN_NUMBER)
        return add(p, (lk_node){.op = LK_NUMBER, .number = take(p).number});
    if (p->next.kind == LK_TOKEN_NAME)
        return parse_name(p);
    if (accept(p, "+"))
        return nest(p, parse_unary);
    if (accept(p, "-"))
        return combine(p, LK_NEGATE, nest(p, parse_unary), 0);
    if (accept(p, "!")) {
        const int operand = nest(p, parse_unary);
        return combine(p, LK_EQUAL, operand, add(p, (lk_node){.op = LK_NUMBER}));
    }
    if (!accept(p, "("))
        return expected(p, "a value");
    const int node = parse_expression(p);
    return node == FAILED || accept(p, ")") ? node : expected(p, "')'");
}

static int parse_binary(parser *p, int lowest_precedence) {
    int node = parse_unary(p);
    const spelling *found;
    while (node != FAILED && (found = find_spelling(operators, &p->next)) &&
           found->precedence >= lowest_precedence) {
        take(p);
        node = combine(p, found->op, node, parse_binary(p, found->precedence + 1));
    }
    return node;
}

static int parse_conditional(parser *p) {
    const int condition = parse_binary(p, 1);
    if (condition == FAILED || !accept(p, "?"))
        return condition;
    const int if_true = parse_expression(p);
    if (if_true == FAILED)
        return FAILED;
    if (!accept(p, ":"))
        return expected(p, "':'");
    return add(p,
               (lk_node){.op = LK_CHOOSE, .operands = {parse_expression(p), if_true, condition}});
}

static int parse_expression(parser *p) {
    return nest(p, parse_conditional);
}

static bool is_taken(const parser *p, const lk_token *word) {
    return find_name(p, word) || find_spelling(functions, word);
}

static bool is_assignment(const parser *p) {
    const lk_token after = lk_read_token(p->next.text + p->next.length);
    return p->next.kind == LK_TOKEN_NAME && lk_token_is(&after, "=");
}

static int parse_statements(parser *p) {
    for (int temporaries = 0; is_assignment(p); temporaries++) {
        const lk_token word = take(p);
        if (is_taken(p, &word))
            return fail(p, &word, "the name '%.*s' is taken", QUOTED(word));
        if (temporaries == LUMIK_MAX_RULE_TEMPORARIES)
            return fail(p, &word, "there may be at most %d temporaries", temporaries);
        take(p);
        const int node = parse_expression(p);
        if (node == FAILED)
            return FAILED;
        if (!accept(p, ";"))
            return expected(p, "an operator or ';'");
        p->names[p->name_count++] = (name){.token = word, .temporary = node};
    }
    const int result = parse_expression(p);
    if (result == FAILED)
        return FAILED;
    const char *wanted = accept(p, ";") ? "the end" : "an operator or the end";
    return p->next.kind == LK_TOKEN_END ? result : expected(p, wanted);
}

static lumik_status declare(parser *p, const char *text, lk_node leaf) {
    const lk_token word = strlen(text) > LK_MAX_NAME ? (lk_token){0} : lk_read_token(text);
    if (word.kind != LK_TOKEN_NAME || !lk_token_is(&word, text))
        return LK_FAIL(
            p->context, LUMIK_ERROR_ARGUMENT,
            "'%.80s' is no name: that is up to %d letters, digits and _, and starts with "
            "no digit",
            text, LK_MAX_NAME);
    if (is_taken(p, &word))
        return LK_FAIL(p->context, LUMIK_ERROR_ARGUMENT, "the name '%s' is taken", text);
    p->names[p->name_count++] = (name){word, leaf, FAILED};
    return LUMIK_OK;
}

static lumik_status declare_all(parser *p, const char *const *fields,
                                const char *const *constants) {
    lumik_rule *rule = p->rule;
    LK_TRY(declare(p, "u", (lk_node){.op = LK_PIXEL, .source = LK_STATE}));
    LK_TRY(declare(p, "inf", (lk_node){.op = LK_NUMBER, .number = INFINITY}));
    for (int i = 0; fields[i]; i = ++rule->field_count) {
        LK_TRY(declare(p, fields[i], (lk_node){.op = LK_PIXEL, .source = i}));
        snprintf(rule->field_names[i], sizeof(rule->field_names[i]), "%s", fields[i]);
    }
    for (int i = 0; constants[i]; i = ++rule->constant_count)
        LK_TRY(declare(p, constants[i], (lk_node){.op = LK_CONSTANT, .source = i}));
    return LUMIK_OK;
}

static void count_uses(lumik_rule *rule, int result) {
    rule->node_count = result + 1;
    rule->nodes[result].uses = 1;
    for (int index = result; index >= 0; index--) {
        const lk_node *node = &rule->nodes[index];
        for (int i = 0; node->uses && i < lk_operand_count(node->op); i++)
            rule->nodes[node->operands[i]].uses++;
        for (int axis = 0; node->uses && axis < LK_AXES; axis++)
            rule->reach[axis] = lk_max(rule->reach[axis], abs(node->offset[axis]));
    }
}

lumik_status lk_parse_rule(lumik_context *context, const char *text, const char *const *fields,
                           const char *const *constants, lumik_rule **rule) {
    const size_t length = strlen(text);
    if (length > LUMIK_MAX_RULE_LENGTH)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "rule has %zu bytes, but may have at most %d",
                       length, LUMIK_MAX_RULE_LENGTH);
    /* No byte makes more than two nodes. */
    parser p = {context, text, lk_read_token(text),
                .rule = calloc(1, sizeof(lumik_rule) + 2 * length * sizeof(lk_node))};
    if (!p.rule)
        return LK_FAIL(context, LUMIK_ERROR_MEMORY, "out of memory for the rule");
    const int result = declare_all(&p, fields, constants) ? FAILED : parse_statements(&p);
    if (result == FAILED) {
        free(p.rule);
        return LUMIK_ERROR_ARGUMENT;
    }
    count_uses(p.rule, result);
    *rule = p.rule;
    return LUMIK_OK;
}
