#include "ops/solver/volume.h"

#include "cuda/device.h"
#include "ops/pixels/rows.h"
#include "ops/stencil/border.h"

static const lk_volume_kernels *kernels_of(const lk_problem *problem) {
    return problem->on_cuda ? LK_IF_CUDA(&lk_volumes_on_cuda) : &lk_volumes_on_cpu;
}

#define GPU_LINE 128

/* Rows that lie an odd number of lines apart spread over all of a cache. */
static int64_t odd_lines(int64_t bytes, int64_t line) {
    return (lk_divide_up(bytes, line) | 1) * line;
}

lumik_status lk_make_volumes(const lk_problem *problem, lumik_type type,
                             const int64_t reach[LK_AXES], int count, lk_volumes *volumes) {
    const int64_t size = lk_size_of(type), line = problem->on_cuda ? GPU_LINE : LK_LINE;
    const int64_t margin = lk_round_up(reach[LK_X] * size, line);
    lk_stack *first = &volumes->first;
    *first = lk_stack_like(problem->shape, type,
                           problem->on_cuda ? LUMIK_MEMORY_CUDA : LUMIK_MEMORY_HOST,
                           lk_max(LK_PADDED_COLUMNS * size, LK_LINE));
    first->row_stride = odd_lines(first->row_stride + 2 * reach[LK_X] * size, line);
    first->plane_stride = ((first->height + 2 * reach[LK_Y]) | 1) * first->row_stride;
    volumes->head = reach[LK_Z] * first->plane_stride + reach[LK_Y] * first->row_stride + margin;
    volumes->spacing = odd_lines((first->planes + 2 * reach[LK_Z]) * first->plane_stride +
                                     LK_SPARE_ROWS * first->row_stride + margin,
                                 line);
    for (int axis = 0; axis < LK_AXES; axis++)
        volumes->reach[axis] = reach[axis];
    volumes->count = count;
    LK_TRY(kernels_of(problem)->allocate(problem->context, count * volumes->spacing, &first->data));
    first->data += volumes->head;
    return LUMIK_OK;
}

lumik_status lk_fill(const lk_problem *problem, const lk_stack *stack, double value) {
    if (!lk_stack_pixels(stack))
        return LUMIK_OK;
    return kernels_of(problem)->fill(problem->context, stack, lk_pixel_of(value, stack->type), NULL,
                                     false);
}

lumik_status lk_fill_margins(const lk_problem *problem, const lk_volumes *volumes, int index,
                             double value) {
    const lk_stack volume = lk_volume(volumes, index);
    const int64_t size = volume.pixel_stride, rows = volume.height * volume.row_stride;
    const int64_t body = (volume.planes - 1) * volume.plane_stride + rows;
    const struct {
        int64_t start, planes, height, bytes;
    } gaps[] = {
        {-volumes->head, 1, 1, volumes->head},
        {volume.width * size, volume.planes, volume.height,
         volume.row_stride - volume.width * size},
        {rows, volume.planes - 1, 1, volume.plane_stride - rows},
        {body, 1, 1, volumes->spacing - volumes->head - body},
    };
    for (int i = 0; i < LK_COUNT(gaps); i++) {
        lk_stack gap = volume;
        gap.data += gaps[i].start;
        gap.planes = gaps[i].planes;
        gap.height = gaps[i].height;
        gap.width = gaps[i].bytes / size;
        LK_TRY(lk_fill(problem, &gap, value));
    }
    return LUMIK_OK;
}

lumik_status lk_extend(const lk_problem *problem, const lk_volumes *volumes, int index,
                       lumik_border border) {
    lk_stack done = lk_volume(volumes, index);
    for (int axis = 0; axis < LK_AXES && border != LUMIK_BORDER_CONSTANT; axis++) {
        const int64_t reach = volumes->reach[axis], length = lk_side(&done, axis);
        for (int64_t beyond = -reach; beyond < reach; beyond++) {
            const int64_t at = beyond < 0 ? beyond : length + beyond;
            const lk_stack to = lk_crop(done, axis, at, 1),
                           from = lk_crop(done, axis, lk_border_index(border, at, length), 1);
            LK_TRY(kernels_of(problem)->copy(problem->context, &to, &from));
        }
        done = lk_crop(done, axis, -reach, length + 2 * reach);
    }
    return LUMIK_OK;
}

lk_stepping lk_plan_steps(const lk_volumes *volumes, lumik_border border, lk_stop stop) {
    lk_stepping plan = {
        .even = lk_volume(volumes, volumes->count - 2),
        .odd = lk_volume(volumes, volumes->count - 1),
        .fields = volumes->first.data,
        .field_spacing = volumes->spacing,
        .field_count = volumes->count - 2,
        .border = border,
        .wraps = border == LUMIK_BORDER_WRAP,
        .has_echoes = border != LUMIK_BORDER_CONSTANT,
        .stop = stop,
    };
    for (int axis = 0; axis < LK_AXES; axis++) {
        const int64_t length = lk_side(&plan.even, axis);
        plan.reach[axis] = volumes->reach[axis];
        for (int bit = 1; plan.has_echoes && bit <= 2 * plan.reach[axis]; bit++) {
            const int64_t at = lk_border_index(border, lk_place_of_echo(&plan, axis, bit), length);
            const bool is_late = at > LUMIK_MAX_RULE_REACH;
            plan.echoes[axis][is_late][is_late ? length - 1 - at : at] |= 1u << bit;
        }
    }
    return plan;
}

