#include "ops/driver/batch.h"

#include "cuda/device.h"

lk_stack lk_last_plane(const lumik_view *view) {
    const int64_t x = view->rank - 1, y = x - 1, height = y < 0 ? 1 : view->shape[y];
    const int64_t width = view->shape[x], size = lumik_type_size(view->type);
    /* The stride of an axis of length 1 can be anything, and would hide a plain layout. */
    const int64_t pixel_stride = width > 1 ? view->strides[x] : size;
    return (lk_stack){
        .data = view->data,
        .type = (lumik_type)view->type,
        .memory = (lumik_memory)view->memory,
        .planes = 1,
        .height = height,
        .width = width,
        .row_stride = height > 1 ? view->strides[y] : lk_round_up(width * size, LK_LINE),
        .pixel_stride = pixel_stride,
    };
}

lk_stack lk_last_volume(const lumik_view *view) {
    lk_stack volume = lk_last_plane(view);
    const int64_t z = view->rank - LK_AXES;
    if (z >= 0 && view->shape[z] > 1) {
        volume.planes = view->shape[z];
        volume.plane_stride = view->strides[z];
    }
    return volume;
}

static lk_stacks batch_of(const lumik_view *view) {
    lk_stacks result = {.stack = lk_last_plane(view)};
    for (int axis = 0; axis < LK_BATCH_AXES; axis++) {
        const bool present = axis < view->rank - 2 && view->shape[axis] > 1;
        result.shape[axis] = present ? view->shape[axis] : 1;
        result.strides[axis] = present ? view->strides[axis] : 0;
    }
    return result;
}

static bool axis_continues(const lk_stacks *batch, int outer, int inner) {
    return batch->strides[outer] == batch->strides[inner] * batch->shape[inner];
}

/* Merges the axes that continue one another in both batches, and returns the longest. */
static int merge_axes(lk_stacks batches[2]) {
    int longest = 0;
    for (int axis = 1, previous = 0; axis < LK_BATCH_AXES; axis++) {
        if (batches->shape[axis] == 1)
            continue;
        const bool merges =
            axis_continues(batches, previous, axis) && axis_continues(batches + 1, previous, axis);
        for (int i = 0; merges && i < 2; i++) {
            batches[i].shape[axis] *= batches[i].shape[previous];
            batches[i].shape[previous] = 1;
        }
        if (batches->shape[axis] > batches->shape[longest])
            longest = axis;
        previous = axis;
    }
    return longest;
}

void lk_form_batches(const lumik_view *views[2], bool of_volumes, lk_stacks batches[2]) {
    for (int i = 0; i < 2; i++)
        batches[i] = batch_of(views[i]);
    const int64_t axis = of_volumes ? views[0]->rank - LK_AXES : merge_axes(batches);
    for (lk_stacks *batch = batches; batch < batches + 2; batch++) {
        batch->stack.planes = batch->shape[axis];
        batch->stack.plane_stride = batch->strides[axis];
        batch->shape[axis] = 1;
    }
}

int64_t lk_stack_count(const lk_stacks *batch) {
    int64_t count = 1;
    for (int axis = 0; axis < LK_BATCH_AXES; axis++)
        count *= batch->shape[axis];
    return count;
}

lk_stack lk_stack_at(const lk_stacks *batch, int64_t index) {
    lk_stack stack = batch->stack;
    for (int axis = LK_BATCH_AXES - 1; axis >= 0; index /= batch->shape[axis--])
        stack.data += index % batch->shape[axis] * batch->strides[axis];
    return stack;
}

lumik_status lk_scratch_stack(lumik_context *context, const lk_stack *like, lumik_type type,
                              lk_stack *stack) {
    if (like->memory == LUMIK_MEMORY_CUDA)
        return lk_cuda_scratch_stack(context, like, type, stack);
    *stack = lk_stack_like(*like, type, LUMIK_MEMORY_HOST, 1);
    LK_SCRATCH(context, stack->data, stack->planes * stack->plane_stride);
    return LUMIK_OK;
}

lumik_status lk_scratch_batch(lumik_context *context, const lk_stacks *like, lumik_memory memory,
                              lk_stacks *batch) {
    lk_stack all = like->stack;
    all.planes *= lk_stack_count(like);
    all.memory = memory;
    *batch = *like;
    LK_TRY(lk_scratch_stack(context, &all, all.type, &batch->stack));
    batch->stack.planes = like->stack.planes;
    int64_t stride = batch->stack.planes * batch->stack.plane_stride;
    for (int axis = LK_BATCH_AXES - 1; axis >= 0; stride *= batch->shape[axis--])
        batch->strides[axis] = stride;
    return LUMIK_OK;
}
