/* Writes a rule as PTX. All of that is this file's text and numbers: none is the user's. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cuda/runtime.h"
#include "ops/iterate/plan.h"
#include "ops/iterate/skeleton.h"
#include "ops/pixels/convert.h"

/* More than the instructions of a node take, or those before and after the nodes. */
#define BYTES_PER_NODE 512

/* A longer rule waits for its arithmetic rather than for memory. */
#define NODES_OF_SHORT_RULE 64

extern const unsigned char lk_rule_skeleton_32[], lk_rule_skeleton_64[];

typedef struct writer {
    char *end;
    lumik_type real, stored;
} writer;

/* In the text, T stands for the type, D for the node's register, and A, B and C for its operands'.
 */
static void put_pattern(writer *to, const char *text, int node, const int *operands) {
    for (; *text; text++) {
        if (*text == 'T')
            to->end += sprintf(to->end, "%s", lumik_type_name(to->real));
        else if (*text >= 'A' && *text <= 'D')
            to->end += sprintf(to->end, "v%d", *text == 'D' ? node : operands[*text - 'A']);
        else
            *to->end++ = *text;
    }
    *to->end++ = '\n';
}

__attribute__((format(printf, 3, 4))) static void put(writer *to, int node, const char *format,
                                                      ...) {
    char text[BYTES_PER_NODE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    put_pattern(to, text, node, (int[]){node - 1, node - 2, node - 3});
}

static void put_number(writer *to, int node, double number) {
    const lk_pixel pixel = lk_pixel_of(number, to->real);
    put(to, node,
        to->real == LUMIK_F32 ? "mov.T D, 0f%08" PRIx64 ";" : "mov.T D, 0d%016" PRIx64 ";",
        pixel.bits);
}

/* Each rounds once, which also keeps the driver from fusing them. */
#define TRUTH(test) test " selp.T D, 1.0, 0.0, p;"
static const char *const patterns[LK_OPERATOR_END] = {
    [LK_NEGATE] = "neg.T D, A;",
    [LK_ABS] = "abs.T D, A;",
    [LK_SQRT] = "sqrt.rn.T D, A;",
    [LK_FLOOR] = "cvt.rmi.T.T D, A;",
    [LK_ADD] = "add.rn.T D, A, B;",
    [LK_SUBTRACT] = "sub.rn.T D, A, B;",
    [LK_MULTIPLY] = "mul.rn.T D, A, B;",
    [LK_DIVIDE] = "div.rn.T D, A, B;",
    [LK_MINIMUM] = "min.T D, A, B;",
    [LK_MAXIMUM] = "max.T D, A, B;",
    [LK_LESS] = TRUTH("setp.lt.T p, A, B;"),
    [LK_LESS_OR_EQUAL] = TRUTH("setp.le.T p, A, B;"),
    [LK_GREATER] = TRUTH("setp.gt.T p, A, B;"),
    [LK_GREATER_OR_EQUAL] = TRUTH("setp.ge.T p, A, B;"),
    [LK_EQUAL] = TRUTH("setp.eq.T p, A, B;"),
    [LK_UNEQUAL] = TRUTH("setp.neu.T p, A, B;"),
    [LK_AND] = TRUTH("setp.neu.T p, A, 0.0; setp.neu.and.T p, B, 0.0, p;"),
    [LK_OR] = TRUTH("setp.neu.T p, A, 0.0; setp.neu.or.T p, B, 0.0, p;"),
    [LK_CHOOSE] = "setp.neu.T p, C, 0.0; selp.T D, B, A, p;",
};

static void put_pixel(writer *to, int index, const lk_node *node) {
    const bool is_field = node->source != LK_STATE;
    const int size = (int)lk_size_of(to->stored), x = node->offset[LK_X] * size;
    const char *space = is_field ? ".global.nc" : "";
    const char sign = lk_is_unsigned(to->stored) ? 'u' : 's';
    put(to, index,
        "mad.lo.s64 at, spacing, %d, %s; mad.lo.s64 at, plane, %d, at; "
        "add.s64 down, below, %d; mad.lo.s64 at, %s, down, at;",
        is_field ? node->source : 0, is_field ? "fields" : "state", node->offset[LK_Z],
        node->offset[LK_Y], is_field ? "row" : "state_row");
    if (to->stored == to->real)
        put(to, index, "ld%s.T D, [at+%d];", space, x);
    else
        put(to, index, "ld%s.%c%d whole, [at+%d]; cvt.rn.T.%c32 D, whole;", space, sign, 8 * size,
            x, sign);
}

static void put_node(writer *to, int index, const lk_node *node) {
    const int size = (int)lk_size_of(to->real);
    if (node->op == LK_NUMBER)
        put_number(to, index, node->number);
    else if (node->op == LK_CONSTANT)
        put(to, index, "ld.global.nc.T D, [constants+%d];", node->source * size);
    else if (node->op == LK_PIXEL)
        put_pixel(to, index, node);
    else
        put_pattern(to, patterns[node->op], index, node->operands);
}

/* The two registers after the nodes' hold the limits of an integer type. */
static void put_rule(writer *to, const lk_iteration *plan) {
    const int count = plan->rule->node_count;
    put(to, 0,
        ".reg .T v<%d>; .reg .pred p; .reg .b64 at, down; .reg .f32 narrow; .reg .b32 whole;",
        count + 3);
    for (int i = 0; i < count; i++)
        if (plan->rule->nodes[i].uses)
            put_node(to, i, &plan->rule->nodes[i]);
    put_pixel(to, count, &(lk_node){.source = LK_STATE});
    put(to, count, "mov.T result, A; mov.T before, D;");
    if (plan->rounding == LK_TO_F32)
        put(to, count, "cvt.rn.f32.f64 narrow, result; cvt.f64.f32 result, narrow;");
    if (plan->rounding != LK_TO_INTEGER)
        return;
    put_number(to, count, plan->lowest);
    put_number(to, count + 1, plan->highest);
    put(to, count + 2,
        "setp.lt.T p, result, B; selp.T result, B, result, p; "
        "setp.gt.T p, result, A; selp.T result, A, result, p; "
        "cvt.rmi.T.T D, result; sub.rn.T result, result, D; "
        "setp.ge.T p, result, 0.5; selp.T result, 1.0, 0.0, p; add.rn.T result, result, D;");
}

static void put_digit(char *text, const char *mark, int digit) {
    char *place = memset(strstr(text, mark), ' ', strlen(mark));
    *place = (char)('0' + digit);
}

static lumik_status write_kernel(lumik_context *context, const lk_iteration *plan, char **text) {
    writer to = {.real = lk_real_of(&plan->stepping), .stored = plan->stepping.even.type};
    const char *skeleton =
        (const char *)(to.real == LUMIK_F32 ? lk_rule_skeleton_32 : lk_rule_skeleton_64);
    int64_t size = (int64_t)strlen(skeleton) + 1;
    for (const char *mark = skeleton; (mark = strstr(mark, LK_RULE_MARK)); mark++)
        size += (plan->rule->node_count + 3) * BYTES_PER_NODE;
    LK_SCRATCH(context, *text, size);
    to.end = *text;
    for (const char *mark; (mark = strstr(skeleton, LK_RULE_MARK));) {
        to.end += sprintf(to.end, "%.*s", (int)(mark - skeleton), skeleton);
        put_rule(&to, plan);
        skeleton = mark + strlen(LK_RULE_MARK);
    }
    sprintf(to.end, "%s", skeleton);
    put_digit(*text, LK_TYPE_MARK, (int)to.stored);
    put_digit(*text, LK_SHORT_MARK, plan->rule->node_count <= NODES_OF_SHORT_RULE);
    return LUMIK_OK;
}

lumik_status lk_iterate_on_cuda(const lk_problem *problem, const lk_iteration *plan,
                                lk_outcome *outcome) {
    lumik_context *context = problem->context;
    char *text;
    const void *function;
    LK_TRY(write_kernel(context, plan, &text));
    LK_TRY(lk_cuda_compile(context, text, LK_RULE_KERNEL_NAME, &function));

    lk_rule_plan own = {.stepping = plan->stepping};
    double constants[LUMIK_MAX_RULE_CONSTANTS];
    lk_converters_baseline.from_f64[lk_real_of(&plan->stepping)](constants, plan->constants,
                                                                 LK_COUNT(constants));
    if (plan->rule->constant_count)
        LK_TRY(lk_cuda_upload(context, constants, sizeof(constants), (void **)&own.constants));
    return lk_run_rounds(problem, lk_step_kernel(function), &own, LK_STEP_ALL, plan->stepping.stop,
                         outcome);
}
