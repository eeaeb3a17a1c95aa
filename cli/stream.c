#include "stream.h"

#include <pthread.h>
#include <string.h>

#include "core/context.h"
#include "core/util.h"
#include "files/batch.h"
#include "files/input.h"
#include "files/output.h"
#include "io/depth.h"
#include "progress.h"

/* Enough that a call on tiny planes repays threads, and little enough to stay in cache. */
#define CPU_BATCH_BYTES (4 << 20)

/* Enough that transfers and kernels overlap. */
#define GPU_BATCH_BYTES (32 << 20)

/* Its views are (planes, channels, y, x, samples). Those channels are the ones that lie between a
 * volume's planes. */
typedef struct batch {
    lumik_view input, output;
    int64_t planes;
} batch;

/* While one batch is filtered, the next is read and the one before is written. */
typedef struct stream {
    lk_recipe *recipe;
    lumik_context *context;
    lk_input input;
    lk_output output;
    int64_t most, read, filtered, unwritten; /* planes */
    bool has_ended;
    lumik_device explained;
    batch batches[2], *current, *other;
} stream;

static int on_progress(void *user, double batch_done) {
    const stream *flow = user;
    lk_progress_show(((double)flow->filtered + batch_done * (double)flow->current->planes) /
                     (double)flow->input.layout.planes);
    return 0;
}

static void *plane_in(const lumik_view *planes, int64_t index) {
    return (char *)planes->data + index * planes->strides[1];
}

/* These two work on the other batch, and return the file that failed or NULL. */
static void *read_batch(void *user) {
    stream *flow = user;
    batch *next = flow->other;
    while (!flow->has_ended && next->planes < flow->most) {
        const bool done = lk_input_read(&flow->input, plane_in(&next->input, next->planes));
        if (flow->input.reader->file.error[0])
            return &flow->input.reader->file;
        next->planes += done;
        flow->has_ended = !done || (flow->read += 1) == flow->input.layout.planes;
    }
    return NULL;
}

static void *write_batch(void *user) {
    stream *flow = user;
    for (int64_t i = 0; i < flow->unwritten; i++)
        if (!lk_output_write(&flow->output, plane_in(&flow->other->output, i)))
            return &flow->output.writer.file;
    return NULL;
}

/* As (samples, channels, planes, y, x), so that channels never mix. */
static lumik_view channels_first(const lumik_view *all, int64_t planes) {
    const int64_t *shape = all->shape, *strides = all->strides;
    return (lumik_view){
        .data = all->data,
        .type = all->type,
        .rank = 5,
        .shape = {shape[4], shape[1], planes / shape[1], shape[2], shape[3]},
        .strides = {strides[4], strides[1], strides[0], strides[2], strides[3]},
    };
}

static lk_exit filter_batch(stream *flow) {
    lumik_context *context = flow->context;
    const lumik_view image = channels_first(&flow->current->input, flow->current->planes);
    const lumik_view out = channels_first(&flow->current->output, flow->current->planes);
    context->choice.calls_to_come =
        lk_divide_up(lk_max(flow->input.layout.planes - flow->filtered, 0), flow->most);
    LK_TRY_EXIT(lk_report_status(context, lk_recipe_call(flow->recipe, context, &image, &out)));
    const lumik_device device = lumik_context_last_device(context);
    if (flow->recipe->explains && device != flow->explained)
        lk_say("%s from plane %lld on: %s", lk_device_names[device - LUMIK_DEVICE_CPU],
               (long long)flow->filtered + 1, lumik_context_device_reason(context));
    flow->explained = device;
    return LK_EXIT_OK;
}

