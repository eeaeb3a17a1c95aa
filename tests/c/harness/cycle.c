#include "cycle.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "buffer.h"
#include "random.h"

Cycle cycle_of(Image samples) {
    Cycle cycle = {.frames = image_new(samples.type, 3, (int64_t[]){pixel_count(&samples), 1, 1})};
    cycle.frames.data = samples.data;
    return cycle;
}

static void fill_pixel(const Image *frames, int64_t pixel, double low, double high) {
    const int64_t steps = frames->shape[0], pixels = pixel_count(frames) / steps;
    const int64_t kind = random_int(0, 7);
    const double mean = random_real(low, high), phase = random_real(-PI, PI);
    const double amplitude = fmin(mean - low, high - mean) * (kind == 0 ? 1e-4 : 1);
    for (int64_t k = 0; k < steps; k++) {
        const double wave = mean + amplitude * cos(2 * PI * (double)k / (double)steps - phase);
        const double extreme = one_in(2) ? low : high;
        set_pixel(frames, k * pixels + pixel,
                  kind < 3    ? wave
                  : kind == 3 ? mean
                  : kind == 4 ? extreme
                              : random_real(low, high));
    }
}

Cycle random_frames(int64_t type, int64_t steps, int64_t height, int64_t width) {
    const Cycle cycle = {.frames = image_new(type, 3, (int64_t[]){steps, height, width})};
    static const double sizes[] = {1, 1, 4000, 1e-25, 1e30};
    const double high = is_float(type) ? PICK(sizes) : type_highest(type);
    const double low = is_float(type) ? -high * (double)one_in(2) : type_lowest(type);
    for (int64_t pixel = 0; pixel < height * width; pixel++)
        fill_pixel(&cycle.frames, pixel, low, high);
    static const double spoilers[] = {NAN, INFINITY, -INFINITY};
    while (is_float(type) && height * width > 0 && one_in(2))
        set_pixel(&cycle.frames, random_int(0, pixel_count(&cycle.frames) - 1), PICK(spoilers));
    return cycle;
}

static Image random_map(const Cycle *cycle, int64_t type, bool lone, double low, double high) {
    const Image map = lone ? image_2d(type, 1, 1) : image_new(type, 2, cycle->frames.shape + 1);
    for (int64_t i = 0; i < pixel_count(&map); i++)
        set_pixel(&map, i, random_real(low, high));
    return map;
}

static double largest_finite(const Image *image) {
    double largest = 0;
    for (int64_t i = 0; i < pixel_count(image); i++)
        largest =
            isfinite(get_pixel(image, i)) ? fmax(largest, fabs(get_pixel(image, i))) : largest;
    return largest;
}

static void choose_steps(Cycle *cycle) {
    const int64_t steps = cycle->frames.shape[0];
    cycle->options.harmonic = random_int(0, (steps - 1) / 2);
    if (one_in(4)) {
        /* Uneven, but spread over a good part of the wave. */
        const double span = random_real(3, 6) / (double)larger(cycle->options.harmonic, 1);
        cycle->steps = image_new(one_in(2) ? LUMIK_F32 : LUMIK_F64, 1, &steps);
        for (int64_t k = 0; k < steps; k++)
            set_pixel(&cycle->steps, k,
                      span * ((double)k + random_real(-0.3, 0.3)) / (double)steps);
    } else if (steps == 4 && one_in(3)) {
        cycle->options.convention = LUMIK_CONVENTION_FOUR_BUCKET;
    }
}

static void choose_reference(Cycle *cycle) {
    const int64_t type = one_in(2) ? LUMIK_F32 : LUMIK_F64;
    const bool has_phase = !one_in(4);
    if (has_phase)
        cycle->maps[MAP_PHASE] = random_map(cycle, type, one_in(2), -4, 4);
    if (!has_phase || one_in(2))
        cycle->maps[MAP_MODULATION] = random_map(cycle, type, one_in(2), 0.1, 2);
    if (pixel_count(&cycle->maps[MAP_MODULATION]) > 1)
        set_pixel(&cycle->maps[MAP_MODULATION], 1, 0);
    if (one_in(3))
        cycle->options.reference_lifetime = random_real(1e-10, 1e-8);
    else if (has_phase && one_in(2))
        cycle->options.reference_distance = random_real(0, 10);
}

/* Often just one option, as the kernels for few options differ from those for many. */
void add_random_options(Cycle *cycle) {
    const int64_t rarity = one_in(2) ? 8 : 2;
    const double largest = largest_finite(&cycle->frames);
    lumik_demodulate_options *options = &cycle->options;
    choose_steps(cycle);
    options->frequency = random_real(1e6, 1e8);
    options->phase_sign = one_in(rarity) ? -1 : random_int(0, 1);
    options->phase_offset = one_in(rarity) ? random_real(-7, 7) : 0;
    options->saturation = one_in(rarity) ? (float)(largest * (one_in(2) ? 1 : 0.9)) : 0;
    options->min_amplitude = one_in(rarity) ? largest * random_real(0, 0.3) : 0;
    if (one_in(rarity))
        cycle->maps[MAP_DARK] = random_map(cycle, cycle->frames.type, one_in(2), 0, largest / 8);
    if (one_in(rarity)) {
        cycle->maps[MAP_MASK] = random_map(cycle, random_int(1, TYPE_COUNT), false, 0, 3);
        for (int64_t i = 0; i < pixel_count(&cycle->maps[MAP_MASK]); i += random_int(1, 5))
            set_pixel(&cycle->maps[MAP_MASK], i, 0);
    }
    if (one_in(rarity))
        choose_reference(cycle);
    const int64_t start = random_int(0, QUANTITY_COUNT - 1);
    for (int64_t i = one_in(rarity) ? random_int(1, QUANTITY_COUNT) : 0; i-- > 0;)
        cycle->outputs[i] = 1 + (start + 5 * i) % QUANTITY_COUNT;
}

