/* Only the attributes of a few elements matter, so the XML is scanned rather than parsed. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/calibration.h"
#include "io/ome.h"

#define SPACE " \t\r\n"

typedef struct value {
    const char *start; /* NULL where the attribute is absent */
    int length;
} value;

/* What follows the name in the next tag that has it, with any prefix; or NULL. */
static const char *find_element(const char *text, const char *end, const char *name) {
    const size_t length = strlen(name);
    while ((text = memchr(text, '<', (size_t)(end - text)))) {
        const char *start = ++text;
        text += strcspn(text, SPACE "/><");
        if (text > end)
            return NULL;
        const char *local = (size_t)(text - start) < length ? NULL : text - length;
        if (local && !memcmp(local, name, length) && (local == start || local[-1] == ':'))
            return text;
    }
    return NULL;
}

static value attribute(const char *element, const char *name) {
    for (;;) {
        const char *key = element + strspn(element, SPACE);
        const size_t length = strcspn(key, SPACE "=<>");
        const char *quote = key + length + strspn(key + length, SPACE "=");
        if (!length || (*quote != '"' && *quote != '\''))
            return (value){0};
        const char *last = quote + 1 + strcspn(quote + 1, *quote == '"' ? "\"<" : "'<");
        if (*last != *quote)
            return (value){0};
        if (length == strlen(name) && !memcmp(key, name, length))
            return (value){quote + 1, (int)lk_min(last - quote - 1, INT32_MAX)};
        element = last + 1;
    }
}

static double number(const char *element, const char *name, double if_absent) {
    const value found = attribute(element, name);
    return found.start ? strtod(found.start, NULL) : if_absent;
}

static int64_t count(const char *element, const char *name) {
    const double found = number(element, name, 1);
    return found >= 1 ? (int64_t)fmin(found, INT32_MAX) : 1;
}

static void read_unit(const char *pixels, const char *name, const char *usual, char *unit) {
    const value found = attribute(pixels, name);
    snprintf(unit, LK_UNIT_BYTES, "%.*s", found.start ? found.length : LK_UNIT_BYTES,
             found.start ? found.start : usual);
}

static void read_calibration(const char *pixels, lk_metadata *metadata) {
    static const char *const names[][2] = {{"PhysicalSizeZ", "PhysicalSizeZUnit"},
                                           {"PhysicalSizeY", "PhysicalSizeYUnit"},
                                           {"PhysicalSizeX", "PhysicalSizeXUnit"}};
    lk_calibration found = {.interval = number(pixels, "TimeIncrement", 0)};
    read_unit(pixels, "TimeIncrementUnit", "s", found.time_unit);
    read_unit(pixels, names[LK_X][1], "um", found.unit);
    const lk_known_unit *of_x = lk_length_unit(found.unit);
    for (int axis = 0; of_x && axis < LK_AXES; axis++) {
        char unit[LK_UNIT_BYTES];
        read_unit(pixels, names[axis][1], "um", unit);
        const lk_known_unit *own = lk_length_unit(unit);
        found.size[axis] = own ? number(pixels, names[axis][0], 0) * (own->size / of_x->size) : 0;
    }
    lk_set_calibration(metadata, &found);
}

/* Whether the pages that TiffData elements place lie where the order has them. */
static bool pages_follow(const lk_metadata *axes, const char *pixels, const char *end) {
    for (const char *data = pixels; (data = find_element(data, end, "TiffData"));) {
        const double page = number(data, "FirstC", 0) * (double)lk_axis_pitch(axes, 'C') +
                            number(data, "FirstZ", 0) * (double)lk_axis_pitch(axes, 'Z') +
                            number(data, "FirstT", 0) * (double)lk_axis_pitch(axes, 'T');
        if (page != number(data, "IFD", 0))
            return false;
    }
    return true;
}

/* Acquisition programs store pages as they come, whatever DimensionOrder says. */
static bool find_order(lk_metadata *axes, const char *pixels, const char *end) {
    static const char orders[][4] = {"CZT", "CTZ", "ZCT", "ZTC", "TCZ", "TZC"};
    const value stated = attribute(pixels, "DimensionOrder");
    for (int i = 0; stated.length == 5 && i < LK_COUNT(orders); i++)
        if (!memcmp(stated.start + 2, orders[i], 3))
            memcpy(axes->order, orders[i], sizeof axes->order);
    for (int i = 0; !pages_follow(axes, pixels, end); i++) {
        if (i == LK_COUNT(orders))
            return false;
        memcpy(axes->order, orders[i], sizeof axes->order);
    }
    return true;
}

/* They stay escaped, as they go back into XML. */
static bool keep_channels(const char *pixels, const char *end, lk_extras *extras, lk_file *file) {
    static const char *const kept[] = {"Name",
                                       "Color",
                                       "Fluor",
                                       "ExcitationWavelength",
                                       "ExcitationWavelengthUnit",
                                       "EmissionWavelength",
                                       "EmissionWavelengthUnit"};
    char *to = extras->ome_channels = lk_file_allocate(file, end - pixels + 1);
    for (const char *channel = pixels; to && (channel = find_element(channel, end, "Channel"));) {
        for (int i = 0; i < LK_COUNT(kept); i++) {
            const value found = attribute(channel, kept[i]);
            if (found.start && found.start < end &&
                !memchr(found.start, '\n', (size_t)found.length))
                to += sprintf(to, " %s=%.*s", kept[i], found.length + 2, found.start - 1);
        }
        *to++ = '\n';
    }
    return to;
}

bool lk_ome_parse(const char *description, lk_layout *layout, lk_extras *extras, lk_file *file) {
    const char *end = description + strlen(description);
    const char *root = find_element(description, end, "OME");
    const char *pixels = root ? find_element(root, end, "Pixels") : NULL;
    if (!pixels)
        return true;
    const char *second = find_element(pixels, end, "Pixels");
    int64_t images = 0;
    for (const char *next = pixels; next; next = find_element(next, end, "Pixels"))
        images++;
    end = second ? second : end;

    lk_metadata *axes = &layout->metadata;
    axes->is_ome = true;
    axes->channels = lk_max(count(pixels, "SizeC") / layout->channels, 1);
    axes->slices = count(pixels, "SizeZ");
    axes->frames = count(pixels, "SizeT");
    read_calibration(pixels, axes);

    const double each = (double)axes->channels * (double)axes->slices * (double)axes->frames;
    const bool is_whole = lk_has_axes(layout) || each * (double)images == (double)layout->planes;
    const bool is_ordered = find_order(axes, pixels, is_whole ? end : pixels);
    axes->depth =
        is_ordered ? (lk_depth){axes->slices, lk_axis_pitch(axes, 'Z')} : (lk_depth){1, 1};
    if (is_whole && is_ordered) {
        extras->ome_images = layout->planes / (int64_t)each;
        return keep_channels(pixels, end, extras, file);
    }
    if (layout->planes > 1 && !is_whole)
        lk_file_set_notice(file, "read as a plain stack of %lld planes, as its OME-XML has %.15g",
                           (long long)layout->planes, each);
    else if (layout->planes > 1)
        lk_file_set_notice(file, "read as a plain stack, as its pages are in no regular order");
    axes->channels = axes->slices = axes->frames = 0;
    return true;
}
