/* Turns a rule into a program for the interpreter, or calls it row by row. */
#include <string.h>

#include "core/strided.h"
#include "ops/iterate/plan.h"
#include "ops/iterate/program.h"
#include "ops/pixels/convert.h"

#define NANOSECONDS_PER_INSTRUCTION 8

/* The tiles of a thread's memory. */
enum { RESULT_SLOT, FIRST_FREE_SLOT };

#define NO_NODE (-1)

typedef struct value {
    lk_tile_place place;
    int uses_left, slot;
} value;

typedef struct assembler {
    const lk_iteration *plan;
    lumik_type type;
    int64_t row_bytes;
    lk_program program;
    int number_count;
    value *values; /* one for each node */
    int *free_slots, free_count, slot_count;
    int held; /* the node in the accumulator */
} assembler;

static lk_tile_place in_slot(const assembler *job, int slot) {
    return (lk_tile_place){LK_IN_MEMORY, slot * LK_STEP_ROWS * job->row_bytes, job->row_bytes};
}

static lk_tile_place add_number(assembler *job, double number) {
    const int64_t offset = job->number_count++ * job->row_bytes, size = lk_size_of(job->type);
    const lk_pixel pixel = lk_pixel_of(number, job->type);
    lk_move_pixels(job->program.numbers + offset, size, (const char *)&pixel, 0, LK_STEP_COLUMNS,
                   size);
    return (lk_tile_place){LK_IN_NUMBERS, offset, 0};
}

static lk_tile_place place_of_leaf(assembler *job, const lk_node *leaf) {
    const lk_iteration *plan = job->plan;
    if (leaf->op != LK_PIXEL)
        return add_number(job,
                          leaf->op == LK_NUMBER ? leaf->number : plan->constants[leaf->source]);
    const lk_tile_strides strides = lk_strides_in_tiles(&plan->stepping);
    lk_tile_place place = {LK_IN_STATE, 0, strides.along[LK_Y]};
    if (leaf->source != LK_STATE)
        place =
            (lk_tile_place){LK_IN_FIELDS, leaf->source * strides.to_next_field, place.row_stride};
    for (int axis = 0; axis < LK_AXES; axis++)
        place.offset += leaf->offset[axis] * strides.along[axis];
    return place;
}

static void emit(assembler *job, int op, lk_tile_place first, lk_tile_place second) {
    job->program.instructions[job->program.length++] = (lk_instruction){op, {first, second}};
}

static const lk_tile_place nothing = {0};

/* Where the node is. After its last use, its slot is free for the instructions that follow. */
static lk_tile_place use(assembler *job, int node) {
    value *used = &job->values[node];
    if (!--used->uses_left && used->slot)
        job->free_slots[job->free_count++] = used->slot;
    return used->place;
}

static void save_accumulator(assembler *job) {
    value *held = &job->values[job->held];
    held->slot = job->free_count ? job->free_slots[--job->free_count] : job->slot_count++;
    held->place = in_slot(job, held->slot);
    emit(job, LK_DO_STORE, held->place, nothing);
}

/* The instruction that gives the same with its operands swapped. */
static int swapped(int op) {
    switch (op) {
    case LK_SUBTRACT:
        return LK_DO_SUBTRACT_FROM;
    case LK_DIVIDE:
        return LK_DO_DIVIDE_INTO;
    case LK_LESS:
    case LK_LESS_OR_EQUAL:
        return op + (LK_GREATER - LK_LESS);
    case LK_GREATER:
    case LK_GREATER_OR_EQUAL:
        return op - (LK_GREATER - LK_LESS);
    default:
        return op;
    }
}

static void assemble_node(assembler *job, const lk_node *node) {
    const int count = lk_operand_count(node->op);
    const bool swaps = count == 2 && node->operands[1] == job->held;
    const int first = node->operands[swaps], second = node->operands[!swaps];
    const bool continues = first == job->held;
    if (job->held != NO_NODE && job->values[job->held].uses_left > continues)
        save_accumulator(job);
    const lk_tile_place start = use(job, first);
    if (!continues)
        emit(job, LK_DO_LOAD, start, nothing);

    const lk_tile_place b = count > 1 ? use(job, second) : nothing;
    const lk_tile_place c = count > 2 ? use(job, node->operands[2]) : nothing;
    int op = swaps ? swapped(node->op) : (int)node->op;
    if (b.base != LK_IN_MEMORY && (op == LK_MINIMUM || op == LK_MAXIMUM))
        op = op == LK_MINIMUM ? LK_DO_LIMIT_ABOVE : LK_DO_LIMIT_BELOW;
    emit(job, op, b, c);
}

/* Does a product and the next node at once, if that only adds it to the accumulator or takes it
 * away. */
