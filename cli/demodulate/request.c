#include "request.h"

#include <stdlib.h>
#include <string.h>

#include "io/system.h"
#include "io/table/number.h"
#include "ops/demodulate/demodulate.h"
#include "values.h"

/* A list ends with a NULL name. Its first has none. */
typedef struct unit {
    const char *name;
    double size;
} unit;

static const unit angle_units[] = {
    {"", 1}, {"rad", 1}, {"deg", LK_PI / 180}, {"°", LK_PI / 180}, {0}};
static const unit frequency_units[] = {{"", 1},      {"Hz", 1},    {"kHz", 1e3},
                                       {"MHz", 1e6}, {"GHz", 1e9}, {0}};
static const unit time_units[] = {{"", 1},      {"s", 1},      {"ms", 1e-3}, {"us", 1e-6},
                                  {"ns", 1e-9}, {"ps", 1e-12}, {0}};
static const unit length_units[] = {{"", 1}, {"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}, {0}};

static const char *const calibration_names[] = {"global", "pixel", NULL};

/* Returns the unit that follows the number, or NULL. */
static const unit *parse_measure(const char *text, size_t length, const unit *units,
                                 double *value) {
    const char *end = text + length;
    text += strspn(text, " ");
    const char *suffix = lk_read_number(text + (*text == '+'), end, value);
    if (!suffix || !isfinite(*value))
        return NULL;
    suffix += strspn(suffix, " ");
    for (; units->name; units++)
        if (strlen(units->name) == (size_t)(end - suffix) &&
            !strncmp(suffix, units->name, end - suffix))
            return units;
    return NULL;
}

static lk_exit take_measure(const lk_flag *flag, const unit *units, double lowest,
                            const char *allowed, double *value) {
    const unit *found = parse_measure(flag->given, strlen(flag->given), units, value);
    if (!found || *value < lowest)
        return lk_refuse_flag(flag, allowed);
    *value *= found->size;
    return LK_EXIT_OK;
}

static lk_exit take_frequency(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    return take_measure(flag, frequency_units, DBL_MIN, "above 0, in Hz, kHz, MHz or GHz", field);
}

static lk_exit take_lifetime(const lk_own_flag *own, const lk_flag *flag, void *field) {
    lk_cycle_request *request = (lk_cycle_request *)((char *)field - own->field);
    request->calibrates_modulation = true;
    return take_measure(flag, time_units, 0, "from 0 up, in s, ms, us, ns or ps", field);
}

static lk_exit take_distance(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    return take_measure(flag, length_units, 0, "from 0 up, in m, cm or mm", field);
}

static lk_exit take_level(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    return take_measure(flag, (const unit[]){{"", 1}, {0}}, 0, "a number from 0 up", field);
}

/* An angle without a unit has that of the last. */
static lk_exit parse_angles(const lk_flag *flag, double *angles, int64_t count) {
    const char *text = flag->given, *last = strrchr(text, ',');
    last = last && count > 1 ? last + 1 : text;
    const unit *common = parse_measure(last, strlen(last), angle_units, angles);
    for (int64_t i = 0; i < count; i++, text += strcspn(text, ",") + 1) {
        const unit *own = parse_measure(text, strcspn(text, ","), angle_units, &angles[i]);
        if (!own || !common)
            return lk_refuse_flag(flag, count > 1 ? "angles such as 0,1.6,3.1 or 0,90,180deg"
                                                  : "an angle such as 1.57 or 90deg");
        if (!*own->name && !*common->name && fabs(angles[i]) >= 10 && angles[i] == floor(angles[i]))
            return LK_WRONG_CALL("--%s has %g, which looks like degrees: end it with deg or rad",
                                 flag->name.text, angles[i]);
        angles[i] *= (*own->name ? own : common)->size;
    }
    return LK_EXIT_OK;
}

static lk_exit take_angle(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    return parse_angles(flag, field, 1);
}

static lk_exit take_steps(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    int64_t count = 1;
    for (const char *comma = flag->given; (comma = strchr(comma, ',')); comma++)
        count++;
    lumik_view *steps = field;
    *steps = lumik_view_compact(NULL, LUMIK_F64, 1, &count);
    steps->data = calloc((size_t)count, sizeof(double));
    return steps->data ? parse_angles(flag, steps->data, count) : LK_FAILURE("out of memory");
}

static lk_exit take_sign(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    double sign;
    if (!lk_parse_real(flag->given, &sign) || fabs(sign) != 1)
        return lk_refuse_flag(flag, "1 or -1");
    *(int64_t *)field = (int64_t)sign;
    return LK_EXIT_OK;
}

static lk_exit take_map(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    lk_map_source *map = field;
    map->is_number = !lk_path_exists(flag->given) && lk_parse_real(flag->given, &map->number);
    map->path = map->is_number ? NULL : flag->given;
    return LK_EXIT_OK;
}

static lk_exit take_phase_map(const lk_own_flag *own, const lk_flag *flag, void *field) {
    lk_map_source *map = field;
    map->is_number = !lk_path_exists(flag->given) &&
                     parse_measure(flag->given, strlen(flag->given), angle_units, &map->number);
    return map->is_number ? take_angle(own, flag, &map->number)
                          : lk_take_text(own, flag, (void *)&map->path);
}

static lk_exit take_outputs(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    int64_t *outputs = field;
    const char *text = flag->given;
    for (int count = 0; count < LK_QUANTITIES; count++) {
        lk_message name = {""};
        lk_append(&name, "%.*s", (int)strcspn(text, ","), text);
        for (int i = 0; i < LK_QUANTITIES; i++)
            if (!strcmp(lk_dashed(name.text).text, lk_dashed(lk_quantity_names[i]).text))
                outputs[count] = i + 1;
        if (!outputs[count])
            break;
        if (!(text = strchr(text, ',')))
            return LK_EXIT_OK;
        text += 1 + strspn(text + 1, " ");
    }
    lk_message allowed = {"a list, with commas, of some of"};
    for (int i = 0; i < LK_QUANTITIES; i++)
        lk_append(&allowed, "%s %s", i ? "," : "", lk_dashed(lk_quantity_names[i]).text);
    return lk_refuse_flag(flag, allowed.text);
}

#define FIELD(name) .field = offsetof(lk_cycle_request, name)

static const lk_own_flag own_flags[] = {
    {"outputs", "NAME,...", take_outputs, FIELD(outputs),
     "the images of each cycle (default mean,amplitude,phase)", lk_quantity_names},
    {"averages", "FILE", lk_take_text, FIELD(averages),
     "a CSV row for each cycle, as soon as it is done; - is standard output"},
    {"preview", "FILE", lk_take_text, FIELD(preview), "a .png of the last cycle's images"},

    {"phases", "N", lk_take_count, FIELD(phases), "the frames in a cycle (default all of them)",
     .fewest = 3, .most = LUMIK_MAX_CYCLE},
    {"harmonic", "H", lk_take_count, FIELD(options.harmonic), "the periods in a cycle (default 1)",
     .fewest = 1, .most = LUMIK_MAX_CYCLE},
    {"steps", "ANGLE,...", take_steps, FIELD(steps),
     "the phase step of each frame, for a least-squares fit (default even steps)"},
    {"convention", "NAME", NULL, FIELD(options.convention),
     "what amplitude and phase mean (default cosine)", lk_convention_names},
    {"phase-sign", "SIGN", take_sign, FIELD(options.phase_sign), "-1 negates the phase"},
    {"phase-offset", "ANGLE", take_angle, FIELD(options.phase_offset), "is added after the sign"},

    {"dark", "MAP", take_map, FIELD(maps[LK_DARK]), "is taken from every frame"},
    {"mask", "IMAGE", lk_take_text, FIELD(maps[LK_MASK].path),
     "only pixels where it is not 0 are valid, and count in the averages"},
    {"saturation", "LEVEL", lk_take_positive, FIELD(options.saturation),
     "a pixel is not valid if a sample reaches this"},
    {"min-amplitude", "LEVEL", take_level, FIELD(options.min_amplitude),
     "nor if its amplitude is lower than this"},
    {"frequency", "F", take_frequency, FIELD(options.frequency),
     "of the modulation, such as 37.5MHz, for distance and lifetime"},

    {"reference", "FILE", lk_take_text, FIELD(reference),
     "cycles recorded of a reference, whose phase is taken off"},
    {"calibrate", "NAME", NULL, FIELD(calibration),
     "by the reference's average, or pixel by pixel (default global)", calibration_names},
    {"reference-phase", "MAP", take_phase_map, FIELD(maps[LK_REFERENCE_PHASE]),
     "what a reference measured, in place of --reference"},
    {"reference-modulation", "MAP", take_map, FIELD(maps[LK_REFERENCE_MODULATION]), "likewise"},
    {"reference-lifetime", "T", take_lifetime, FIELD(options.reference_lifetime),
     "its true lifetime, such as 4ns or 0; --reference then corrects the modulation too"},
    {"reference-distance", "D", take_distance, FIELD(options.reference_distance),
     "its true distance, such as 1.5m"},
};

void lk_list_demodulate_flags(lk_flags *flags) {
    lk_list_own_flags(flags, "the images of all cycles, as .tif, .tiff or .npy; .png is --preview",
                      own_flags, LK_COUNT(own_flags));
}

static bool is_given(const lk_map_source *map) {
    return map->path || map->is_number;
}

/* A flag that would have no effect is a mistake too. */
static lk_exit check_combination(const lk_cycle_request *request) {
    const bool has_images = request->output || request->preview;
    const bool has_measured = is_given(&request->maps[LK_REFERENCE_PHASE]) ||
                              is_given(&request->maps[LK_REFERENCE_MODULATION]);
    const lk_rule rules[] = {
        {!request->input_count,
         "demodulate needs frames, as in: lumik demodulate stack.tif -o out.tif --phases 4"},
        {!has_images && !request->averages, "demodulate needs -o, --averages or --preview"},
        {request->output && !lk_is_output_name(request->output),
         "-o must be a name that ends in " LK_OUTPUT_EXTENSIONS},
        {!has_images && request->outputs[0], "--outputs needs -o or --preview"},
        {request->preview && !lk_has_extension(request->preview, ".png"),
         "--preview must be a name that ends in .png"},
        {request->output && lk_has_extension(request->output, ".png"),
         "give -o with a .png, or --preview, not both"},
        {request->averages && lk_is_output_name(request->averages),
         "--averages is CSV text, so it must not be named like an image"},
        {request->raw.type && !request->phases && !request->steps.data, "--raw needs --phases"},
        {request->calibration && !request->reference, "--calibrate needs --reference"},
        {request->reference && has_measured,
         "give --reference, or --reference-phase and --reference-modulation, not both"},
        {(request->calibrates_modulation || request->options.reference_distance) &&
             !request->reference && !has_measured,
         "--reference-lifetime and --reference-distance need --reference or --reference-phase"},
    };
    return lk_check_rules(rules, LK_COUNT(rules));
}

static lk_exit protect_inputs(const lk_cycle_request *request, const char *output) {
    for (int i = 0; i < request->input_count; i++)
        LK_TRY_EXIT(lk_protect_input(request->inputs[i], output));
    for (lk_map map = 0; map < LK_MAPS; map++)
        if (request->maps[map].path)
            LK_TRY_EXIT(lk_protect_input(request->maps[map].path, output));
    return request->reference ? lk_protect_input(request->reference, output) : LK_EXIT_OK;
}

lk_exit lk_cycle_request_read(lk_cycle_request *request, lumik_context *context,
                              const lk_arguments *arguments) {
    *request = (lk_cycle_request){arguments->files.inputs, arguments->files.input_count,
                                  arguments->files.raw, .options.size = sizeof(request->options)};
    LK_TRY_EXIT(
        lk_read_own_flags(context, &arguments->flags, own_flags, request, &request->output));
    if (request->output && lk_has_extension(request->output, ".png") && !request->preview) {
        request->preview = request->output;
        request->output = NULL;
    }
    LK_TRY_EXIT(check_combination(request));
    const char *const written[] = {request->output, request->preview, request->averages};
    for (int i = 0; i < LK_COUNT(written); i++)
        if (written[i] && strcmp(written[i], "-") != 0)
            LK_TRY_EXIT(protect_inputs(request, written[i]));

    if (!request->phases)
        request->phases = request->steps.shape[0];
    const bool wants_usual = !request->outputs[0] && (request->output || request->preview);
    for (int i = 0; wants_usual && i < LUMIK_QUANTITY_PHASE; i++)
        request->outputs[i] = LUMIK_QUANTITY_MEAN + i;
    while (request->outputs[request->output_count])
        request->output_count++;
    return LK_EXIT_OK;
}

void lk_cycle_request_free(lk_cycle_request *request) {
    free(request->steps.data);
}
