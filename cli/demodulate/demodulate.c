#include "demodulate.h"

#include "calibration.h"
#include "core/context.h"
#include "io/system.h"
#include "ops/demodulate/demodulate.h"
#include "preview.h"
#include "progress.h"
#include "raster.h"
#include "recording.h"
#include "rows.h"

#define FEWEST_PHASES 3
#define USUAL_PHASES 4

typedef struct run {
    lumik_context *context;
    lk_cycle_request request;
    lk_frames frames;
    lumik_demodulator *demodulator;
    lumik_view cycle, images;
    lk_recording recording;
    lk_lines rows;
    int64_t phases, cycles, frames_left;
} run;

static bool is_endless(const run *job) {
    return job->frames.layout.planes == LK_ENDLESS;
}

/* Of a file whose planes lie along several axes, the length of the one that changes fastest; or
 * else 0. */
static int64_t innermost_of_several_axes(const lk_metadata *metadata) {
    const int64_t hyperstack[] = {metadata->frames, metadata->slices, metadata->channels};
    const int64_t *axes = metadata->rank ? metadata->shape : hyperstack;
    int64_t innermost = 0, count = 0;
    for (int i = 0; i < (metadata->rank ? metadata->rank - 2 : LK_COUNT(hyperstack)); i++) {
        innermost = axes[i] > 1 ? axes[i] : innermost;
        count += axes[i] > 1;
    }
    return count > 1 ? innermost : 0;
}

static lk_exit choose_phases(run *job) {
    const char *path = job->request.inputs[0];
    const long long planes = job->frames.layout.planes, given = job->request.phases;
    const long long innermost = innermost_of_several_axes(&job->frames.layout.metadata);
    const long long phases = job->phases = given ? given : innermost ? innermost : planes;
    if (innermost && (innermost % phases || phases < FEWEST_PHASES))
        return LK_FAILURE("%s: its planes lie along several axes, and the fastest has %lld, which "
                          "are not whole cycles; save the phase steps as a stack of their own",
                          path, innermost);
    if (!is_endless(job) && planes < lk_max(phases, FEWEST_PHASES))
        return LK_FAILURE("%s: a cycle needs %lld frames, but the input has %lld", path,
                          (long long)lk_max(phases, FEWEST_PHASES), planes);
    if (!given && phases > USUAL_PHASES)
        lk_say("%s: a cycle is taken to be %lld frames; see --phases", path, phases);
    return LK_EXIT_OK;
}

static lk_exit prepare(run *job) {
    lumik_context *context = job->context;
    const lk_layout *layout = &job->frames.layout;
    const lumik_memory memory =
        context->device == LUMIK_DEVICE_CUDA ? LUMIK_MEMORY_PINNED : LUMIK_MEMORY_HOST;
    lumik_view like = {NULL, layout->type, memory, 3,
                       .shape = {job->phases, layout->height, layout->width}};
    LK_TRY_EXIT(lk_calibrate(context, &job->request, &like, &job->demodulator));
    LK_TRY_EXIT(lk_report_status(context, lumik_allocate(context, &like, memory, &job->cycle)));
    like.type = LUMIK_F32;
    like.shape[0] = job->request.output_count;
    return lk_report_status(context, lumik_allocate(context, &like, memory, &job->images));
}

/* The rows come last, as that file is overwritten at once. */
static lk_exit open_outputs(run *job) {
    const lk_cycle_request *request = &job->request;
    const lk_layout *layout = &job->frames.layout;
    if (request->preview)
        LK_TRY_EXIT(lk_raster_check(request->preview));
    if (request->output)
        LK_TRY_EXIT(lk_recording_open(&job->recording, request, layout,
                                      is_endless(job) ? LK_ENDLESS : layout->planes / job->phases));
    if (!request->averages)
        return LK_EXIT_OK;
    LK_TRY_EXIT(lk_lines_open(&job->rows, request->averages, true));
    return lk_write_averages_header(&job->rows, request->options.frequency > 0);
}

