#include "stream.h"

#include <string.h>

#include "core/context.h"
#include "core/util.h"
#include "files/batch.h"
#include "files/input.h"
#include "files/output.h"
#include "files/relay.h"
#include "io/depth.h"
#include "progress.h"

/* Enough that a call on tiny planes repays threads, and little enough to stay in cache. */
#define CPU_BATCH_BYTES (4 << 20)

/* Enough that transfers and kernels overlap. */
#define GPU_BATCH_BYTES (32 << 20)

/* A third batch lets a slow stage keep busy, but volumes are too large for that. */
#define MOST_BATCHES 3

/* Its views are (planes, channels, y, x, samples). Those channels are the ones that lie between a
 * volume's planes. */
typedef struct batch {
    lumik_view input, output;
    int64_t read, filtered; /* the planes in each */
} batch;

/* While one batch is filtered, the next are read and those before are written. */
typedef struct stream {
    lk_recipe *recipe;
    lumik_context *context;
    lk_input input;
    lk_output output;
    int64_t most, read, filtered, filtering; /* planes */
    bool has_ended;
    lk_exit filter_result;
    lumik_device explained;
    batch batches[MOST_BATCHES];
    int batch_count;
} stream;

static int on_progress(void *user, double batch_done) {
    const stream *flow = user;
    lk_progress_show(((double)flow->filtered + batch_done * (double)flow->filtering) /
                     (double)flow->input.layout.planes);
    return 0;
}

static void *plane_in(const lumik_view *planes, int64_t index) {
    return (char *)planes->data + index * planes->strides[1];
}

static lk_pace read_batch(void *user, int64_t index) {
    stream *flow = user;
    batch *own = &flow->batches[index % flow->batch_count];
    int64_t count = 0;
    while (!flow->has_ended && count < flow->most) {
        const bool done = lk_input_read(&flow->input, plane_in(&own->input, count));
        if (flow->input.reader->file.error[0])
            return LK_HAS_FAILED;
        count += done;
        flow->has_ended = !done || ++flow->read == flow->input.layout.planes;
    }
    lk_input_report_notice(&flow->input);
    own->read = count;
    return count ? LK_GOES_ON : LK_HAS_ENDED;
}

static lk_pace write_batch(void *user, int64_t index) {
    stream *flow = user;
    const batch *own = &flow->batches[index % flow->batch_count];
    for (int64_t i = 0; i < own->filtered; i++)
        if (!lk_output_write(&flow->output, plane_in(&own->output, i)))
            return LK_HAS_FAILED;
    return LK_GOES_ON;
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

static lk_pace filter_batch(void *user, int64_t index) {
    stream *flow = user;
    batch *own = &flow->batches[index % flow->batch_count];
    flow->filtering = own->filtered = own->read;
    lumik_context *context = flow->context;
    const lumik_view image = channels_first(&own->input, own->read);
    const lumik_view out = channels_first(&own->output, own->read);
    context->choice.calls_to_come =
        lk_divide_up(lk_max(flow->input.layout.planes - flow->filtered, 0), flow->most);
    flow->filter_result =
        lk_report_status(context, lk_recipe_call(flow->recipe, context, &image, &out));
    if (flow->filter_result)
        return LK_HAS_FAILED;
    const lumik_device device = lumik_context_last_device(context);
    if (flow->recipe->explains && device != flow->explained)
        lk_say("%s from plane %lld on: %s", lk_device_names[device - LUMIK_DEVICE_CPU],
               (long long)flow->filtered + 1, lumik_context_device_reason(context));
    flow->explained = device;
    flow->filtered += own->filtered;
    return LK_GOES_ON;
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
    flow->batch_count = MOST_BATCHES - flow->recipe->has_volumes;
    for (int i = 0; i < 2 * flow->batch_count && i / 2 * flow->most < planes; i++) {
        batch *each = &flow->batches[i / 2];
        like.type = i % 2 ? to->type : from->type;
        LK_TRY_EXIT(
            lk_report_status(flow->context, lumik_allocate(flow->context, &like, LUMIK_MEMORY_HOST,
                                                           i % 2 ? &each->output : &each->input)));
    }
    return LK_EXIT_OK;
}

static lk_exit filter_all(stream *flow) {
    static const lk_stage stages[] = {read_batch, filter_batch, write_batch};
    int failed;
    lumik_context *team = flow->recipe->device == LUMIK_DEVICE_CPU ? flow->context : NULL;
    LK_TRY_EXIT(lk_relay(stages, flow, flow->batch_count, team, &failed));
    if (failed < 0 || flow->filter_result)
        return flow->filter_result;
    return lk_report_file(failed ? &flow->output.writer.file : &flow->input.reader->file);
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
    for (int i = 0; i < MOST_BATCHES; i++) {
        lumik_free(&flow.batches[i].input);
        lumik_free(&flow.batches[i].output);
    }
    return result;
}

lk_exit lk_stream_recipe(lk_recipe *recipe, lumik_context *context) {
    return lk_run_on_files(&recipe->files, context, stream_files,
                           &(stream){.recipe = recipe, .context = context});
}