static lk_exit filter_between_files(stream *flow) {
    void *(*const tasks[])(void *) = {read_batch, write_batch};
    const bool needed[] = {!flow->has_ended, flow->unwritten > 0};
    pthread_t threads[LK_COUNT(tasks)];
    bool started[LK_COUNT(tasks)];
    lk_exit result = LK_EXIT_OK;
    for (int i = 0; i < LK_COUNT(tasks); i++) {
        const int error =
            needed[i] && !result ? pthread_create(&threads[i], NULL, tasks[i], flow) : 0;
        if (error)
            result = LK_FAILURE("cannot start a thread: %s", strerror(error));
        started[i] = needed[i] && !result;
    }
    if (!result)
        result = filter_batch(flow);
    for (int i = 0; i < LK_COUNT(tasks); i++) {
        void *failed = NULL;
        if (started[i])
            pthread_join(threads[i], &failed);
        if (failed && !result)
            result = lk_report_file(failed);
    }
    return result;
}

static lk_exit allocate_batches(stream *flow, const lk_layout *to) {
    const lk_layout *from = &flow->input.layout;
    const int64_t planes = from->planes == LK_ENDLESS ? INT64_MAX : from->planes;
    const int64_t bytes =
        flow->recipe->device == LUMIK_DEVICE_CPU ? CPU_BATCH_BYTES : GPU_BATCH_BYTES;
    lk_depth depth = {lk_clamp(bytes / lk_max(lk_plane_bytes(from), lk_plane_bytes(to)), 1, planes),
                      1};
    if (flow->recipe->has_volumes && !lk_find_volumes(from, &flow->input.reader->file, &depth))
        return lk_report_file(&flow->input.reader->file);
    flow->most = depth.planes * depth.pitch;
    lumik_view like = {
        .rank = 5, .shape = {depth.planes, depth.pitch, from->height, from->width, from->channels}};
    for (int i = 0; i < (flow->most < planes ? 4 : 2); i++) {
        batch *each = &flow->batches[i / 2];
        like.type = i % 2 ? to->type : from->type;
        LK_TRY_EXIT(
            lk_report_status(flow->context, lumik_allocate(flow->context, &like, LUMIK_MEMORY_HOST,
                                                           i % 2 ? &each->output : &each->input)));
    }
    return LK_EXIT_OK;
}

static lk_exit filter_all(stream *flow) {
    flow->other = &flow->batches[0], flow->current = &flow->batches[1];
    if (read_batch(flow))
        return lk_report_file(&flow->input.reader->file);
    for (;;) {
        batch *done = flow->current;
        flow->current = flow->other, flow->other = done;
        flow->filtered += flow->unwritten = done->planes;
        done->planes = 0;
        lk_input_report_notice(&flow->input);
        if (!flow->current->planes)
            return write_batch(flow) ? lk_report_file(&flow->output.writer.file) : LK_EXIT_OK;
        LK_TRY_EXIT(filter_between_files(flow));
    }
}

static lk_exit process_files(stream *flow, const lk_files *files) {
    lk_recipe *recipe = flow->recipe;
    const bool is_piped_on = files->output && strcmp(files->output, "-") == 0;
    LK_TRY_EXIT(lk_input_open_stack(&flow->input, files, recipe->has_volumes || is_piped_on));
    lk_layout to = flow->input.layout;
    LK_TRY_EXIT(
        lk_recipe_calibrate(recipe, flow->context, flow->input.first.file.path, &to.metadata));
    if (recipe->output_type)
        to.type = recipe->output_type;
    LK_TRY_EXIT(lk_output_open(&flow->output, files->output, &files->look, &to));
    LK_TRY_EXIT(allocate_batches(flow, &to));
    LK_TRY_EXIT(filter_all(flow));
    LK_TRY_EXIT(lk_input_check_end(&flow->input, flow->read));
    return lk_output_commit(&flow->output);
}

static lk_exit stream_files(const lk_files *files, void *user) {
    stream flow = *(const stream *)user;
    lumik_context_set_progress(flow.context, on_progress, &flow);
    const lk_exit result = process_files(&flow, files);
    lk_output_close(&flow.output);
    lk_input_close(&flow.input);
    for (int i = 0; i < 2; i++) {
        lumik_free(&flow.batches[i].input);
        lumik_free(&flow.batches[i].output);
    }
    return result;
}

lk_exit lk_stream_recipe(lk_recipe *recipe, lumik_context *context) {
    return lk_run_on_files(&recipe->files, context, stream_files,
                           &(stream){.recipe = recipe, .context = context});
}
