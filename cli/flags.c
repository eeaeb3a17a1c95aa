#include "flags.h"

#include <stdio.h>

#include "files/request.h"

static lk_flag *add(lk_flags *flags, const lk_parameter *parameter, const char *name, lk_form form,
                    const char *placeholder, const char *help) {
    lk_flag *flag = &flags->list[flags->count++];
    *flag = (lk_flag){lk_dashed(name), form, placeholder, help, .parameter = parameter};
    return flag;
}

static void add_parameter(lk_flags *flags, const lk_parameter *parameter) {
    const char *name = parameter->name, *help = parameter->help;
    switch (parameter->kind) {
    case LK_IMAGE:
        break;
    case LK_OUTPUT:
        add(flags, parameter, "output", LK_FORM_OUTPUT, "FILE", LK_OUTPUT_HELP);
        add(flags, NULL, "type", LK_FORM_TYPE, "TYPE",
            "the output's pixel type (default the input's); integers are rounded and clipped, "
            "never rescaled")
            ->choices = lk_type_names;
        break;
    case LK_FOOTPRINT:
        add(flags, parameter, "disk", LK_FORM_DISK, "R",
            "a disk of radius R, such as 7, 1.5 or 0.8um; or an ellipse with the radii X,Y");
        add(flags, parameter, "ball", LK_FORM_BALL, "R",
            "a ball of radius R; or an ellipsoid with the radii X,Y,Z");
        add(flags, parameter, "box", LK_FORM_BOX, "W[xH[xD]]",
            "a square, or a box W wide, H high and D deep");
        add(flags, parameter, name, LK_FORM_ARRAY, "MATRIX", help);
        break;
    case LK_WEIGHTS:
        add(flags, parameter, name, LK_FORM_ARRAY, "MATRIX", help);
        break;
    case LK_PER_AXIS:
        add(flags, parameter, name, LK_FORM_PER_AXIS, "X[,Y[,Z]]", help);
        break;
    case LK_REAL:
        add(flags, parameter, name, LK_FORM_REAL, "NUMBER", help);
        break;
    case LK_CHOICE:
        add(flags, parameter, name, LK_FORM_CHOICE, "NAME", help)->choices = parameter->choices;
        break;
    default: /* operations with other kinds have flags of their own */
        break;
    }
}

void lk_add_common_flags(lk_flags *flags, bool with_device) {
    if (with_device)
        add(flags, NULL, "device", LK_FORM_DEVICE, "NAME", "where to work (default cpu)")->choices =
            lk_device_names;
    add(flags, NULL, "threads", LK_FORM_THREADS, "N", "at most N threads (default one a core)");
    add(flags, NULL, "help", LK_FORM_HELP, NULL, "show this help");
}

void lk_list_flags(const lk_operation *operation, lk_flags *flags) {
    flags->count = 0;
    if (operation == &lk_look_at)
        add(flags, &operation->parameters[1], "output", LK_FORM_OUTPUT, "FILE",
            "the .png to write, or FOLDER/ for one from each input");
    for (int i = 0; operation != &lk_look_at && i < operation->parameter_count; i++)
        add_parameter(flags, &operation->parameters[i]);
    if (operation->plan) {
        add(flags, NULL, "then", LK_FORM_THEN, "FILTER",
            "goes on with another filter, whose flags follow");
        add(flags, NULL, "gpu-memory", LK_FORM_GPU_MEMORY, "MIB",
            "works in tiles that fit in so many MiB of the GPU (default all that is free)");
        add(flags, NULL, "explain", LK_FORM_EXPLAIN, NULL, "says which device works, and why");
    }
    lk_add_common_flags(flags, operation->plan);
    lk_add_file_flags(flags, operation == &lk_look_at ? LK_INPUT_FLAGS | LK_LOOK_FLAGS
                                                      : LK_ALL_FILE_FLAGS);
}

const lk_flag *lk_given_flag(const lk_flags *flags, const lk_parameter *parameter) {
    for (const lk_flag *flag = flags->list; flag < flags->list + flags->count; flag++)
        if (flag->parameter == parameter && flag->given)
            return flag;
    return NULL;
}

int lk_format_flags(const lk_flags *flags, const lk_parameter *parameter, char *text, int size) {
    int count = 0, length = 0;
    for (const lk_flag *flag = flags->list; flag < flags->list + flags->count; flag++) {
        if (flag->parameter != parameter || length >= size)
            continue;
        const bool is_output = flag->form == LK_FORM_OUTPUT;
        length +=
            snprintf(text + length, size - length, "%s%s%s %s", count++ ? " | " : "",
                     is_output ? "-o" : "--", is_output ? "" : flag->name.text, flag->placeholder);
    }
    return count;
}
