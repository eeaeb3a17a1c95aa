#include "values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/formats.h"
#include "io/system.h"

#define SPATIAL_AXES 2

lk_exit lk_refuse_flag(const lk_flag *flag, const char *allowed) {
    return LK_WRONG_CALL("--%s is '%s', but must be %s", flag->name.text, flag->given, allowed);
}

bool lk_parse_real(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end;
}

int lk_parse_list(const char *text, const char *separators, int most, double *values) {
    for (int count = 1; count <= most; count++) {
        /* strtod would read the size 0x10 as hexadecimal. */
        char number[64];
        const size_t length = strcspn(text, separators);
        snprintf(number, sizeof number, "%.*s", (int)length, text);
        if (length >= sizeof number || !lk_parse_real(number, &values[most - count]))
            return 0;
        if (!text[length])
            return count;
        text += length + 1;
    }
    return 0;
}

/* One number for both axes, or one for each. */
static bool parse_per_axis(const char *text, const char *separators, double *values) {
    const int count = lk_parse_list(text, separators, SPATIAL_AXES, values);
    if (count == 1)
        values[0] = values[1];
    return count > 0;
}

bool lk_is_whole(double value, double lowest, double highest) {
    return value >= lowest && value <= highest && value == floor(value);
}

bool lk_parse_pair(const char *text, const char *separators, int64_t least, int64_t most,
                   int64_t size[SPATIAL_AXES]) {
    double sides[SPATIAL_AXES];
    if (!parse_per_axis(text, separators, sides))
        return false;
    for (int axis = 0; axis < SPATIAL_AXES; axis++) {
        if (!lk_is_whole(sides[axis], (double)least, (double)most))
            return false;
        size[axis] = (int64_t)sides[axis];
    }
    return true;
}

bool lk_parse_size(const char *text, int64_t most, int64_t size[SPATIAL_AXES]) {
    return lk_parse_pair(text, "xX", 1, most, size);
}

lk_exit lk_parse_choice(lumik_context *context, const lk_flag *flag, int64_t *choice) {
    if (lk_choose(context, flag->name.text, flag->choices, flag->given, choice))
        return LK_WRONG_CALL("--%s", lumik_context_error(context));
    return LK_EXIT_OK;
}

lk_exit lk_parse_output(const lk_flag *flag, const char **output) {
    *output = flag->given;
    if (!lk_is_output_name(flag->given))
        return lk_refuse_flag(flag, "a name that ends in " LK_OUTPUT_EXTENSIONS);
    return LK_EXIT_OK;
}

lk_exit lk_protect_input(const char *input, const char *output) {
    if (lk_same_file(strcmp(input, "-") ? input : "/dev/stdin", output))
        return LK_FAILURE("%s: the output would replace the input; give it another name", output);
    return LK_EXIT_OK;
}

lk_exit lk_set_threads(lumik_context *context, const lk_flag *flag) {
    double threads;
    if (!lk_parse_real(flag->given, &threads) || !lk_is_whole(threads, 0, LUMIK_MAX_THREADS))
        return LK_WRONG_CALL("--%s is '%s', but must be a whole number from 1 to %d, or 0 for all",
                             flag->name.text, flag->given, LUMIK_MAX_THREADS);
    return lk_report_status(context, lumik_context_set_threads(context, (int64_t)threads));
}
