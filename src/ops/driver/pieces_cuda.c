/* Takes a job through the GPU piece by piece. While the kernels work on one piece, the next goes up
 * and the one before comes down, each on a stream of its own. Pieces shrink until the GPU has
 * memory for them. */
#include "cuda/runtime.h"
#include "ops/driver/pieces.h"

/* Of the pixels in a piece that travels, and in one that only needs temporary copies. */
#define STAGED_BYTES ((int64_t)8 << 20)
#define RESIDENT_BYTES ((int64_t)256 << 20)

typedef struct flow {
    lumik_context *context;
    const lk_job *job;
    lk_stacks image, out;
    bool in_place;
    lk_pieces pieces;
    int64_t launched; /* pieces */

    lk_lane up, down;
    lk_stack sources[2], targets[2]; /* for even and odd pieces; no data where none is needed */
    lk_download coming;
} flow;

static bool is_staged(const lk_stacks *batch) {
    return batch->stack.memory != LUMIK_MEMORY_CUDA;
}

static lk_stack in_image(lk_stack stack, const lk_span spans[LK_AXES]) {
    for (int axis = 0; axis < LK_AXES; axis++)
        stack = lk_crop(stack, axis, spans[axis].in_image, spans[axis].length);
    return stack;
}

static lk_stack in_piece(lk_stack stack, const lk_span spans[LK_AXES]) {
    for (int axis = 0; axis < LK_AXES; axis++)
        stack = lk_crop(stack, axis, spans[axis].in_piece, spans[axis].length);
    return stack;
}

static lk_stack shaped_as(lk_stack stack, const lk_piece *piece) {
    for (int axis = 0; axis < LK_AXES; axis++)
        stack = lk_crop(stack, axis, 0, piece->held[axis][0].length + piece->held[axis][1].length);
    return stack;
}

static lumik_status gather(flow *run, const lk_stack *image, const lk_piece *piece,
                           const lk_stack *source) {
    for (int corner = 0; corner < 1 << LK_AXES; corner++) {
        const lk_span spans[] = {piece->held[LK_Z][corner >> 2], piece->held[LK_Y][corner >> 1 & 1],
                                 piece->held[LK_X][corner & 1]};
        const lk_stack from = in_image(*image, spans), to = in_piece(*source, spans);
        if (lk_stack_pixels(&from))
            LK_TRY(is_staged(&run->image) ? lk_cuda_start_upload(run->context, run->up, &to, &from)
                                          : lk_copy_on_cuda(run->context, NULL, &from, &to));
    }
    return LUMIK_OK;
}

static lumik_status scatter(flow *run, const lk_stack *target, const lk_stack *out) {
    lumik_context *context = run->context;
    if (!is_staged(&run->out))
        return lk_copy_on_cuda(context, NULL, target, out);
    LK_TRY(lk_cuda_finish_download(context, &run->coming));
    LK_TRY(lk_cuda_order(context, context->cuda->gpu.stream, run->down.stream));
    run->coming = (lk_download){run->down, *out, *target};
    return lk_cuda_start_download(context, &run->coming);
}

static lumik_status run_piece(flow *run, const lk_stack *image, const lk_stack *out,
                              const lk_piece *piece) {
    lumik_context *context = run->context;
    cudaStream_t kernels = context->cuda->gpu.stream;
    const lk_span held[] = {*piece->held[LK_Z], *piece->held[LK_Y], *piece->held[LK_X]};
    const lk_stack result = in_image(*out, piece->interior);
    const lk_stack *source_room = &run->sources[run->launched & 1];
    const lk_stack *target_room = &run->targets[run->launched & 1];
    const lk_stack source =
        source_room->data ? shaped_as(*source_room, piece) : in_image(*image, held);
    const lk_stack target = target_room->data ? shaped_as(*target_room, piece) : result;
    if (source_room->data)
        LK_TRY(gather(run, image, piece, &source));
    /* The next upload overwrites what the kernels queued so far may still read. */
    LK_TRY(lk_cuda_order(context, kernels, run->up.stream));
    LK_TRY(lk_cuda_order(context, run->up.stream, kernels));

    const int host_taken = context->scratch.taken, gpu_taken = context->gpu_scratch.taken;
    LK_TRY(run->job->on_cuda(context, run->job->plan, &source, &target));
    context->scratch.taken = host_taken;
    context->gpu_scratch.taken = gpu_taken;
    run->launched++;
    context->work_done += lk_stack_pixels(&result) * (1 + run->job->extra_passes);
    const lk_stack interior = in_piece(target, piece->interior);
    return target_room->data ? scatter(run, &interior, &result) : LUMIK_OK;
}

