#include "recording.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/imagej.h"
#include "io/system.h"
#include "ops/demodulate/demodulate.h"

/* The size of a pixel stays true. What the input says of its other axes does not. */
static lk_metadata describe(const lk_recording *recording, int64_t cycles) {
    static const char *const lasting[] = {"unit", "yunit", "xorigin", "yorigin", NULL};
    const lk_layout *frames = recording->frames;
    lk_metadata metadata = {
        .channels = recording->request->output_count,
        .slices = 1,
        .frames = cycles,
        .x_resolution = frames->metadata.x_resolution,
        .y_resolution = frames->metadata.y_resolution,
        .resolution_unit = frames->metadata.resolution_unit,
        .imagej_lines = "hyperstack=true\nmode=grayscale\n",
        .channel_names = recording->names,
    };
    lk_imagej_keep_lines(frames->metadata.imagej_lines, lasting, &metadata);
    if (cycles > 1)
        metadata.shape[metadata.rank++] = cycles;
    metadata.shape[metadata.rank++] = metadata.channels;
    metadata.shape[metadata.rank++] = frames->height;
    metadata.shape[metadata.rank++] = frames->width;
    return metadata;
}

static lk_exit open_writer(lk_recording *recording, int64_t cycles) {
    const lk_layout layout = {
        .type = LUMIK_F32,
        .planes = cycles * recording->request->output_count,
        .height = recording->frames->height,
        .width = recording->frames->width,
        .channels = 1,
        .metadata = describe(recording, cycles),
    };
    return lk_writer_open(&recording->writer, recording->request->output, &layout)
               ? LK_EXIT_OK
               : lk_report_file(&recording->writer.file);
}

lk_exit lk_recording_open(lk_recording *recording, const lk_cycle_request *request,
                          const lk_layout *frames, int64_t cycles) {
    *recording = (lk_recording){.request = request, .frames = frames};
    for (int i = 0; i < request->output_count; i++)
        recording->names[i] = lk_quantity_names[request->outputs[i] - 1];
    /* For a pipe too, to learn now whether the file can be written at all. */
    LK_TRY_EXIT(open_writer(recording, lk_max(cycles, 1)));
    if (cycles != LK_ENDLESS)
        return LK_EXIT_OK;
    lk_writer_close(&recording->writer);
    if (!lk_file_create(&recording->spool, request->output))
        return lk_report_file(&recording->spool);
    /* So that a cycle which was counted is on the disk. */
    setvbuf(recording->spool.stream, NULL, _IONBF, 0);
    return LK_EXIT_OK;
}

static int64_t bytes_of(const lumik_view *images) {
    return images->shape[0] * images->strides[0];
}

static lk_exit write_cycle(lk_recording *recording, const lumik_view *images) {
    for (int64_t i = 0; i < images->shape[0]; i++)
        if (!lk_write_plane(&recording->writer, (char *)images->data + i * images->strides[0]))
            return lk_report_file(&recording->writer.file);
    return LK_EXIT_OK;
}

lk_exit lk_recording_add(lk_recording *recording, const lumik_view *images) {
    if (!recording->spool.stream)
        LK_TRY_EXIT(write_cycle(recording, images));
    else if (!lk_file_write(&recording->spool, images->data, bytes_of(images)))
        return lk_report_file(&recording->spool);
    recording->cycles++;
    return LK_EXIT_OK;
}

static lk_exit empty_spool(lk_recording *recording, const lumik_view *images) {
    LK_TRY_EXIT(open_writer(recording, recording->cycles));
    for (int64_t cycle = 0; cycle < recording->cycles; cycle++) {
        if (!lk_file_read_at(&recording->spool, cycle * bytes_of(images), images->data,
                             bytes_of(images)))
            return LK_FAILURE("%s: cannot read: %s", recording->spool.temporary, strerror(errno));
        LK_TRY_EXIT(write_cycle(recording, images));
    }
    return LK_EXIT_OK;
}

/* A camera's frames cannot be had again. */
static void keep_spool(lk_recording *recording) {
    lk_say("the %lld cycles so far are kept in %s, as raw planes of %lldx%lld:f32",
           (long long)recording->cycles, recording->spool.temporary,
           (long long)recording->frames->width, (long long)recording->frames->height);
    free(recording->spool.temporary);
    recording->spool.temporary = NULL;
}

lk_exit lk_recording_commit(lk_recording *recording, const lumik_view *images) {
    lk_exit result = recording->spool.stream ? empty_spool(recording, images) : LK_EXIT_OK;
    if (!result && !lk_writer_commit(&recording->writer))
        result = lk_report_file(&recording->writer.file);
    if (result && recording->spool.stream)
        keep_spool(recording);
    return result;
}

void lk_recording_close(lk_recording *recording) {
    lk_writer_close(&recording->writer);
    lk_file_close(&recording->spool);
}
