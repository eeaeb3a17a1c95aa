#include "info.h"

#include <string.h>

#include "input.h"
#include "io/calibration.h"
#include "lines.h"

static void list_flags(lk_flags *flags) {
    flags->list[0] = (lk_flag){lk_dashed("json"), LK_FORM_OWN, .help = "a line of JSON for each"};
    flags->list[1] = (lk_flag){lk_dashed("help"), LK_FORM_HELP, .help = "show this help"};
    flags->count = 2;
}

/* As tifffile names them: the slowest first, and only those longer than 1. I is a plain stack, and
 * Q an axis of an array. */
typedef struct axes {
    char letters[LK_MAX_FILE_RANK + 2];
    int64_t lengths[LK_MAX_FILE_RANK + 1];
    int count;
} axes;

static void add_axis(axes *list, char letter, int64_t length) {
    if (length == 1 && letter != 'X' && letter != 'Y')
        return;
    list->letters[list->count] = letter;
    list->lengths[list->count++] = length;
}

static axes axes_of(const lk_layout *layout) {
    const lk_metadata *metadata = &layout->metadata;
    axes list = {0};
    for (int i = 2; lk_has_axes(layout) && i >= 0; i--)
        add_axis(&list, lk_axis_letters(metadata)[i],
                 lk_axis_length(metadata, lk_axis_letters(metadata)[i]));
    for (int axis = 0; axis < metadata->rank - 2; axis++)
        add_axis(&list, 'Q', metadata->shape[axis]);
    if (!list.count)
        add_axis(&list, 'I', layout->planes);
    add_axis(&list, 'Y', layout->height);
    add_axis(&list, 'X', layout->width);
    add_axis(&list, 'S', layout->channels);
    return list;
}

typedef struct sheet {
    bool as_json;
    int count;
} sheet;

static void put_key(sheet *to, const char *key) {
    if (to->as_json)
        printf("%s\"%s\": ", to->count++ ? ", " : "{", key);
    else
        printf("%s%-16s", to->count++ ? "\n" : "", key);
}

/* JSON has null for what is not known, and text leaves it out. */
static bool start_value(sheet *to, const char *key, bool is_known) {
    if (is_known || to->as_json)
        put_key(to, key);
    if (!is_known && to->as_json)
        fputs("null", stdout);
    return is_known;
}

static void put_text(sheet *to, const char *key, const char *text) {
    if (!start_value(to, key, *text))
        return;
    if (to->as_json)
        lk_print_json_text(stdout, text);
    for (; !to->as_json && *text; text++)
        putchar((unsigned char)*text < ' ' ? '?' : *text);
}

static void put_count(sheet *to, const char *key, int64_t count) {
    if (start_value(to, key, count))
        printf("%lld", (long long)count);
}

/* libtiff reads a resolution as a float. */
static void put_size(sheet *to, const char *key, double size) {
    if (start_value(to, key, size))
        printf("%.7g", size);
}

static void describe(const char *path, const lk_input *input, bool as_json) {
    const lk_layout *layout = &input->layout;
    const lk_metadata *metadata = &layout->metadata;
    const lk_calibration calibration = lk_calibration_of(metadata);
    const axes list = axes_of(layout);
    const bool is_named = lk_has_axes(layout);
    sheet to = {.as_json = as_json};
    put_text(&to, "path", path);
    put_text(&to, "format", input->first.format);
    put_count(&to, "files", as_json || input->count > 1 ? input->count : 0);
    put_text(&to, "type", lumik_type_name(layout->type));
    put_text(&to, "axes", list.letters);
    put_key(&to, "shape");
    for (int i = 0; i < list.count; i++)
        printf("%s%lld", i ? ", " : as_json ? "[" : "", (long long)list.lengths[i]);
    fputs(as_json ? "]" : "", stdout);
    put_count(&to, "width", layout->width);
    put_count(&to, "height", layout->height);
    put_count(&to, "samples", layout->channels);
    put_count(&to, "planes", layout->planes);
    put_count(&to, "channels", is_named ? metadata->channels : 0);
    put_count(&to, "slices", is_named ? metadata->slices : 0);
    put_count(&to, "frames", is_named ? metadata->frames : 0);
    put_size(&to, "pixel_width", calibration.size[LK_X]);
    put_size(&to, "pixel_height", calibration.size[LK_Y]);
    put_size(&to, "z_spacing", calibration.size[LK_Z]);
    put_text(&to, "unit", calibration.unit);
    put_size(&to, "frame_interval", calibration.interval);
    put_text(&to, "time_unit", calibration.time_unit);
    puts(as_json ? "}" : "");
}

static lk_exit run(lumik_context *context, const lk_arguments *arguments) {
    if (!arguments->input_count)
        return LK_WRONG_CALL("info needs an input file, as in: lumik info cells.tif");
    const bool as_json = arguments->flags.list[0].given;
    lk_exit worst = LK_EXIT_OK;
    for (int i = 0, shown = 0; i < arguments->input_count && worst != LK_EXIT_WRONG_CALL; i++) {
        lk_files files = {0};
        lk_input input = {0};
        lk_exit result = lk_take_file_flags(&files, context, &arguments->flags);
        result = result ? result : lk_take_inputs(&files, arguments->inputs + i, 1);
        result = result ? result : lk_input_open_stack(&input, &files, true);
        if (!result) {
            lk_input_report_notice(&input);
            fputs(shown++ && !as_json ? "\n" : "", stdout);
            describe(arguments->inputs[i], &input, as_json);
        }
        lk_input_close(&input);
        lk_files_free(&files);
        worst = result ? result : worst;
    }
    return worst;
}

const lk_own_command lk_info_command = {
    .operation = &lk_info,
    .usage = "INPUT...",
    .input = "INPUT...",
    .input_help = "files, or folders that each hold a stack; - for standard input",
    .notes = "Axes are listed slowest first: T is time, Z depth, C a channel and S a sample of a\n"
             "pixel, such as red. I is a plain stack, and Q an axis of an array.",
    .example = "lumik info cells.tif --json",
    .file_flags = LK_INPUT_FLAGS,
    .takes_inputs_apart = true,
    .list_flags = list_flags,
    .run = run,
};
