#include "ops/driver/copy.h"

#include "core/operation.h"
#include "ops/driver/job.h"

static void copy_tile(const void *plan, const lk_tile *tile) {
    const lk_area *area = &tile->area;
    for (int64_t y = area->top; y < area->bottom; y++) {
        lk_convert_row(plan, lk_plane_row(&tile->out, y, area->left),
                       lk_plane_row(&tile->image, y, area->left), lk_area_width(area));
        if (!lk_finish_rows(tile, 1))
            return;
    }
}

static lumik_status copy_on_cpu(lumik_context *context, const void *plan, const lk_stack *image,
                                const lk_stack *out) {
    (void)plan;
    const lk_tiling tiling = {
        .run = copy_tile,
        .plan = LK_PICK_TABLE(lk_converters, context->isa),
        .cost = lk_memory_cost(image->type),
    };
    return lk_for_tiles(context, &tiling, image, out);
}

static lumik_status run_copy(lumik_context *context, const lk_operation *operation,
                             const lk_value *values) {
    (void)operation;
    const lk_job job = {
        .on_cpu = copy_on_cpu, .on_cuda = LK_IF_CUDA(lk_copy_on_cuda), .stays = true};
    return lk_run_job(context, &job, values[0].view, values[1].view);
}

lumik_status lumik_copy(lumik_context *context, const lumik_view *image, const lumik_view *out) {
    static const lk_parameter parameters[] = {
        {.name = "image", .kind = LK_IMAGE, .required = true},
        {.name = "out", .kind = LK_OUTPUT, .required = true},
    };
    static const lk_operation copy = {
        .name = "copy",
        .parameters = parameters,
        .parameter_count = LK_COUNT(parameters),
        .run = run_copy,
    };
    return lk_call(context, &copy, (lk_value[]){{image}, {out}});
}

static lumik_status download(lumik_context *context, const char *name, const lk_stack *to,
                             const lk_stack *from) {
    lk_stack packed;
    LK_TRY(lk_cuda_check_pointer(context, name, from->data));
    LK_TRY(lk_snapshot(context, from, &packed));
    return lk_cuda_transfer(context, to, &packed);
}

lumik_status lk_host_stack(lumik_context *context, const char *name, lk_stack *stack) {
    if (stack->memory != LUMIK_MEMORY_CUDA)
        return LUMIK_OK;
    const lk_stack gpu = *stack;
    *stack = lk_stack_like(gpu, gpu.type, LUMIK_MEMORY_HOST, 1);
    LK_SCRATCH(context, stack->data, stack->planes * stack->plane_stride);
    LK_TRY(lk_cuda_enter(context));
    return lk_cuda_leave(context, download(context, name, stack, &gpu));
}

lumik_status lk_host_plane(lumik_context *context, const char *name, const lumik_view *view,
                           lk_plane *plane) {
    lk_stack stack = lk_last_plane(view);
    LK_TRY(lk_host_stack(context, name, &stack));
    *plane = lk_plane_of(&stack, 0);
    return LUMIK_OK;
}

lumik_status lk_read_numbers(lumik_context *context, const char *name, const lumik_view *view,
                             double *numbers) {
    lk_plane plane;
    LK_TRY(lk_host_plane(context, name, view, &plane));
    lk_convert_row(&lk_converters_baseline, lk_packed_row(numbers, LUMIK_F64),
                   lk_plane_row(&plane, 0, 0), plane.width);
    return LUMIK_OK;
}