static bool is_staged(const lk_problem *problem, const lk_stack *part) {
    return problem->on_cuda && part->memory != LUMIK_MEMORY_CUDA;
}

static lumik_status make_room(const lk_problem *problem, const lumik_view *view, lk_stack *part) {
    const lk_stack own = *part = lk_problem_part(problem, view);
    return is_staged(problem, &own) ? lk_cuda_scratch_stack(problem->context, &own, own.type, part)
                                    : LUMIK_OK;
}

lumik_status lk_open_part(const lk_problem *problem, const lumik_view *view, lk_stack *part) {
    if (problem->on_cuda || lk_is_aligned(view))
        return make_room(problem, view, part);
    *part = lk_stack_like(problem->shape, (lumik_type)view->type, LUMIK_MEMORY_HOST, 1);
    LK_SCRATCH(problem->context, part->data, part->planes * part->plane_stride);
    return LUMIK_OK;
}

static lumik_status bring(const lk_problem *problem, const lumik_view *view, lk_stack *part) {
    const lk_stack own = lk_problem_part(problem, view);
    LK_TRY(make_room(problem, view, part));
    return is_staged(problem, &own) ? lk_cuda_transfer(problem->context, part, &own) : LUMIK_OK;
}

lumik_status lk_load_part(const lk_problem *problem, const lk_stack *to, const lumik_view *view) {
    lumik_context *context = problem->context;
    const int taken = context->gpu_scratch.taken;
    lk_stack from;
    LK_TRY(bring(problem, view, &from));
    context->gpu_scratch.taken = taken;
    return kernels_of(problem)->copy(context, to, &from);
}

lumik_status lk_store_part(const lk_problem *problem, const lumik_view *view,
                           const lk_stack *from) {
    lumik_context *context = problem->context;
    const int taken = context->gpu_scratch.taken;
    const lk_stack own = lk_problem_part(problem, view);
    lk_stack to;
    LK_TRY(make_room(problem, view, &to));
    context->gpu_scratch.taken = taken;
    if (to.data != from->data)
        LK_TRY(kernels_of(problem)->copy(context, &to, from));
    return is_staged(problem, &own) ? lk_cuda_transfer(context, &own, &to) : LUMIK_OK;
}

lumik_status lk_fill_where(const lk_problem *problem, const lk_stack *stack, double value,
                           const lk_argument *mask, bool where_set) {
    lumik_context *context = problem->context;
    const int taken = context->gpu_scratch.taken;
    lk_stack chooser;
    LK_TRY(bring(problem, mask->view, &chooser));
    LK_TRY(lk_refuse_nan(problem, mask->name, &chooser));
    context->gpu_scratch.taken = taken;
    return kernels_of(problem)->fill(context, stack, lk_pixel_of(value, stack->type), &chooser,
                                     where_set);
}

static lumik_status read_pixel(const lk_problem *problem, const lk_stack *stack, int64_t index,
                               double *value) {
    const int64_t row = index / stack->width;
    lk_pixel pixel;
    lk_row from = lk_packed_row(
        lk_stack_pixel(stack, row / stack->height, row % stack->height, index % stack->width),
        stack->type);
    if (problem->on_cuda) {
        const int64_t size = from.stride;
        const lk_stack gpu = {from.data, from.type, LUMIK_MEMORY_CUDA, 1, 1, 1, size, size, size};
        lk_stack host = lk_stack_like(gpu, gpu.type, LUMIK_MEMORY_HOST, 1);
        host.data = from.data = (char *)&pixel;
        LK_TRY(lk_cuda_transfer(problem->context, &host, &gpu));
    }
    lk_convert_row(&lk_converters_baseline, lk_packed_row(value, LUMIK_F64), from, 1);
    return LUMIK_OK;
}

lumik_status lk_check_range(const lk_problem *problem, const char *name, const lk_stack *stack,
                            double lowest, double highest, const char *allowed) {
    if (!lk_is_float(stack->type))
        return LUMIK_OK;
    uint64_t index;
    LK_TRY(kernels_of(problem)->find_outside(problem->context, stack, lowest, highest, &index));
    if (index == LK_NONE)
        return LUMIK_OK;
    double value;
    LK_TRY(read_pixel(problem, stack, (int64_t)index, &value));
    const lk_shape_text place = lk_format_place(problem, index);
    return isnan(value)
               ? LK_FAIL(problem->context, LUMIK_ERROR_ARGUMENT, "%s is NaN at %s, but must be %s",
                         name, place.text, allowed)
               : LK_FAIL(problem->context, LUMIK_ERROR_ARGUMENT, "%s is %g at %s, but must be %s",
                         name, value, place.text, allowed);
}

lumik_status lk_refuse_nan(const lk_problem *problem, const char *name, const lk_stack *stack) {
    return lk_check_range(problem, name, stack, -INFINITY, INFINITY, "a number");
}
