/* The checks that span the options, and the constants that follow from them. */
#include "ops/demodulate/method.h"

#include <inttypes.h>

#include "ops/demodulate/demodulate.h"
#include "ops/demodulate/weights.h"
#include "ops/driver/copy.h"

/* In radians. A reference that slow shows no modulation, so its lifetime is in the wrong unit. */
#define LONGEST_REFERENCE 1e3

const char *const lk_map_names[LK_MAPS] = {"dark", "mask", "reference_phase",
                                           "reference_modulation"};

static lumik_status list_outputs(lumik_context *context, const lumik_demodulate_options *options,
                                 lk_method *method) {
    static const int64_t usual[] = {LUMIK_QUANTITY_MEAN, LUMIK_QUANTITY_AMPLITUDE,
                                    LUMIK_QUANTITY_PHASE, 0};
    method->outputs_named = options->outputs;
    for (const int64_t *output = options->outputs ? options->outputs : usual; *output; output++) {
        if (*output >= LUMIK_QUANTITY_DISTANCE && *output <= LUMIK_QUANTITY_MODULATION_LIFETIME &&
            !options->frequency)
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "the output %s needs the frequency",
                           lk_quantity_names[*output - 1]);
        method->outputs[method->output_count++] = *output;
    }
    return LUMIK_OK;
}

/* A map of one pixel goes to its place in `constants`, and any other to the method. */
static lumik_status take_maps(lumik_context *context, const lumik_demodulate_options *options,
                              lk_method *method, double constants[LK_MAPS]) {
    const lumik_view *const maps[LK_MAPS] = {options->dark, options->mask, options->reference_phase,
                                             options->reference_modulation};
    for (lk_map map = 0; map < LK_MAPS; map++) {
        const char *name = lk_map_names[map];
        if (!maps[map])
            continue;
        if (lk_pixel_count(maps[map]) != 1 || map == LK_MASK) {
            LK_TRY(lk_check_same_shape(context, name, maps[map], "frame", &method->frame));
            method->maps[map] = *maps[map];
            continue;
        }
        LK_TRY(lk_read_numbers(context, name, maps[map], &constants[map]));
        if (!(fabs(constants[map]) <= FLT_MAX))
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "%s is %g, but must be finite as an f32",
                           name, constants[map]);
    }
    const double modulation = constants[LK_REFERENCE_MODULATION];
    if (modulation < LK_WEAKEST_REFERENCE || modulation > 1 / LK_WEAKEST_REFERENCE)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "reference_modulation is %g, but must be from %g to %g", modulation,
                       LK_WEAKEST_REFERENCE, 1 / LK_WEAKEST_REFERENCE);
    return LUMIK_OK;
}

static lumik_status check_reference(lumik_context *context, const lumik_demodulate_options *options,
                                    const lk_method *method) {
    const double lifetime = options->reference_lifetime, distance = options->reference_distance;
    const char *name = lifetime ? "reference_lifetime" : "reference_distance";
    if (!lifetime && !distance)
        return LUMIK_OK;
    if (lifetime && distance)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "give reference_lifetime or reference_distance, not both");
    if (!options->frequency)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "%s needs the frequency", name);
    if (!options->reference_phase && (distance || !options->reference_modulation))
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "%s needs the reference_phase", name);
    if (lifetime * method->radians_per_second > LONGEST_REFERENCE)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "reference_lifetime is %g seconds, but must be at most %g at this frequency",
                       lifetime, LONGEST_REFERENCE / method->radians_per_second);
    return LUMIK_OK;
}

