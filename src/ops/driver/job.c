#include "ops/driver/job.h"

#include "core/strided.h"
#include "ops/driver/work.h"

#define BATCH_AXES (LUMIK_MAX_RANK - 2)

/* Planes that need a temporary copy go in groups of about this size. */
#define GROUP_BYTES ((int64_t)64 << 20)

/* An image as stacks. The longest batch axis is in the stack, and the others are walked. */
typedef struct batch {
    lk_stack stack;
    int64_t shape[BATCH_AXES], strides[BATCH_AXES];
} batch;

typedef struct route {
    const lk_job *job;
    bool on_cuda;
    bool in_place; /* each plane of the output is that plane of the image */
} route;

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

static batch batch_of(const lumik_view *view) {
    batch result = {.stack = lk_last_plane(view)};
    for (int axis = 0; axis < BATCH_AXES; axis++) {
        const bool present = axis < view->rank - 2 && view->shape[axis] > 1;
        result.shape[axis] = present ? view->shape[axis] : 1;
        result.strides[axis] = present ? view->strides[axis] : 0;
    }
    return result;
}

static bool axis_continues(const batch *image, int outer, int inner) {
    return image->strides[outer] == image->strides[inner] * image->shape[inner];
}

static void merge_axes(batch *image, int outer, int inner) {
    image->shape[inner] *= image->shape[outer];
    image->shape[outer] = 1;
}

static void move_axis_to_stack(batch *image, int axis) {
    image->stack.planes = image->shape[axis];
    image->stack.plane_stride = image->strides[axis];
    image->shape[axis] = 1;
}

static void form_stacks(batch *image, batch *out) {
    int longest = 0;
    for (int axis = 1, previous = 0; axis < BATCH_AXES; axis++) {
        if (image->shape[axis] == 1)
            continue;
        if (axis_continues(image, previous, axis) && axis_continues(out, previous, axis)) {
            merge_axes(image, previous, axis);
            merge_axes(out, previous, axis);
        }
        if (image->shape[axis] > image->shape[longest])
            longest = axis;
        previous = axis;
    }
    move_axis_to_stack(image, longest);
    move_axis_to_stack(out, longest);
}

static int64_t stack_count(const batch *image) {
    int64_t count = 1;
    for (int axis = 0; axis < BATCH_AXES; axis++)
        count *= image->shape[axis];
    return count;
}

static lk_stack stack_at(const batch *image, int64_t index) {
    lk_stack stack = image->stack;
    for (int axis = BATCH_AXES - 1; axis >= 0; index /= image->shape[axis--])
        stack.data += index % image->shape[axis] * image->strides[axis];
    return stack;
}

static lumik_status scratch_stack(lumik_context *context, const lk_stack *like, lk_stack *stack) {
    if (like->memory == LUMIK_MEMORY_CUDA)
        return lk_cuda_scratch_stack(context, like, like->type, stack);
    *stack = lk_stack_like(*like, like->type, LUMIK_MEMORY_HOST, 1);
    LK_SCRATCH(context, stack->data, stack->planes * stack->plane_stride);
    return LUMIK_OK;
}

static lumik_status move_stack(lumik_context *context, const lk_stack *to, const lk_stack *from) {
#ifdef LK_HAVE_CUDA
    if (from->memory == LUMIK_MEMORY_CUDA)
        return lk_copy_on_cuda(context, NULL, from, to);
#endif
    return lk_move_stack(context, to, from);
}

lumik_status lk_snapshot(lumik_context *context, const lk_stack *stack, lk_stack *copy) {
    LK_TRY(scratch_stack(context, stack, copy));
    return move_stack(context, copy, stack);
}