static lk_exit take_cycles(run *job) {
    for (;;) {
        LK_TRY_EXIT(lk_frames_read(&job->frames, job->cycle.data, job->phases, &job->frames_left));
        if (job->frames_left < job->phases)
            return LK_EXIT_OK;
        lumik_averages averages = {.size = sizeof(averages)};
        LK_TRY_EXIT(lk_report_status(
            job->context, lumik_demodulator_run(job->context, job->demodulator, &job->cycle, 1,
                                                &job->images, 1, &averages)));
        if (job->request.output)
            LK_TRY_EXIT(lk_recording_add(&job->recording, &job->images));
        job->cycles++;
        if (job->request.averages)
            LK_TRY_EXIT(lk_write_averages(&job->rows, job->request.options.frequency > 0,
                                          job->cycles - 1, &averages));
        lk_progress_show((double)(job->cycles * job->phases) / (double)job->frames.layout.planes);
    }
}

static lk_exit report_the_rest(const run *job) {
    const long long frames = job->frames_left, bytes = job->frames.stray_bytes;
    const long long cycles = job->cycles, phases = job->phases;
    const char *path = job->frames.stored.reader->file.path;
    if (!is_endless(job) && cycles != job->frames.layout.planes / phases)
        return LK_FAILURE("%s: the input changed while it was read", path);
    lk_message rest = {""};
    lk_append(&rest, "%lld frame%s", frames, frames == 1 ? "" : "s");
    if (bytes)
        lk_append(&rest, " and %lld byte%s", bytes, bytes == 1 ? "" : "s");
    if (!cycles)
        return LK_FAILURE("%s: a cycle needs %lld frames, but the input has %s", path, phases,
                          rest.text);
    if (frames || bytes || lk_asked_to_finish())
        lk_say("%s: %s after %lld cycle%s of %lld frames; %s left over", path,
               lk_asked_to_finish() ? "stopped" : "ended", cycles, cycles == 1 ? "" : "s", phases,
               rest.text);
    return LK_EXIT_OK;
}

static lk_exit stream(run *job) {
    const lk_cycle_request *request = &job->request;
    LK_TRY_EXIT(open_outputs(job));
    if (is_endless(job))
        lk_allow_finishing();
    lk_progress_start();
    lk_exit result = take_cycles(job);
    lk_progress_erase();
    if (!result)
        result = report_the_rest(job);
    /* What came from a pipe is kept whatever stopped it. Files can be read again. */
    if (!job->cycles || (result && !is_endless(job)))
        return result;
    if (request->preview && lk_preview_save(request, &job->images))
        result = LK_EXIT_FAILURE;
    if (request->output)
        LK_TRY_EXIT(lk_recording_commit(&job->recording, &job->images));
    return result;
}

static lk_exit start(run *job, const lk_arguments *arguments) {
    const lk_cycle_request *request = &job->request;
    LK_TRY_EXIT(lk_cycle_request_read(&job->request, job->context, arguments));
    LK_TRY_EXIT(lk_frames_open(&job->frames, job->context, request->inputs, request->input_count,
                               request->raw));
    lk_frames_mention_colour(&job->frames);
    LK_TRY_EXIT(choose_phases(job));
    LK_TRY_EXIT(prepare(job));
    lk_catch_interrupts(job->context);
    const lk_exit result = stream(job);
    lk_catch_interrupts(NULL);
    if (result && request->output)
        lk_report_interrupt(request->output);
    return result;
}

static lk_exit run_command(lumik_context *context, const lk_arguments *arguments) {
    run job = {.context = context};
    const lk_exit result = start(&job, arguments);
    lk_lines_close(&job.rows);
    lk_recording_close(&job.recording);
    lumik_free(&job.cycle);
    lumik_free(&job.images);
    lumik_demodulator_destroy(job.demodulator);
    lk_frames_close(&job.frames);
    lk_cycle_request_free(&job.request);
    return result;
}

const lk_own_command lk_demodulate_command = {
    .operation = &lk_demodulate,
    .usage = "INPUT... (-o FILE | --averages FILE)",
    .input = "INPUT...",
    .input_help = LK_INPUTS_HELP,
    .notes = "Frame k of N is mean + amplitude * cos(2 pi H k / N - phase). A MAP is an image\n"
             "or a number. An ANGLE is in radians, unless it or its list ends with deg.\n"
             "Live: camera | lumik demodulate - --raw 256x256:u16 --phases 4 --averages -",
    .example = "lumik demodulate stack.tif -o out.tif --phases 4 --preview last.png",
    .file_flags = LK_INPUT_FLAGS,
    .list_flags = lk_list_demodulate_flags,
    .run = run_command,
};