static bool assemble_pair(assembler *job, int index) {
    const lumik_rule *rule = job->plan->rule;
    const lk_node *product = &rule->nodes[index], *sum = product + 1;
    if (index + 1 == rule->node_count || product->op != LK_MULTIPLY || product->uses != 1 ||
        !sum->uses || (sum->op != LK_ADD && sum->op != LK_SUBTRACT) ||
        sum->operands[0] != job->held || sum->operands[1] != index ||
        job->values[job->held].uses_left != 1)
        return false;
    const lk_tile_place b = use(job, product->operands[0]), c = use(job, product->operands[1]);
    const bool swaps = b.base == LK_IN_NUMBERS;
    const int adding = swaps || c.base == LK_IN_NUMBERS ? LK_DO_ADD_MULTIPLE : LK_DO_ADD_PRODUCT;
    emit(job, adding + (sum->op == LK_SUBTRACT), swaps ? c : b, swaps ? b : c);
    job->values[index + 1] = (value){.uses_left = sum->uses};
    return true;
}

static void assemble(assembler *job) {
    const lk_iteration *plan = job->plan;
    const lumik_rule *rule = plan->rule;
    for (int i = 0; i < rule->node_count; i++) {
        const lk_node *node = &rule->nodes[i];
        job->values[i] = (value){.uses_left = node->uses};
        if (assemble_pair(job, i)) {
            job->held = ++i;
        } else if (node->uses && lk_operand_count(node->op)) {
            assemble_node(job, node);
            job->held = i;
        } else if (node->uses) {
            job->values[i].place = place_of_leaf(job, node);
        }
    }
    const lk_tile_place result = in_slot(job, RESULT_SLOT);
    if (job->held == NO_NODE)
        emit(job, LK_DO_LOAD, rule->callback ? result : use(job, rule->node_count - 1), nothing);
    if (plan->rounding == LK_TO_INTEGER)
        emit(job, LK_DO_ROUND_WITHIN, add_number(job, plan->lowest),
             add_number(job, plan->highest));
    else if (plan->rounding == LK_TO_F32)
        emit(job, LK_DO_ROUND_TO_F32, nothing, nothing);
}

typedef struct callback_plan {
    const lk_iteration *plan;
    lk_stepper finisher; /* rounds what the callback wrote, and commits it */
} callback_plan;

static lk_changed_lines call_on_rows(const void *shared, const lk_step_tile *tile) {
    const callback_plan *job = shared;
    const lk_iteration *plan = job->plan;
    const lk_tile_strides strides = lk_strides_in_tiles(&plan->stepping);
    const int64_t size = strides.along[LK_X];
    const void *fields[LUMIK_MAX_RULE_FIELDS];
    lumik_rule_row row = {
        .size = sizeof(row),
        .type = lk_real_of(&plan->stepping),
        .z = tile->corner[LK_Z],
        .x = tile->corner[LK_X],
        .count = tile->columns,
        .plane_stride = strides.along[LK_Z] / size,
        .row_stride = strides.along[LK_Y] / size,
        .fields = fields,
    };
    for (int y = 0; y < tile->rows; y++) {
        for (int i = 0; i < plan->rule->field_count; i++)
            fields[i] = tile->fields + (i * strides.to_next_field + y * tile->row_stride);
        row.y = tile->corner[LK_Y] + y;
        row.image = tile->state + y * tile->row_stride;
        row.next = tile->memory + y * size * LK_STEP_COLUMNS;
        plan->rule->callback(plan->rule->user, &row);
    }
    return job->finisher.step(job->finisher.plan, tile);
}

lumik_status lk_iterate_on_cpu(const lk_problem *problem, const lk_iteration *plan,
                               lk_outcome *outcome) {
    lumik_context *context = problem->context;
    const lumik_type type = lk_real_of(&plan->stepping);
    assembler job = {
        .plan = plan,
        .type = type,
        .row_bytes = LK_STEP_COLUMNS * lk_size_of(type),
        .slot_count = FIRST_FREE_SLOT,
        .held = NO_NODE,
    };
    /* A node gives at most a store, a load and itself. The end is like one more, with two numbers.
     */
    const int64_t nodes = plan->rule->node_count;
    LK_SCRATCH(context, job.program.instructions, 3 * (nodes + 1));
    LK_SCRATCH(context, job.program.numbers, (nodes + 2) * job.row_bytes);
    LK_SCRATCH(context, job.values, nodes);
    LK_SCRATCH(context, job.free_slots, nodes);
    assemble(&job);

    const lk_interpreter *interpreter = type == LUMIK_F32
                                            ? LK_PICK_TABLE(lk_interpreter_32, context->isa)
                                            : LK_PICK_TABLE(lk_interpreter_64, context->isa);
    lk_stepper stepper = {
        .step = interpreter->run,
        .plan = &job.program,
        .tiles_of_memory = job.slot_count,
        .cost = job.program.length * NANOSECONDS_PER_INSTRUCTION,
    };
    const callback_plan called = {plan, stepper};
    if (plan->rule->callback) {
        stepper.step = call_on_rows;
        stepper.plan = &called;
        stepper.cost += LK_STEP_PIXELS;
    }
    return lk_step_on_cpu(problem, &plan->stepping, &stepper, outcome);
}
