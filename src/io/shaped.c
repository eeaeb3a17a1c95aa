#include "io/shaped.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : "";
}

static int64_t as_count(double number) {
    return number >= 1 ? (int64_t)fmin(number, 1e18) : 1;
}

/* Unnamed axes are taken as those of an array. */
static lk_depth find_depth(const double *lengths, const char *letters, int count) {
    if (!letters || (!memchr(letters, 'Z', (size_t)count) && !strchr("CT", letters[count - 1])))
        return (lk_depth){as_count(lengths[count - 1]), 1};
    double between = 1;
    for (int axis = count - 1; axis >= 0; between *= lengths[axis--])
        if (letters[axis] == 'Z')
            return (lk_depth){as_count(lengths[axis]), as_count(between)};
    return (lk_depth){1, 1};
}

static void name_axes(const double *lengths, const char *letters, int count, lk_metadata *axes) {
    char order[sizeof axes->order] = "";
    int64_t sizes[] = {1, 1, 1};
    int used = 0;
    for (int axis = count - 1; axis >= 0; axis--) {
        if (!strchr("CZT", letters[axis]) || strchr(order, letters[axis]))
            return;
        order[used++] = letters[axis];
        sizes[(letters[axis] != 'C') + (letters[axis] == 'T')] = as_count(lengths[axis]);
    }
    for (const char *letter = "CZT"; *letter; letter++)
        if (!strchr(order, *letter))
            order[used++] = *letter;
    memcpy(axes->order, order, sizeof order);
    axes->channels = sizes[0], axes->slices = sizes[1], axes->frames = sizes[2];
}

int64_t lk_shaped_parse(const char *description, lk_layout *layout) {
    const char *shape = *description == '{' ? after(description, "\"shape\": ") : "";
    double lengths[LK_MAX_FILE_RANK], planes = 1;
    int rank = 0;
    for (char *end; rank < LK_MAX_FILE_RANK && (*shape == '[' || *shape == ','); shape = end)
        lengths[rank++] = strtod(shape + 1, &end);
    const int leading = rank - 2 - (layout->channels > 1);
    if (leading < 1)
        return leading == 0;
    const char *letters = after(description, "\"axes\": \"");
    letters = (int)strcspn(letters, "\"") == rank ? letters : NULL;
    layout->metadata.depth = find_depth(lengths, letters, leading);
    if (letters)
        name_axes(lengths, letters, leading, &layout->metadata);
    for (int axis = 0; axis < leading; axis++)
        planes *= lengths[axis];
    return as_count(planes);
}