/* Replaces the whole image by a copy, for an output that overlaps it in no simple way. */
static lumik_status snapshot_batch(lumik_context *context, batch *image) {
    lk_stack all = image->stack, copy;
    all.planes *= stack_count(image);
    LK_TRY(scratch_stack(context, &all, &copy));
    const int64_t planes = image->stack.planes;
    for (int64_t i = 0; i < stack_count(image); i++) {
        const lk_stack to = lk_stack_slice(copy, i * planes, planes), from = stack_at(image, i);
        LK_TRY(move_stack(context, &to, &from));
    }
    image->stack = lk_stack_slice(copy, 0, planes);
    int64_t stride = planes * copy.plane_stride;
    for (int axis = BATCH_AXES - 1; axis >= 0; stride *= image->shape[axis--])
        image->strides[axis] = stride;
    return LUMIK_OK;
}

static bool is_staged(const route *way, const lk_stack *stack) {
    return way->on_cuda && stack->memory != LUMIK_MEMORY_CUDA;
}

static lumik_status run_group(lumik_context *context, const route *way, const lk_stack *image,
                              const lk_stack *out) {
    const lk_job *job = way->job;
    lk_stack source = *image, target = *out;
    if (is_staged(way, image)) {
        LK_TRY(lk_cuda_scratch_stack(context, image, image->type, &source));
        LK_TRY(lk_cuda_transfer(context, &source, image));
    } else if (way->in_place) {
        LK_TRY(lk_snapshot(context, image, &source));
    }
    if (!way->on_cuda)
        return job->on_cpu(context, job->plan, &source, &target);

    if (is_staged(way, out))
        LK_TRY(lk_cuda_scratch_stack(context, out, out->type, &target));
    LK_TRY(job->on_cuda(context, job->plan, &source, &target));
    context->work_done += lk_stack_pixels(image);
    return is_staged(way, out) ? lk_cuda_transfer(context, out, &target) : LUMIK_OK;
}

static int64_t planes_per_group(const route *way, const lk_stack *image, const lk_stack *out) {
    /* The GPU's back ends may need whole temporary planes, so they always get groups. */
    if (!way->on_cuda && !way->in_place)
        return image->planes;
    const int64_t size = lk_max(lk_size_of(image->type), lk_size_of(out->type));
    const bool copied = way->in_place || is_staged(way, image) || is_staged(way, out);
    return lk_max(1, GROUP_BYTES * (copied ? 1 : 4) / (image->height * image->width * size));
}

static lumik_status run_batch(lumik_context *context, route way, const lumik_view *image_view,
                              const lumik_view *out_view) {
    batch image = batch_of(image_view), out = batch_of(out_view);
    form_stacks(&image, &out);
    const bool overlap = lk_views_meet(image_view, out_view);
    way.in_place = overlap && lk_same_pixels(image_view, out_view);
    if (overlap && !way.in_place)
        LK_TRY(snapshot_batch(context, &image));

    const int64_t planes = out.stack.planes,
                  group = planes_per_group(&way, &image.stack, &out.stack);
    const int host_taken = context->scratch.taken, gpu_taken = context->gpu_scratch.taken;
    for (int64_t i = 0; i < stack_count(&image); i++) {
        for (int64_t first = 0; first < planes; first += group) {
            const int64_t count = lk_min(group, planes - first);
            const lk_stack from = lk_stack_slice(stack_at(&image, i), first, count);
            const lk_stack to = lk_stack_slice(stack_at(&out, i), first, count);
            LK_TRY(lk_check_cancelled(context));
            LK_TRY(run_group(context, &way, &from, &to));
            context->scratch.taken = host_taken;
            context->gpu_scratch.taken = gpu_taken;
            lk_report_progress(context);
        }
    }
    return LUMIK_OK;
}

lumik_status lk_run_job(lumik_context *context, const lk_job *job, const lumik_view *image,
                        const lumik_view *out) {
    const lk_argument arguments[] = {{"image", image}, {"out", out}};
    const int64_t pixels = lk_pixel_count(image);
    const lk_demand demand = {arguments, LK_COUNT(arguments), (double)pixels * job->cost, pixels,
                              job->stays};
    LK_TRY(lk_start_work(context, &demand));
    if (!pixels)
        lk_report_progress(context);
    const route way = {.job = job, .on_cuda = context->last_device == LUMIK_DEVICE_CUDA};
    return lk_finish_work(context, pixels ? run_batch(context, way, image, out) : LUMIK_OK);
}
