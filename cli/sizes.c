#include "sizes.h"

#include <math.h>
#include <string.h>

#include "values.h"

/* A file's resolution has seven digits, and a radius of just so many pixels must not fall short. */
#define ROUNDING 1e-6

static const char *unit_in(const char *text) {
    const char *unit = text + strlen(text);
    while (unit > text && !strchr("0123456789. ", unit[-1]))
        unit--;
    return unit;
}

bool lk_has_unit(const lk_flag *flag) {
    return flag->form != LK_FORM_ARRAY && lk_length_unit(unit_in(flag->given));
}

static lk_exit convert(const lk_flag *flag, const lk_calibration *calibration, lk_sizes *sizes) {
    const lk_known_unit *from = lk_length_unit(unit_in(flag->given)),
                        *to = lk_length_unit(calibration->unit);
    if (!to && calibration->unit[0])
        return LK_FAILURE("--%s is %s, but the file's unit '%s' is no length that lumik knows",
                          flag->name.text, flag->given, calibration->unit);
    for (int axis = LK_X; axis >= LK_AXES - sizes->rank; axis--) {
        if (!to || !calibration->size[axis])
            return LK_FAILURE("--%s is %s, but the file has no %s; give it in pixels",
                              flag->name.text, flag->given,
                              axis == LK_Z ? "z spacing" : "pixel size");
        const double pixels =
            sizes->pixels[axis] * (from->size / to->size) / calibration->size[axis];
        const double half = round(2 * pixels) / 2;
        sizes->pixels[axis] = fabs(pixels - half) <= ROUNDING * half ? half : pixels;
    }
    return LK_EXIT_OK;
}

lk_exit lk_parse_sizes(const lk_flag *flag, const char *separators, int lone_rank,
                       const lk_calibration *calibration, lk_sizes *sizes) {
    *sizes = (lk_sizes){.is_converted = lk_has_unit(flag)};
    const char *unit = unit_in(flag->given);
    const size_t length = sizes->is_converted || !strcmp(unit, "px") ? strlen(unit) : 0;
    /* The unit may follow each number. */
    lk_message numbers = {""};
    for (const char *text = flag->given; *text;) {
        if (length && !strncmp(text, unit, length))
            text += length;
        else if (length && *text == ' ')
            text++;
        else
            lk_append(&numbers, "%c", *text++);
    }
    double *pixels = sizes->pixels;
    sizes->rank = lk_parse_list(numbers.text, separators, LK_AXES, pixels);
    if (sizes->rank == 1) {
        pixels[LK_Z] = pixels[LK_Y] = pixels[LK_X];
        sizes->rank = lone_rank;
    }
    if (sizes->is_converted && calibration)
        return convert(flag, calibration, sizes);
    for (int axis = 0; sizes->is_converted && axis < LK_AXES; axis++)
        pixels[axis] = pixels[axis] > 0 ? 1 : pixels[axis];
    return LK_EXIT_OK;
}
