#include "stream.h"

#include "core/util.h"
#include "io/formats.h"
#include "progress.h"

/* Enough that a call on tiny planes repays threads, and little enough to stay in cache. */
#define BATCH_BYTES (4 << 20)

typedef struct stream {
    const lk_job *job;
    lumik_context *context;
    lk_reader reader;
    lk_writer writer;
    lumik_view input, output; /* room for a batch, as (planes, y, x, channels) */
} stream;

static int on_progress(void *user, double batch_done) {
    const stream *flow = user;
    const double written = (double)flow->writer.planes_done;
    const double in_batch = (double)flow->reader.planes_done - written;
    lk_progress_show((written + batch_done * in_batch) / (double)flow->reader.layout.planes);
    return 0;
}

static lumik_status allocate_batch(lumik_context *context, const lk_layout *layout, int64_t planes,
                                   lumik_view *batch) {
    const lumik_view like = {
        .type = layout->type,
        .rank = 4,
        .shape = {planes, layout->height, layout->width, layout->channels},
    };
    return lumik_allocate(context, &like, LUMIK_MEMORY_HOST, batch);
}

/* The first planes of a batch as (channels, planes, y, x), so that channels never mix. */
static lumik_view channels_first(const lumik_view *batch, int64_t planes) {
    return (lumik_view){
        .data = batch->data,
        .type = batch->type,
        .rank = 4,
        .shape = {batch->shape[3], planes, batch->shape[1], batch->shape[2]},
        .strides = {batch->strides[3], batch->strides[0], batch->strides[1], batch->strides[2]},
    };
}

static void *plane_of(const lumik_view *batch, int64_t plane) {
    return (char *)batch->data + plane * batch->strides[0];
}

static lk_exit process_batch(stream *flow, int64_t planes) {
    for (int64_t plane = 0; plane < planes; plane++)
        if (!lk_read_plane(&flow->reader, plane_of(&flow->input, plane)))
            return lk_report_file(&flow->reader.file);
    lk_report_notice(&flow->reader.file);

    const lumik_view image = channels_first(&flow->input, planes);
    const lumik_view out = channels_first(&flow->output, planes);
    const lumik_status status = lk_job_call(flow->job, flow->context, &image, &out);
    if (status)
        return lk_report_status(flow->context, status);

    for (int64_t plane = 0; plane < planes; plane++)
        if (!lk_write_plane(&flow->writer, plane_of(&flow->output, plane)))
            return lk_report_file(&flow->writer.file);
    on_progress(flow, 0);
    return LK_EXIT_OK;
}

static lk_exit process_files(stream *flow) {
    const lk_job *job = flow->job;
    if (!lk_reader_open(&flow->reader, job->input))
        return lk_report_file(&flow->reader.file);
    const lk_layout *from = &flow->reader.layout;
    lk_layout to = *from;
    if (job->output_type)
        to.type = job->output_type;
    if (!lk_writer_open(&flow->writer, job->output, &to))
        return lk_report_file(&flow->writer.file);

    const int64_t plane_bytes = lk_max(lk_plane_bytes(from), lk_plane_bytes(&to));
    const int64_t batch = lk_clamp(BATCH_BYTES / plane_bytes, 1, from->planes);
    lumik_status status = allocate_batch(flow->context, from, batch, &flow->input);
    if (!status)
        status = allocate_batch(flow->context, &to, batch, &flow->output);

    lk_exit result = lk_report_status(flow->context, status);
    for (int64_t first = 0; !result && first < from->planes; first += batch)
        result = process_batch(flow, lk_min(batch, from->planes - first));
    if (!result && !lk_writer_commit(&flow->writer))
        return lk_report_file(&flow->writer.file);
    return result;
}

lk_exit lk_stream_job(const lk_job *job, lumik_context *context) {
    LK_TRY_EXIT(lk_protect_input(job->input, job->output));
    stream flow = {.job = job, .context = context};
    lk_progress_start();
    lumik_context_set_progress(context, on_progress, &flow);
    const lk_exit result = process_files(&flow);
    lumik_context_set_progress(context, NULL, NULL);
    lk_progress_erase();
    lk_writer_close(&flow.writer);
    lk_reader_close(&flow.reader);
    lumik_free(&flow.input);
    lumik_free(&flow.output);
    return result;
}