const int64_t *outputs_of(const Cycle *cycle) {
    static const int64_t usual[] = {1, 2, 3, 0};
    return cycle->outputs[0] ? cycle->outputs : usual;
}

int64_t output_count(const Cycle *cycle) {
    int64_t count = 0;
    while (outputs_of(cycle)[count])
        count++;
    return count;
}

static const lumik_view *if_given(const Image *image) {
    return image->rank ? image : NULL;
}

lumik_demodulate_options options_of(const Cycle *cycle) {
    lumik_demodulate_options options = cycle->options;
    options.size = sizeof options;
    options.outputs = cycle->outputs[0] ? cycle->outputs : NULL;
    options.steps = if_given(&cycle->steps);
    options.dark = if_given(&cycle->maps[MAP_DARK]);
    options.mask = if_given(&cycle->maps[MAP_MASK]);
    options.reference_phase = if_given(&cycle->maps[MAP_PHASE]);
    options.reference_modulation = if_given(&cycle->maps[MAP_MODULATION]);
    return options;
}

static Buffer place(Slot slot, const char *name, Image *image, bool randomly) {
    if (!image->rank)
        return (Buffer){0};
    Layout layout = !randomly   ? plain_layout()
                    : one_in(2) ? random_aligned_layout()
                                : random_layout(image->type);
    layout.column_major &= slot != SLOT_OUT; /* listed, its planes would count as overlapping */
    const Buffer buffer = buffer_holding(slot, image, &layout);
    buffer_upload(&buffer);
    note_view(name, image);
    return buffer;
}

/* The stack itself, or a view of each of its planes. */
static int64_t list_planes(const lumik_view *stack, bool apart, const lumik_view **list) {
    lumik_view *planes = scratch(stack->shape[0] * (int64_t)sizeof *planes);
    for (int64_t i = 0; i < stack->shape[0]; i++)
        planes[i] = (lumik_view){(char *)stack->data + i * stack->strides[0],
                                 stack->type,
                                 stack->memory,
                                 2,
                                 {stack->shape[1], stack->shape[2]},
                                 {stack->strides[1], stack->strides[2]}};
    *list = apart ? planes : stack;
    return apart ? stack->shape[0] : 1;
}

static Demodulation demodulate_placed(const Cycle *cycle, bool randomly) {
    static const char *const names[] = {"dark", "mask", "reference phase", "reference modulation"};
    begin_call_notes();
    Cycle placed = *cycle;
    const int64_t *shape = cycle->frames.shape;
    Image images = image_new(LUMIK_F32, 3, (int64_t[]){output_count(cycle), shape[1], shape[2]});
    memset(images.data, 0x55, pixel_count(&images) * sizeof(float));
    const Buffer out = place(SLOT_OUT, "out", &images, randomly);
    place(SLOT_IMAGE, "frames", &placed.frames, randomly);
    place(SLOT_KERNEL, "steps", &placed.steps, randomly);
    for (int i = 0; i < MAP_COUNT; i++)
        place(SLOT_COLUMNS + i, names[i], &placed.maps[i], randomly);

    const lumik_view *frames, *outs;
    const int64_t frame_count = list_planes(&placed.frames, randomly && one_in(2), &frames);
    const int64_t out_count = list_planes(&images, randomly && one_in(2), &outs);
    const lumik_demodulate_options options = options_of(&placed);
    Demodulation result = {.averages = {.size = sizeof result.averages}};
    if (randomly && one_in(3)) {
        note("  prepared\n");
        lumik_demodulator *prepared;
        assert_ok(lumik_demodulator_create(harness.context, &placed.frames, &options, &prepared));
        const lumik_status status = lumik_demodulator_run(
            harness.context, prepared, frames, frame_count, outs, out_count, &result.averages);
        lumik_demodulator_destroy(prepared);
        assert_ok(status);
    } else {
        assert_ok(lumik_demodulate(harness.context, frames, frame_count, outs, out_count, &options,
                                   &result.averages));
    }
    if (!randomly)
        assert_int_equal(lumik_context_last_device(harness.context),
                         harness.backend == BACKEND_CPU ? LUMIK_DEVICE_CPU : LUMIK_DEVICE_CUDA);
    buffer_download(&out);
    result.images = buffer_read(&out, &images);
    buffer_expect(&out, &images, &result.images);
    buffer_verify(&out, "output");
    return result;
}

Demodulation demodulate(const Cycle *cycle) {
    return demodulate_placed(cycle, false);
}

Demodulation demodulate_in_random_ways(const Cycle *cycle) {
    return demodulate_placed(cycle, true);
}
