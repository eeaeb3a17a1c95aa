/* Copies, fills and searches volumes on the CPU. */
#include <string.h>

#include "core/strided.h"
#include "ops/driver/job.h"
#include "ops/driver/tiles.h"
#include "ops/solver/rows_cpu.h"
#include "ops/solver/volume.h"

typedef struct pass {
    const lk_converters *converters;
    const lk_stack *stack, *other;
    lk_pixel pixel;
    bool where_set;
    double lowest, highest;
} pass;

static lumik_status run(lumik_context *context, lk_row_pass each_row, pass plan, uint64_t *index) {
    plan.converters = LK_PICK_TABLE(lk_converters, context->isa);
    return lk_for_rows(context, plan.stack, lk_memory_cost(plan.stack->type), each_row, &plan,
                       index);
}

static lumik_status allocate(lumik_context *context, int64_t size, char **data) {
    LK_SCRATCH(context, *data, size);
    return LUMIK_OK;
}

static int64_t copy_row(const void *shared, int64_t z, int64_t y) {
    const pass *plan = shared;
    lk_convert_row(plan->converters, lk_stack_row(plan->stack, z, y),
                   lk_stack_row(plan->other, z, y), plan->stack->width);
    return -1;
}

static lumik_status copy(lumik_context *context, const lk_stack *to, const lk_stack *from) {
    return run(context, copy_row, (pass){.stack = to, .other = from}, NULL);
}

static void fill_run(const pass *plan, lk_row row, int64_t count) {
    lk_move_pixels(row.data, row.stride, (const char *)&plan->pixel, 0, count,
                   lk_size_of(row.type));
}

static int64_t fill_row(const void *shared, int64_t z, int64_t y) {
    const pass *plan = shared;
    fill_run(plan, lk_stack_row(plan->stack, z, y), plan->stack->width);
    return -1;
}

static int64_t fill_chosen(const void *shared, int64_t z, int64_t y) {
    const pass *plan = shared;
    const lk_row row = lk_stack_row(plan->stack, z, y), mask = lk_stack_row(plan->other, z, y);
    for (int64_t first = 0; first < plan->stack->width; first += LK_CHUNK) {
        const int64_t count = lk_min(LK_CHUNK, plan->stack->width - first);
        double marks[LK_CHUNK];
        lk_convert_row(plan->converters, lk_packed_row(marks, LUMIK_F64), lk_row_from(mask, first),
                       count);
        for (int64_t x = 0; x < count; x++) {
            const int64_t start = x;
            while (x < count && (marks[x] != 0) == plan->where_set)
                x++;
            if (x > start)
                fill_run(plan, lk_row_from(row, first + start), x - start);
        }
    }
    return -1;
}

static lumik_status fill(lumik_context *context, const lk_stack *stack, lk_pixel pixel,
                         const lk_stack *mask, bool where_set) {
    const pass plan = {.stack = stack, .other = mask, .pixel = pixel, .where_set = where_set};
    return run(context, mask ? fill_chosen : fill_row, plan, NULL);
}

/* Counts without a branch, which vectorises, and looks for the place only if there is one. */
#define FIND_OUTSIDE(name, real, stride)                                                           \
    static int64_t name(const pass *plan, lk_row row) {                                            \
        const real lowest = (real)plan->lowest, highest = (real)plan->highest;                     \
        const int64_t width = plan->stack->width;                                                  \
        real value;                                                                                \
        int within = 1;                                                                            \
        for (int64_t x = 0; x < width; x++) {                                                      \
            memcpy(&value, row.data + x * (stride), sizeof(value));                                \
            within &= (value >= lowest) & (value <= highest);                                      \
        }                                                                                          \
        for (int64_t x = 0; !within; x++) {                                                        \
            memcpy(&value, row.data + x * (stride), sizeof(value));                                \
            if (!(value >= lowest && value <= highest))                                            \
                return x;                                                                          \
        }                                                                                          \
        return -1;                                                                                 \
    }

FIND_OUTSIDE(find_in_packed_floats, float, 4)
FIND_OUTSIDE(find_in_floats, float, row.stride)
FIND_OUTSIDE(find_in_doubles, double, row.stride)

static int64_t find_in_row(const void *shared, int64_t z, int64_t y) {
    const pass *plan = shared;
    const lk_row row = lk_stack_row(plan->stack, z, y);
    return row.type == LUMIK_F64 ? find_in_doubles(plan, row)
           : lk_is_packed(row)   ? find_in_packed_floats(plan, row)
                                 : find_in_floats(plan, row);
}

static lumik_status find_outside(lumik_context *context, const lk_stack *stack, double lowest,
                                 double highest, uint64_t *index) {
    return run(context, find_in_row, (pass){.stack = stack, .lowest = lowest, .highest = highest},
               index);
}

const lk_volume_kernels lk_volumes_on_cpu = {allocate, copy, fill, find_outside};
