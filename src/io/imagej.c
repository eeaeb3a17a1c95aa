#include "io/imagej.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char *const geometry_keys[] = {
    "hyperstack", "mode", "unit", "yunit",   "zunit",   "tunit",   "spacing",
    "finterval",  "fps",  "loop", "xorigin", "yorigin", "zorigin", NULL,
};

static const char *const value_keys[] = {
    "min", "max", "cf", "c0", "c1", "c2", "c3", "c4", "vunit", "zeroclip", NULL,
};

/* The start of the line that sets `key`, or NULL. */
static const char *find_line(const char *description, const char *key) {
    const size_t length = strlen(key);
    for (const char *line = description; *line; line += strcspn(line, "\n"), line += *line != 0)
        if (strncmp(line, key, length) == 0 && line[length] == '=')
            return line;
    return NULL;
}

double lk_imagej_number(const char *description, const char *key) {
    const char *line = find_line(description, key);
    return line ? strtod(line + strlen(key) + 1, NULL) : NAN;
}

static int64_t find_count(const char *description, const char *key) {
    const double count = lk_imagej_number(description, key);
    return count >= 1 ? (int64_t)fmin(count, 1e18) : 1;
}

bool lk_imagej_text(const char *description, const char *key, char *text, size_t size) {
    const char *line = find_line(description, key), *value = line ? line + strlen(key) + 1 : "";
    return snprintf(text, size, "%.*s", (int)strcspn(value, "\r\n"), value) > 0;
}

void lk_imagej_add_line(lk_metadata *metadata, const char *format, ...) {
    char line[sizeof metadata->imagej_lines];
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const size_t used = strlen(metadata->imagej_lines);
    if (used + length + 1 < sizeof line)
        snprintf(metadata->imagej_lines + used, sizeof line - used, "%.*s\n", (int)length, line);
}

void lk_imagej_keep_lines(const char *description, const char *const *keys, lk_metadata *metadata) {
    for (const char *const *key = keys; *key; key++) {
        const char *line = find_line(description, *key);
        if (line)
            lk_imagej_add_line(metadata, "%.*s", (int)strcspn(line, "\r\n"), line);
    }
}

lk_imagej lk_imagej_parse(const char *description, lk_metadata *metadata, lk_extras *extras) {
    if (strncmp(description, "ImageJ=", 7) != 0)
        return (lk_imagej){0};
    const lk_imagej found = {
        .images = find_count(description, "images"),
        .biased_signed = lk_imagej_number(description, "cf") == 0 &&
                         lk_imagej_number(description, "c0") == -32768 &&
                         lk_imagej_number(description, "c1") == 1,
    };
    metadata->channels = find_count(description, "channels");
    metadata->slices = find_count(description, "slices");
    metadata->frames = find_count(description, "frames");
    lk_imagej_keep_lines(description, geometry_keys, metadata);

    lk_metadata values = {0};
    if (!found.biased_signed)
        lk_imagej_keep_lines(description, value_keys, &values);
    memcpy(extras->imagej_value_lines, values.imagej_lines, sizeof extras->imagej_value_lines);
    return found;
}

void lk_imagej_describe(const lk_layout *layout, FILE *description) {
    const lk_metadata *axes = &layout->metadata;
    const lk_extras *extras = axes->extras;
    /* As in ImageJ, axes that do not account for the planes give way to a plain stack. */
    const bool fit = lk_has_axes(layout);
    fprintf(description, "ImageJ=1.11a\nimages=%lld\nchannels=%lld\nslices=%lld\nframes=%lld\n%s%s",
            (long long)layout->planes, (long long)(fit ? axes->channels : 1),
            (long long)(fit ? axes->slices : layout->planes), (long long)(fit ? axes->frames : 1),
            axes->imagej_lines,
            extras && extras->type == layout->type ? extras->imagej_value_lines : "");
}
