#include "calibration.h"

#include "ops/pixels/rows.h"

typedef struct calibration {
    lumik_context *context;
    const lk_cycle_request *request;
    const lumik_view *cycle;
    lumik_demodulate_options options;
    lumik_view maps[LK_MAPS];
    /* The reference's frames, one at a time, and their average cycle. */
    lk_frames file;
    lumik_view frames, average;
} calibration;

static lk_exit allocate(const calibration *job, lumik_view like, lumik_view *image) {
    return lk_report_status(job->context,
                            lumik_allocate(job->context, &like, LUMIK_MEMORY_HOST, image));
}

static lumik_view like_a_frame(const calibration *job, lumik_type type) {
    return lumik_view_2d(NULL, type, job->cycle->shape[1], job->cycle->shape[2]);
}

/* Raw as the input is, unless it is an image file. */
static lk_exit open_file(calibration *job, const char *const *path) {
    lk_raw_format raw = lk_is_image_file(*path) ? (lk_raw_format){0} : job->request->raw;
    raw.planes = 0;
    const lk_layout *layout = &job->file.layout;
    lk_frames_close(&job->file);
    LK_TRY_EXIT(lk_frames_open(&job->file, job->context, path, 1, raw));
    if (layout->planes == LK_ENDLESS)
        return LK_FAILURE("%s: only the input can be a pipe", *path);
    if (job->file.stray_bytes)
        return LK_FAILURE("%s: it is neither an image file nor whole raw frames", *path);
    if (layout->height != job->cycle->shape[1] || layout->width != job->cycle->shape[2])
        return LK_FAILURE("%s: it has %lldx%lld pixels, but a frame has %lldx%lld", *path,
                          (long long)layout->width, (long long)layout->height,
                          (long long)job->cycle->shape[2], (long long)job->cycle->shape[1]);
    return LK_EXIT_OK;
}

static lk_exit set_number(calibration *job, lk_map map, double number) {
    LK_TRY_EXIT(allocate(job, lumik_view_2d(NULL, LUMIK_F64, 1, 1), &job->maps[map]));
    *(double *)job->maps[map].data = number;
    return LK_EXIT_OK;
}

static lk_exit load_map(calibration *job, lk_map map) {
    const lk_map_source *source = &job->request->maps[map];
    if (!source->path)
        return source->is_number ? set_number(job, map, source->number) : LK_EXIT_OK;
    LK_TRY_EXIT(open_file(job, &source->path));
    if (job->file.layout.planes != 1)
        return LK_FAILURE("%s: it has %lld planes, but a map must be one", source->path,
                          (long long)job->file.layout.planes);
    LK_TRY_EXIT(allocate(job, like_a_frame(job, job->file.layout.type), &job->maps[map]));
    int64_t done;
    return lk_frames_read(&job->file, job->maps[map].data, 1, &done);
}

static void point_to_maps(calibration *job) {
    lumik_demodulate_options *options = &job->options;
    const lumik_view **const fields[LK_MAPS] = {
        &options->dark, &options->mask, &options->reference_phase, &options->reference_modulation};
    for (lk_map map = 0; map < LK_MAPS; map++)
        *fields[map] = job->maps[map].data ? &job->maps[map] : NULL;
}

/* As a running average, which leaves a sample that never changes, such as a saturated one, exact.
 */
static void blend_in(const lumik_view *cycle, int64_t index, double *average) {
    const int64_t samples = cycle->shape[0] * cycle->shape[1] * cycle->shape[2];
    const lk_row row = lk_packed_row(cycle->data, (lumik_type)cycle->type);
    for (int64_t first = 0; first < samples; first += LK_CHUNK) {
        double values[LK_CHUNK], *so_far = average + first;
        const int64_t count = lk_min(LK_CHUNK, samples - first);
        lk_convert_row(&lk_converters_baseline, lk_packed_row(values, LUMIK_F64),
                       lk_row_from(row, first), count);
        for (int64_t i = 0; i < count; i++)
            so_far[i] =
                index ? so_far[i] + (values[i] - so_far[i]) / (double)(index + 1) : values[i];
    }
}

