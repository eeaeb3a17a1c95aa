#include "commands.h"

#include <stdio.h>
#include <string.h>

#include "core/util.h"

static lumik_status run_convert(lumik_context *context, const lk_operation *operation,
                                const lk_value *values) {
    (void)operation;
    return lumik_copy(context, values[0].view, values[1].view);
}

static const lk_parameter convert_parameters[] = {
    {.name = "image", .kind = LK_IMAGE, .required = true},
    {.name = "out", .kind = LK_OUTPUT, .required = true},
};

const lk_operation lk_convert = {
    .name = "convert",
    .summary = "Save an image in another file format or pixel type",
    .example = "cells.tif -o cells.npy",
    .parameters = convert_parameters,
    .parameter_count = LK_COUNT(convert_parameters),
    .run = run_convert,
};

const lk_operation lk_look_at = {
    .name = "preview",
    .summary = "Save a picture of an image or a stack, with automatic contrast",
    .example = "cells.tif -o cells.png --projection max",
    .parameters = convert_parameters,
    .parameter_count = LK_COUNT(convert_parameters),
    .run = run_convert,
};

const lk_operation lk_info = {
    .name = "info",
    .summary = "Show a file's size, type, axes and calibration",
};

const lk_operation *const lk_file_commands[] = {&lk_convert, &lk_look_at, &lk_info, NULL};

const lk_operation *lk_nth_command(int index) {
    int count = 0;
    while (lk_operations[count])
        count++;
    return index < count ? lk_operations[index] : lk_file_commands[index - count];
}

const lk_operation *lk_find_command(const char *name) {
    for (int i = 0; lk_nth_command(i); i++)
        if (strcmp(lk_dashed(name).text, lk_dashed(lk_nth_command(i)->name).text) == 0)
            return lk_nth_command(i);
    return NULL;
}

lk_name lk_dashed(const char *name) {
    lk_name dashed;
    snprintf(dashed.text, sizeof dashed.text, "%s", name);
    for (char *letter = dashed.text; (letter = strchr(letter, '_'));)
        *letter = '-';
    return dashed;
}