static lk_turn turn_of(const lumik_demodulate_options *options, const lk_method *method,
                       const double constants[LK_MAPS]) {
    double angle = options->phase_offset - constants[LK_REFERENCE_PHASE];
    double gain = 1 / constants[LK_REFERENCE_MODULATION];
    if (options->reference_distance)
        angle += options->reference_distance / lk_metres_per_radian(method);
    if (options->reference_lifetime) {
        const double tangent = options->reference_lifetime * method->radians_per_second;
        angle += options->reference_phase ? atan(tangent) : 0;
        gain /= options->reference_modulation ? hypot(1, tangent) : 1;
    }
    return lk_make_turn(options->convention == LUMIK_CONVENTION_FOUR_BUCKET,
                        options->phase_sign < 0 ? -1 : 1, angle, gain);
}

static lumik_status check_steps(lumik_context *context, const lumik_demodulate_options *options,
                                int64_t steps) {
    if (options->steps && options->steps->shape[0] != steps)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "steps has %" PRId64 " angles, but there are %" PRId64 " frames",
                       options->steps->shape[0], steps);
    if (!options->steps && 2 * options->harmonic >= steps)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "harmonic is %" PRId64 ", but must be below half of the %" PRId64 " frames",
                       options->harmonic, steps);
    if (options->convention != LUMIK_CONVENTION_FOUR_BUCKET)
        return LUMIK_OK;
    if (options->steps)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "the four-bucket convention takes no steps");
    if (steps != 4)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "the four-bucket convention needs 4 frames, but there are %" PRId64, steps);
    return LUMIK_OK;
}

static lumik_status fit_steps(lumik_context *context, const lumik_view *steps, int64_t harmonic,
                              lk_method *method) {
    double *angles;
    LK_SCRATCH(context, angles, method->steps);
    LK_TRY(lk_read_numbers(context, "steps", steps, angles));
    for (int64_t k = 0; k < method->steps; k++)
        if (!isfinite(angles[k]))
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "steps has %g, but must be finite",
                           angles[k]);
    if (!lk_fit_weights(angles, method->steps, harmonic, method->weights, &method->rules.bias))
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "steps must have three different angles%s, in radians and modulo a turn",
                       harmonic > 1 ? " when multiplied by the harmonic" : "");
    return LUMIK_OK;
}

static lumik_status weigh_steps(lumik_context *context, const lumik_view *steps, int64_t harmonic,
                                const lk_turn *turn, lk_method *method) {
    if (!steps && method->steps <= 4 && LK_HAS_DIFFERENCE_KERNEL(method->frame.type)) {
        lk_difference_matrix(turn, method->steps, method->rules.matrix);
        method->rules.turns = turn->rows[0][0] != 1 || turn->rows[1][1] != 1 || turn->rows[0][1];
        return LUMIK_OK;
    }
    LK_SCRATCH(context, method->weights, method->steps);
    if (steps)
        LK_TRY(fit_steps(context, steps, harmonic, method));
    else
        lk_equal_weights(method->steps, harmonic, method->weights);
    lk_turn_weights(turn, method->weights, method->steps, &method->rules);
    return LUMIK_OK;
}

lumik_status lk_make_method(lumik_context *context, const lumik_demodulate_options *options,
                            lk_method *method) {
    const int64_t harmonic = lk_max(options->harmonic, 1);
    method->radians_per_second =
        options->frequency ? 2 * LK_PI * options->frequency * (double)harmonic : NAN;
    double constants[LK_MAPS] = {[LK_REFERENCE_MODULATION] = 1};
    LK_TRY(check_steps(context, options, method->steps));
    LK_TRY(list_outputs(context, options, method));
    LK_TRY(take_maps(context, options, method, constants));
    LK_TRY(check_reference(context, options, method));
    method->rules = (lk_pixel_rules){
        .share = 1 / (double)method->steps,
        .dark = (float)constants[LK_DARK],
        .has_saturation = options->saturation > 0,
        .saturation = (float)options->saturation,
        .min_amplitude = (float)options->min_amplitude,
        .metres_per_radian = (float)lk_metres_per_radian(method),
        .seconds_per_radian = (float)(1 / method->radians_per_second),
    };
    const lk_turn turn = turn_of(options, method, constants);
    return weigh_steps(context, options->steps, harmonic, &turn, method);
}
