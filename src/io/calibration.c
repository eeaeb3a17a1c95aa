#include "io/calibration.h"

#include <math.h>
#include <string.h>

#include "io/imagej.h"
#include "io/table/units.h"

enum { TIFF_NO_UNIT = 1, TIFF_INCH, TIFF_CENTIMETRE };

/* What programs write that know nothing of a specimen. */
#define SCREEN_PIXELS_AN_INCH 72

#define MICRO "\xc2\xb5"

typedef struct spelled_unit {
    lk_known_unit unit;
    const char *other_spellings; /* each between spaces */
} spelled_unit;

static const spelled_unit lengths[] = {
    {{"pm", "pm", 1e-12}, ""},
    {{"\xc3\x85", "\\u00C5", 1e-10}, " A angstrom \xc5 \xe2\x84\xab \\u212B &#197; &#xC5; "},
    {{"nm", "nm", 1e-9}, ""},
    {{MICRO "m", "\\u00B5m", 1e-6}, " um \\u00b5m \\u03BCm &#181;m &#xB5;m &#xb5;m "},
    {{"mm", "mm", 1e-3}, ""},
    {{"cm", "cm", 1e-2}, ""},
    {{"in", "inch", 0.0254}, " inches "},
    {{"m", "m", 1}, ""},
    {{0}, ""},
};

static const spelled_unit times[] = {
    {{"ns", "ns", 1e-9}, " nsec "},
    {{MICRO "s", "\\u00B5s", 1e-6}, " us usec &#181;s &#xB5;s &#xb5;s "},
    {{"ms", "ms", 1e-3}, " msec "},
    {{"s", "sec", 1}, " second seconds "},
    {{"min", "min", 60}, " minute minutes "},
    {{"h", "hour", 3600}, " hr hours "},
    {{"d", "day", 86400}, " days "},
    {{0}, ""},
};

static const lk_known_unit *find(const spelled_unit *units, const char *spelling) {
    char word[LK_UNIT_BYTES + 2];
    snprintf(word, sizeof word, " %.*s ", LK_UNIT_BYTES - 1, spelling);
    for (; units->unit.symbol; units++)
        if (!strcmp(spelling, units->unit.symbol) || !strcmp(spelling, units->unit.in_imagej) ||
            strstr(units->other_spellings, word))
            return &units->unit;
    return NULL;
}

const lk_known_unit *lk_length_unit(const char *spelling) {
    const lk_unit of_tables = lk_find_unit(lk_text_of(spelling));
    return find(lengths, of_tables ? lk_unit_name(of_tables) : spelling);
}

const lk_known_unit *lk_time_unit(const char *spelling) {
    return find(times, spelling);
}

static double positive(double number) {
    return number > 0 && isfinite(number) ? number : 0;
}

static void use_symbol(char unit[LK_UNIT_BYTES], const lk_known_unit *known) {
    if (known)
        snprintf(unit, LK_UNIT_BYTES, "%s", known->symbol);
}

/* ImageJ lets y and z have units of their own. */
static double in_unit_of_x(double size, const char *lines, const char *key, const char *of_x) {
    char own[LK_UNIT_BYTES];
    if (!lk_imagej_text(lines, key, own, sizeof own) || !strcmp(own, of_x))
        return size;
    const lk_known_unit *from = lk_length_unit(own), *to = lk_length_unit(of_x);
    return from && to ? size * (from->size / to->size) : 0;
}

static void read_lengths(const lk_metadata *metadata, lk_calibration *found) {
    const char *lines = metadata->imagej_lines;
    if (!lk_imagej_text(lines, "unit", found->unit, LK_UNIT_BYTES)) {
        const int unit = metadata->resolution_unit;
        const double resolution = metadata->x_resolution;
        if ((unit != TIFF_CENTIMETRE && unit != TIFF_INCH) || !(resolution > 1) ||
            (unit == TIFF_INCH && resolution == SCREEN_PIXELS_AN_INCH))
            return;
        snprintf(found->unit, LK_UNIT_BYTES, unit == TIFF_INCH ? "in" : "cm");
    }
    if (lk_find_unit(lk_text_of(found->unit)) == LK_PX) {
        found->unit[0] = '\0';
        return;
    }
    /* ImageJ leaves out a spacing of 1. */
    const double spacing = lk_imagej_number(lines, "spacing");
    const bool is_implied =
        isnan(spacing) && metadata->slices > 1 && !metadata->is_ome && strstr(lines, "unit=");
    found->size[LK_X] = positive(1 / metadata->x_resolution);
    found->size[LK_Y] =
        in_unit_of_x(positive(1 / metadata->y_resolution), lines, "yunit", found->unit);
    found->size[LK_Z] =
        in_unit_of_x(is_implied ? 1 : positive(fabs(spacing)), lines, "zunit", found->unit);
    use_symbol(found->unit, lk_length_unit(found->unit));
}

lk_calibration lk_calibration_of(const lk_metadata *metadata) {
    lk_calibration found = {0};
    read_lengths(metadata, &found);
    found.interval = positive(lk_imagej_number(metadata->imagej_lines, "finterval"));
    if (!found.interval)
        return found;
    if (!lk_imagej_text(metadata->imagej_lines, "tunit", found.time_unit, LK_UNIT_BYTES))
        found.time_unit[0] = 's';
    use_symbol(found.time_unit, lk_time_unit(found.time_unit));
    return found;
}

void lk_set_calibration(lk_metadata *metadata, const lk_calibration *calibration) {
    const lk_known_unit *unit = lk_length_unit(calibration->unit),
                        *time_unit = lk_time_unit(calibration->time_unit);
    const double x = positive(calibration->size[LK_X]), y = positive(calibration->size[LK_Y]),
                 z = positive(calibration->size[LK_Z]);
    if (unit && (x || z)) {
        metadata->x_resolution = x ? 1 / x : 0;
        metadata->y_resolution = y ? 1 / y : metadata->x_resolution;
        metadata->resolution_unit = TIFF_NO_UNIT;
        lk_imagej_add_line(metadata, "unit=%s", unit->in_imagej);
    }
    if (unit && z)
        lk_imagej_add_line(metadata, "spacing=%.15g", z);
    if (time_unit && positive(calibration->interval)) {
        lk_imagej_add_line(metadata, "finterval=%.15g", calibration->interval);
        lk_imagej_add_line(metadata, "tunit=%s", time_unit->in_imagej);
    }
}
