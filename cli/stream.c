#include "stream.h"

#include <pthread.h>
#include <string.h>

#include "core/context.h"
#include "core/util.h"
#include "io/depth.h"
#include "io/formats.h"
#include "progress.h"
#include "values.h"

/* Enough that a call on tiny planes repays threads, and little enough to stay in cache. */
#define CPU_BATCH_BYTES (4 << 20)

/* Enough that transfers and kernels overlap. */
#define GPU_BATCH_BYTES (32 << 20)

/* While one batch is filtered, the next is read and the one before is written. */
typedef struct stream {
    const lk_recipe *recipe;
    lumik_context *context;
    lk_reader reader;
    lk_writer writer;
    int64_t batch, filtered; /* planes */
    lumik_device explained;
    /* For even and odd batches, as (planes, channels, y, x, samples). Those channels are the ones
     * that lie between a volume's planes. */
    lumik_view inputs[2], outputs[2];
} stream;

static int64_t batch_at(const stream *flow, int64_t first) {
    return lk_min(flow->batch, flow->reader.layout.planes - first);
}

static int on_progress(void *user, double batch_done) {
    const stream *flow = user;
    lk_progress_show(
        ((double)flow->filtered + batch_done * (double)batch_at(flow, flow->filtered)) /
        (double)flow->reader.layout.planes);
    return 0;
}

static void *plane_in(const stream *flow, const lumik_view batches[2], int64_t plane) {
    const lumik_view *batch = &batches[plane / flow->batch & 1];
    return (char *)batch->data + plane % flow->batch * batch->strides[1];
}

/* These two return the file that failed, or NULL. */
static void *read_batch(void *user) {
    stream *flow = user;
    lk_reader *reader = &flow->reader;
    for (int64_t count = batch_at(flow, reader->planes_done); count > 0; count--)
        if (!lk_read_plane(reader, plane_in(flow, flow->inputs, reader->planes_done)))
            return &reader->file;
    return NULL;
}

static void *write_batch(void *user) {
    stream *flow = user;
    lk_writer *writer = &flow->writer;
    for (int64_t count = batch_at(flow, writer->planes_done); count > 0; count--)
        if (!lk_write_plane(writer, plane_in(flow, flow->outputs, writer->planes_done)))
            return &writer->file;
    return NULL;
}

/* The current batch as (samples, channels, planes, y, x), so that channels never mix. */
static lumik_view channels_first(const stream *flow, const lumik_view batches[2]) {
    const lumik_view *batch = &batches[flow->filtered / flow->batch & 1];
    const int64_t *shape = batch->shape, *strides = batch->strides;
    return (lumik_view){
        .data = batch->data,
        .type = batch->type,
        .rank = 5,
        .shape = {shape[4], shape[1], batch_at(flow, flow->filtered) / shape[1], shape[2],
                  shape[3]},
        .strides = {strides[4], strides[1], strides[0], strides[2], strides[3]},
    };
}

static lk_exit filter_batch(stream *flow) {
    lumik_context *context = flow->context;
    const lumik_view image = channels_first(flow, flow->inputs);
    const lumik_view out = channels_first(flow, flow->outputs);
    context->choice.calls_to_come =
        lk_divide_up(flow->reader.layout.planes - flow->filtered, flow->batch);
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
    const bool needed[] = {flow->reader.planes_done < flow->reader.layout.planes,
                           flow->filtered > 0};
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

static lk_exit allocate_batches(stream *flow) {
    const lk_layout *from = &flow->reader.layout, *to = &flow->writer.layout;
    const int64_t bytes =
        flow->recipe->device == LUMIK_DEVICE_CPU ? CPU_BATCH_BYTES : GPU_BATCH_BYTES;
    lk_depth depth = {
        lk_clamp(bytes / lk_max(lk_plane_bytes(from), lk_plane_bytes(to)), 1, from->planes), 1};
    if (flow->recipe->has_volumes && !lk_find_volumes(from, &flow->reader.file, &depth))
        return lk_report_file(&flow->reader.file);
    flow->batch = depth.planes * depth.pitch;
    lumik_view like = {
        .rank = 5, .shape = {depth.planes, depth.pitch, from->height, from->width, from->channels}};
    for (int i = 0; i < (flow->batch < from->planes ? 4 : 2); i++) {
        like.type = i % 2 ? to->type : from->type;
        lumik_view *batch = (i % 2 ? flow->outputs : flow->inputs) + i / 2;
        LK_TRY_EXIT(lk_report_status(
            flow->context, lumik_allocate(flow->context, &like, LUMIK_MEMORY_HOST, batch)));
    }
    return LK_EXIT_OK;
}

static lk_exit process_files(stream *flow) {
    const lk_recipe *recipe = flow->recipe;
    if (!lk_reader_open(&flow->reader, recipe->input))
        return lk_report_file(&flow->reader.file);
    lk_layout to = flow->reader.layout;
    if (recipe->output_type)
        to.type = recipe->output_type;
    if (!lk_writer_open(&flow->writer, recipe->output, &to))
        return lk_report_file(&flow->writer.file);
    LK_TRY_EXIT(allocate_batches(flow));

    if (read_batch(flow))
        return lk_report_file(&flow->reader.file);
    for (; flow->filtered < to.planes; flow->filtered += flow->batch) {
        lk_report_notice(&flow->reader.file);
        LK_TRY_EXIT(filter_between_files(flow));
    }
    if (write_batch(flow) || !lk_writer_commit(&flow->writer))
        return lk_report_file(&flow->writer.file);
    return LK_EXIT_OK;
}

lk_exit lk_stream_recipe(const lk_recipe *recipe, lumik_context *context) {
    LK_TRY_EXIT(lk_protect_input(recipe->input, recipe->output));
    stream flow = {.recipe = recipe, .context = context};
    lk_progress_start();
    lumik_context_set_progress(context, on_progress, &flow);
    const lk_exit result = process_files(&flow);
    lumik_context_set_progress(context, NULL, NULL);
    lk_progress_erase();
    lk_writer_close(&flow.writer);
    lk_reader_close(&flow.reader);
    for (int i = 0; i < 2; i++) {
        lumik_free(&flow.inputs[i]);
        lumik_free(&flow.outputs[i]);
    }
    return result;
}
