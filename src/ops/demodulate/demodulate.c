/* The descriptions and the C functions of demodulation, at once and prepared. */
#include "ops/demodulate/demodulate.h"

#include "ops/demodulate/demodulator.h"

/* Far beyond any use, and low enough that products and sines keep their meaning. */
#define LARGEST_SETTING 1e18

const char *const lk_quantity_names[] = {
    "mean", "amplitude", "phase",    "modulation",          "real",  "imaginary", "g",
    "s",    "distance",  "lifetime", "modulation_lifetime", "valid", NULL,
};
const char *const lk_convention_names[] = {"cosine", "four-bucket", NULL};

static void destroy_demodulator(void *demodulator) {
    lumik_demodulator_destroy(demodulator);
}

static const lk_object_type demodulator_type = {"demodulator", destroy_demodulator};

/* clang-format off */
#define IMAGES_AND_AVERAGES                                                                        \
    {"frames", LK_PLANES, .required = true, .lowest = 3, .highest = LUMIK_MAX_CYCLE},                           \
    {"out", LK_OUTPUT_PLANES, .required = true, .highest = LK_QUANTITIES},                         \
    {"averages", LK_RESULTS, .required = false}

/* The fields of lumik_demodulate_options. */
#define OPTIONS                                                                                    \
    {"outputs", LK_CHOICES, .choices = lk_quantity_names},                                         \
    {"harmonic", LK_NATURAL, .highest = LUMIK_MAX_CYCLE},                                          \
    {"steps", LK_COLUMN, .required = false},                                                       \
    {"convention", LK_CHOICE, .choices = lk_convention_names},                                     \
    {"phase_sign", LK_SIGN, .required = false},                                                    \
    {"phase_offset", LK_REAL, .lowest = -DBL_MAX, .highest = DBL_MAX},                             \
    {"dark", LK_MAP, .required = false},                                                           \
    {"mask", LK_MAP, .required = false},                                                           \
    {"saturation", LK_POSITIVE, .highest = INFINITY},                                              \
    {"min_amplitude", LK_REAL, .highest = DBL_MAX},                                                \
    {"frequency", LK_POSITIVE, .lowest = 1 / LARGEST_SETTING, .highest = LARGEST_SETTING},         \
    {"reference_phase", LK_MAP, .required = false},                                                \
    {"reference_modulation", LK_MAP, .required = false},                                           \
    {"reference_lifetime", LK_REAL, .highest = DBL_MAX},                                           \
    {"reference_distance", LK_REAL, .highest = LARGEST_SETTING}
/* clang-format on */

#define OPTION_COUNT ((int)(sizeof(lumik_demodulate_options) / sizeof(lk_value)) - 1)

static const lk_parameter demodulate_parameters[] = {IMAGES_AND_AVERAGES, OPTIONS};
_Static_assert(LK_COUNT(demodulate_parameters) == 3 + OPTION_COUNT, "a field is not described");

static const lk_parameter create_parameters[] = {
    {"cycle", LK_LIKE, .required = true},
    {"demodulator", LK_NEW_PREPARED, .required = true, .object_type = &demodulator_type},
    OPTIONS,
};

static const lk_parameter run_parameters[] = {
    {"demodulator", LK_PREPARED, .required = true, .object_type = &demodulator_type},
    IMAGES_AND_AVERAGES,
};

static const lk_parameter pool_parameters[] = {
    {"demodulator", LK_PREPARED, .required = true, .object_type = &demodulator_type},
    {"parts", LK_BYTES, .required = true},
    {"averages", LK_RESULTS, .required = true},
};

static lumik_demodulate_options options_of(const lk_value *values) {
    lumik_demodulate_options options = {.size = sizeof(options)};
    memcpy((lk_value *)&options + 1, values, OPTION_COUNT * sizeof(*values));
    return options;
}

static lumik_status demodulate(lumik_context *context, const lk_operation *operation,
                               const lk_value *values) {
    (void)operation;
    const lumik_demodulate_options options = options_of(values + 3);
    lk_method method = {0};
    LK_TRY(lk_measure_cycle(context, values[0].views, &method));
    LK_TRY(lk_make_method(context, &options, &method));
    return lk_demodulate_cycle(context, &method, values[0].views, values[1].views,
                               values[2].results);
}

static lumik_status create(lumik_context *context, const lk_operation *operation,
                           const lk_value *values) {
    (void)operation;
    const lumik_demodulate_options options = options_of(values + 2);
    return lk_prepare_demodulator(context, values[0].view, &options, values[1].made);
}

static lumik_status run(lumik_context *context, const lk_operation *operation,
                        const lk_value *values) {
    (void)operation;
    return lk_run_demodulator(context, values[0].prepared, values[1].views, values[2].views,
                              values[3].results);
}

static lumik_status pool(lumik_context *context, const lk_operation *operation,
                         const lk_value *values) {
    (void)context, (void)operation;
    const lk_bytes *parts = values[1].bytes;
    const lumik_averages averages =
        lk_pool_averages(values[0].prepared, parts->data, parts->size / (int64_t)sizeof(averages));
    lk_return_results(values[2].results, &averages);
    return LUMIK_OK;
}

const lk_operation lk_demodulate = {
    .name = "demodulate",
    .summary = "Turn phase-stepped frames into mean, amplitude and phase",
    .parameters = demodulate_parameters,
    .parameter_count = LK_COUNT(demodulate_parameters),
    .option_count = OPTION_COUNT,
    .run = demodulate,
};

const lk_operation lk_demodulator_create = {
    .name = "demodulator_create",
    .parameters = create_parameters,
    .parameter_count = LK_COUNT(create_parameters),
    .option_count = OPTION_COUNT,
    .run = create,
};

const lk_operation lk_demodulator_run = {
    .name = "demodulator_run",
    .parameters = run_parameters,
    .parameter_count = LK_COUNT(run_parameters),
    .run = run,
};

const lk_operation lk_demodulator_pool = {
    .name = "demodulator_pool",
    .parameters = pool_parameters,
    .parameter_count = LK_COUNT(pool_parameters),
    .run = pool,
};

lumik_status lumik_demodulate(lumik_context *context, const lumik_view *frames, int64_t frame_count,
                              const lumik_view *outs, int64_t out_count,
                              const lumik_demodulate_options *options, lumik_averages *averages) {
    const lk_value arguments[] = {
        {.views = &(lk_views){frames, frame_count}},
        {.views = &(lk_views){outs, out_count}},
        {.results = averages},
    };
    return lk_call_with_options(context, &lk_demodulate, arguments, options);
}

lumik_status lumik_demodulator_create(lumik_context *context, const lumik_view *cycle,
                                      const lumik_demodulate_options *options,
                                      lumik_demodulator **demodulator) {
    void *made = NULL;
    const lk_value arguments[] = {{cycle}, {.made = demodulator ? &made : NULL}};
    const lumik_status status =
        lk_call_with_options(context, &lk_demodulator_create, arguments, options);
    if (demodulator)
        *demodulator = made;
    return status;
}

lumik_status lumik_demodulator_run(lumik_context *context, const lumik_demodulator *demodulator,
                                   const lumik_view *frames, int64_t frame_count,
                                   const lumik_view *outs, int64_t out_count,
                                   lumik_averages *averages) {
    const lk_value values[] = {
        {.prepared = demodulator},
        {.views = &(lk_views){frames, frame_count}},
        {.views = &(lk_views){outs, out_count}},
        {.results = averages},
    };
    return lk_call(context, &lk_demodulator_run, values);
}
