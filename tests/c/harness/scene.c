#include "scene.h"

#include <inttypes.h>
#include <math.h>

#include "buffer.h"
#include "random.h"

Image column_of(int64_t rows, const double *values) {
    const Image column = image_new(LUMIK_F64, 1, &rows);
    for (int64_t row = 0; row < rows; row++)
        set_pixel(&column, row, values[row]);
    return column;
}

Image random_column(int64_t type, int64_t rows, double lowest, double highest) {
    const Image column = image_new(type, 1, &rows);
    for (int64_t row = 0; row < rows; row++)
        set_pixel(&column, row, random_real(lowest, highest));
    return column;
}

/* A scene that is all f32 has kernels of its own. */
static int64_t random_float_type(void) {
    return harness.trial % 2 || one_in(3) ? LUMIK_F32 : LUMIK_F64;
}

static void spoil_some_rows(const Image *column) {
    static const double faults[] = {NAN, INFINITY, -INFINITY, 0, -1, 1e30, -1e30, 1e-20, 5e4};
    for (int64_t i = one_in(3) && pixel_count(column) > 1 ? random_int(1, 4) : 0; i > 0; i--)
        set_pixel(column, random_int(0, pixel_count(column) - 1), PICK(faults));
}

static Image random_sigmas(int64_t rows, double pixel) {
    static const double ranges[][2] = {{0.001, 0.05}, {0.05, 0.6}, {0.5, 3}, {0.1, 8}, {5, 40}};
    const double *range = PICK(ranges);
    const Image sigmas = random_column(random_float_type(), one_in(4) ? 1 : rows, range[0] * pixel,
                                       range[1] * pixel);
    spoil_some_rows(&sigmas);
    return sigmas;
}

static void choose_options(lumik_render_options *options, int64_t rank) {
    options->model = random_int(LUMIK_MODEL_DEFAULT, LUMIK_MODEL_HISTOGRAM);
    options->add = one_in(3);
    options->cutoff = one_in(4) ? random_real(0.5, LUMIK_MAX_CUTOFF) : 0;
    options->sigma_scale = one_in(5) ? random_real(0.5, 2) : 0;
    const double unit = one_in(2) ? 1 : random_real(0.01, 200);
    options->sigma_min = one_in(5) ? random_real(0.1, 1) * unit : 0;
    options->sigma_max = one_in(5) ? random_real(1, 4) * unit : 0;
    if (unit != 1) {
        const double most = one_in(2) ? unit : 2 * unit;
        options->pixel_size = random_column(LUMIK_F64, rank, unit, most).data;
    }
    if (one_in(3))
        options->origin = random_column(LUMIK_F64, rank, -1000 * unit, 1000 * unit).data;
}

Scene random_scene(int64_t rows, int64_t side) {
    const int64_t rank = one_in(4) ? 3 : 2;
    const int64_t shape[] = {random_int(1, 6), random_int(1, side), random_int(1, side)};
    Scene scene = {.canvas = image_new(LUMIK_F32, rank, shape + 3 - rank)};
    for (int64_t i = 0; i < pixel_count(&scene.canvas); i++)
        set_pixel(&scene.canvas, i, (double)(i % 7) / 8);
    choose_options(&scene.options, rank);

    for (int64_t along = 0; along < rank; along++) {
        const int64_t axis = rank - 1 - along;
        const double pixel = scene.options.pixel_size ? scene.options.pixel_size[axis] : 1;
        const double origin = scene.options.origin ? scene.options.origin[axis] : 0;
        const double margin = along == COLUMN_Z ? 1 : 6, size = (double)scene.canvas.shape[axis];
        scene.columns[along] = random_column(random_float_type(), rows, origin - margin * pixel,
                                             origin + (size + margin) * pixel);
        spoil_some_rows(&scene.columns[along]);
        if (along == COLUMN_X ? pixel != 1 || !one_in(8) : one_in(2))
            scene.columns[SIGMA_X + along] = random_sigmas(rows, pixel);
    }
    if (!one_in(4)) {
        scene.columns[INTENSITY] =
            random_column(random_float_type(), one_in(4) ? 1 : rows, one_in(3) ? -9 : 0, 9);
        spoil_some_rows(&scene.columns[INTENSITY]);
    }
    return scene;
}

lumik_status invoke_scene(lumik_context *context, const Scene *scene, const lumik_view *out,
                          lumik_render_counts *counts) {
    const lumik_view *columns[COLUMN_COUNT];
    for (int i = 0; i < COLUMN_COUNT; i++)
        columns[i] = scene->columns[i].rank ? &scene->columns[i] : NULL;
    lumik_render_options options = scene->options;
    options.size = sizeof options;
    options.z = columns[COLUMN_Z];
    options.sigma_y = columns[SIGMA_Y];
    options.sigma_z = columns[SIGMA_Z];
    return lumik_render(context, columns[COLUMN_X], columns[COLUMN_Y], columns[INTENSITY],
                        columns[SIGMA_X], out, &options, counts);
}

static Buffer place(Slot slot, const char *name, Image *image, bool randomly) {
    if (!image->rank)
        return (Buffer){0};
    const Layout layout = randomly ? random_layout(image->type) : plain_layout();
    const Buffer buffer = buffer_holding(slot, image, &layout);
    buffer_upload(&buffer);
    note_view(name, image);
    return buffer;
}

static Rendering render_placed(const Scene *scene, bool randomly) {
    static const char *const names[] = {"x", "y", "z", "sigma", "sigma_y", "sigma_z", "intensity"};
    begin_call_notes();
    note("  render, model %" PRId64 ", cutoff %g, add %" PRId64 "\n", scene->options.model,
         scene->options.cutoff, scene->options.add);
    Scene placed = *scene;
    const Buffer out = place(SLOT_OUT, "out", &placed.canvas, randomly);
    for (int i = 0; i < COLUMN_COUNT; i++)
        place(SLOT_COLUMNS + i, names[i], &placed.columns[i], randomly);

    Rendering result = {.counts = {.size = sizeof result.counts}};
    assert_ok(invoke_scene(harness.context, &placed, &placed.canvas, &result.counts));
    if (!randomly)
        assert_int_equal(lumik_context_last_device(harness.context),
                         harness.backend == BACKEND_CPU ? LUMIK_DEVICE_CPU : LUMIK_DEVICE_CUDA);
    buffer_download(&out);
    result.image = buffer_read(&out, &placed.canvas);
    buffer_expect(&out, &placed.canvas, &result.image);
    buffer_verify(&out, "output");
    return result;
}

Rendering render(const Scene *scene) {
    return render_placed(scene, false);
}

Rendering render_in_random_layouts(const Scene *scene) {
    return render_placed(scene, true);
}