static lumik_status make_room(flow *run, bool overlaps) {
    const lk_piece first = lk_piece_at(&run->pieces, 0);
    const lk_stack like = shaped_as(run->image.stack, &first);
    const bool has_halos = lk_have_halos(&run->pieces);
    const bool gathers = is_staged(&run->image) || (has_halos && run->pieces.wraps);
    const bool scatters = is_staged(&run->out) || has_halos || run->in_place;
    for (int i = 0; i < 2; i++) {
        run->sources[i] = i ? run->sources[0] : (lk_stack){0};
        run->targets[i] = i ? run->targets[0] : (lk_stack){0};
        if (i ? overlaps && is_staged(&run->image) : gathers)
            LK_TRY(lk_cuda_scratch_stack(run->context, &like, like.type, &run->sources[i]));
        if (i ? overlaps && is_staged(&run->out) : scatters)
            LK_TRY(
                lk_cuda_scratch_stack(run->context, &like, run->out.stack.type, &run->targets[i]));
    }
    return LUMIK_OK;
}

static lumik_status queue_pieces(flow *run) {
    lumik_context *context = run->context;
    const int64_t stacks = lk_stack_count(&run->image), count = lk_piece_count(&run->pieces);
    const bool overlaps = stacks * count > 1;
    LK_TRY(make_room(run, overlaps));
    if (overlaps && is_staged(&run->image))
        LK_TRY(lk_cuda_side_lane(context, LK_UP, &run->up));
    if (overlaps && is_staged(&run->out))
        LK_TRY(lk_cuda_side_lane(context, LK_DOWN, &run->down));
    LK_TRY(lk_cuda_order(context, context->cuda->gpu.stream, run->up.stream));
    for (int64_t i = 0; i < stacks * count; i++) {
        const lk_stack image = lk_stack_at(&run->image, i / count);
        const lk_stack out = lk_stack_at(&run->out, i / count);
        const lk_piece piece = lk_piece_at(&run->pieces, i % count);
        LK_TRY(lk_check_cancelled(context));
        LK_TRY(run_piece(run, &image, &out, &piece));
        lk_report_progress(context);
    }
    return lk_cuda_finish_download(context, &run->coming);
}

/* Whatever happens, no transfer outlasts it that touches the caller's memory or a side stream. */
static lumik_status run_pieces(flow *run) {
    const lk_lane own = lk_cuda_main_lane(run->context);
    run->up = run->down = own;
    const lumik_status status = queue_pieces(run);
    cudaError_t error = cudaSuccess;
    if (run->up.stream != own.stream || run->image.stack.memory == LUMIK_MEMORY_PINNED)
        error = cudaStreamSynchronize(run->up.stream);
    if (status && is_staged(&run->out))
        cudaStreamSynchronize(run->down.stream);
    return status ? status : lk_cuda_check(run->context, error);
}

/* A halo must not be read after the results of its pixels have taken their place. */
static lumik_status set_image_aside(flow *run) {
    lumik_context *context = run->context;
    run->in_place = false;
    if (is_staged(&run->image))
        return lk_snapshot_batch(context, &run->image);
    const lk_stacks original = run->image;
    const lk_job copy = {.on_cuda = lk_copy_on_cuda};
    const int taken = context->gpu_scratch.taken;
    LK_TRY(lk_scratch_batch(context, &original, LUMIK_MEMORY_HOST, &run->image));
    context->work_total += lk_stack_count(&original) * lk_stack_pixels(&original.stack);
    LK_TRY(lk_run_pieces(context, &copy, &original, &run->image, false));
    lk_cuda_free_scratch(context, taken);
    return LUMIK_OK;
}

lumik_status lk_run_pieces(lumik_context *context, const lk_job *job, const lk_stacks *image,
                           const lk_stacks *out, bool in_place) {
    flow run = {context, job, *image, *out, in_place, .pieces = lk_uncut(job, &image->stack)};
    const bool travels = is_staged(image) || is_staged(out);
    const int64_t size = lk_max(lk_size_of(image->stack.type), lk_size_of(out->stack.type));
    lk_cut_down(&run.pieces, (travels ? STAGED_BYTES : RESIDENT_BYTES) / size,
                travels && !in_place ? LK_WITH_THIN_HALOS : LK_WITHOUT_HALOS);
    const int taken = context->gpu_scratch.taken;
    for (;;) {
        const lumik_status status = run_pieces(&run);
        if (status != LUMIK_ERROR_MEMORY || run.launched)
            return status;
        const int64_t too_many = lk_piece_pixels(&run.pieces);
        lk_cut_down(&run.pieces, too_many / 2, LK_AT_ANY_COST);
        if (lk_piece_pixels(&run.pieces) == too_many)
            return status;
        context->error[0] = '\0';
        lk_cuda_free_scratch(context, taken);
        if (run.in_place && lk_have_halos(&run.pieces))
            LK_TRY(set_image_aside(&run));
    }
}
