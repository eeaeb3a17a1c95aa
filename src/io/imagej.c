#include "io/imagej.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Geometry and time. The display range and the calibration of values are not here, as a filter
 * changes what they describe. */
static const char *const lasting_keys[] = {
    "hyperstack", "mode", "unit", "yunit",   "zunit",   "tunit",   "spacing",
    "finterval",  "fps",  "loop", "xorigin", "yorigin", "zorigin", NULL,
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

void lk_imagej_keep_lines(const char *description, const char *const *keys, lk_metadata *metadata) {
    size_t used = strlen(metadata->imagej_lines);
    for (const char *const *key = keys; *key; key++) {
        const char *line = find_line(description, *key);
        const size_t length = line ? strcspn(line, "\r\n") : 0;
        const size_t room = sizeof metadata->imagej_lines - used;
        if (line && length + 1 < room)
            used += snprintf(metadata->imagej_lines + used, room, "%.*s\n", (int)length, line);
    }
}

lk_imagej lk_imagej_parse(const char *description, lk_metadata *metadata) {
    if (strncmp(description, "ImageJ=", 7) != 0)
        return (lk_imagej){0};
    metadata->channels = find_count(description, "channels");
    metadata->slices = find_count(description, "slices");
    metadata->frames = find_count(description, "frames");

    lk_imagej_keep_lines(description, lasting_keys, metadata);
    return (lk_imagej){
        .images = find_count(description, "images"),
        .biased_signed = lk_imagej_number(description, "cf") == 0 &&
                         lk_imagej_number(description, "c0") == -32768 &&
                         lk_imagej_number(description, "c1") == 1,
    };
}

bool lk_imagej_describe(const lk_layout *layout, char *description, size_t size) {
    const lk_metadata *metadata = &layout->metadata;
    if (!metadata->slices)
        return false;
    long long channels = metadata->channels, slices = metadata->slices, frames = metadata->frames;
    /* As in ImageJ, axes that do not account for the planes give way to a plain stack. */
    if ((double)channels * (double)slices * (double)frames != (double)layout->planes) {
        channels = frames = 1;
        slices = layout->planes;
    }
    snprintf(description, size,
             "ImageJ=1.11a\nimages=%lld\nchannels=%lld\nslices=%lld\nframes=%lld\n%s",
             (long long)layout->planes, channels, slices, frames, metadata->imagej_lines);
    return true;
}