static lk_exit average_reference(calibration *job) {
    LK_TRY_EXIT(open_file(job, &job->request->reference));
    const int64_t phases = job->cycle->shape[0], planes = job->file.layout.planes;
    if (planes < phases || planes % phases)
        return LK_FAILURE("%s: its %lld frames are not whole cycles of %lld",
                          job->request->reference, (long long)planes, (long long)phases);
    lumik_view like = *job->cycle;
    like.type = job->file.layout.type;
    LK_TRY_EXIT(allocate(job, like, &job->frames));
    like.type = LUMIK_F64;
    LK_TRY_EXIT(allocate(job, like, &job->average));
    for (int64_t index = 0, done; index < planes / phases; index++) {
        LK_TRY_EXIT(lk_frames_read(&job->file, job->frames.data, phases, &done));
        blend_in(&job->frames, index, job->average.data);
    }
    return LK_EXIT_OK;
}

static lk_exit measure_reference(calibration *job) {
    const lk_cycle_request *request = job->request;
    LK_TRY_EXIT(average_reference(job));
    const int count = 1 + request->calibrates_modulation;
    const int images = request->calibration == LK_PER_PIXEL ? count : 0;
    lumik_view *maps = &job->maps[LK_REFERENCE_PHASE];
    for (int i = 0; i < images; i++)
        LK_TRY_EXIT(allocate(job, like_a_frame(job, LUMIK_F32), &maps[i]));

    /* Without the offset, which would otherwise cancel. */
    lumik_demodulate_options options = job->options;
    int64_t outputs[] = {LUMIK_QUANTITY_PHASE, LUMIK_QUANTITY_MODULATION, 0};
    outputs[images] = 0;
    options.outputs = outputs;
    options.phase_offset = options.reference_lifetime = options.reference_distance = 0;
    lumik_averages found = {.size = sizeof(found)};
    LK_TRY_EXIT(lk_report_status(job->context, lumik_demodulate(job->context, &job->average, 1,
                                                                maps, images, &options, &found)));
    if (!(found.amplitude > 0) || (count > 1 && !(found.mean > 0)))
        return LK_FAILURE("%s: the reference has no valid pixel with a modulation",
                          request->reference);
    if (images)
        return LK_EXIT_OK;
    const double measured[] = {found.phase, hypot(found.g, found.s)};
    lk_say("%s: the reference has phase %.7g and modulation %.7g", request->reference, measured[0],
           measured[1]);
    for (int i = 0; i < count; i++)
        LK_TRY_EXIT(set_number(job, LK_REFERENCE_PHASE + i, measured[i]));
    return LK_EXIT_OK;
}

static lk_exit make_demodulator(calibration *job, lumik_demodulator **demodulator) {
    const lk_cycle_request *request = job->request;
    job->options.outputs = request->outputs;
    job->options.steps = request->steps.data ? &request->steps : NULL;
    for (lk_map map = 0; map < LK_MAPS; map++)
        LK_TRY_EXIT(load_map(job, map));
    point_to_maps(job);
    if (request->reference)
        LK_TRY_EXIT(measure_reference(job));
    point_to_maps(job);
    return lk_report_status(job->context, lumik_demodulator_create(job->context, job->cycle,
                                                                   &job->options, demodulator));
}

lk_exit lk_calibrate(lumik_context *context, const lk_cycle_request *request,
                     const lumik_view *cycle, lumik_demodulator **demodulator) {
    calibration job = {context, request, cycle, .options = request->options};
    const lk_exit result = make_demodulator(&job, demodulator);
    lk_frames_close(&job.file);
    lumik_free(&job.frames);
    lumik_free(&job.average);
    for (lk_map map = 0; map < LK_MAPS; map++)
        lumik_free(&job.maps[map]);
    return result;
}
