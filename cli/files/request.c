#include "request.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "colours.h"
#include "core/stack.h"
#include "io/system.h"
#include "order.h"
#include "own_flags.h"
#include "values.h"

#define LARGEST_OFFSET 1e15

const char *const lk_batch_formats[] = {"tif", "png", "npy", NULL};
static const char *const byte_orders[] = {"little", "big", NULL};
static const char *const projections[] = {"max", "min", "mean", NULL};

static lk_exit take_raw(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    lk_raw_format *raw = field;
    const char *colon = strchr(flag->given, ':');
    for (lumik_type type = LUMIK_U8; colon && type <= LUMIK_F64; type++)
        if (strcmp(colon + 1, lumik_type_name(type)) == 0)
            raw->type = type;
    lk_message size = {""};
    lk_append(&size, "%.*s", (int)strcspn(flag->given, ":"), flag->given);
    double sides[LK_AXES];
    const int count = lk_parse_list(size.text, "xX", LK_AXES, sides);
    if (count == 1)
        sides[LK_Y] = sides[LK_X];
    bool fits = raw->type && count;
    int64_t *sizes[] = {&raw->planes, &raw->height, &raw->width};
    for (int axis = count == LK_AXES ? LK_Z : LK_Y; fits && axis < LK_AXES; axis++)
        if ((fits = lk_is_whole(sides[axis], 1, INT32_MAX)))
            *sizes[axis] = (int64_t)sides[axis];
    return fits ? LK_EXIT_OK
                : lk_refuse_flag(flag, "such as 256x256:u16, with a type of u8, i8, u16, i16, u32, "
                                       "i32, f32 or f64");
}

static lk_exit take_offset(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    double bytes;
    if (!lk_parse_real(flag->given, &bytes) || !lk_is_whole(bytes, 0, LARGEST_OFFSET))
        return lk_refuse_flag(flag, "a number of bytes");
    *(int64_t *)field = (int64_t)bytes;
    return LK_EXIT_OK;
}

static lk_exit take_range(const lk_own_flag *own, const lk_flag *flag, void *field) {
    (void)own;
    double ends[2], *range = field;
    if (lk_parse_list(flag->given, ",", 2, ends) != 2 || !isfinite(ends[0] - ends[1]) ||
        ends[0] == ends[1])
        return lk_refuse_flag(flag, "two different numbers, such as 100,4000");
    range[0] = ends[1], range[1] = ends[0];
    return LK_EXIT_OK;
}

#define FIELD(name) .field = offsetof(lk_files, name)

static const struct {
    lk_file_flags group;
    lk_own_flag flag;
} table[] = {
    {LK_INPUT_FLAGS,
     {"raw", "WxH[xN]:TYPE", take_raw, FIELD(raw),
      "the input is bare pixels, such as 640x480:u8; N planes of them (default all)"}},
    {LK_INPUT_FLAGS,
     {"raw-offset", "BYTES", take_offset, FIELD(raw.offset), "where they start in each file"}},
    {LK_INPUT_FLAGS,
     {"byte-order", "NAME", NULL, FIELD(byte_order), "of those pixels (default little)",
      byte_orders}},
    {LK_INPUT_FLAGS,
     {"keep-order", NULL, lk_take_switch, FIELD(keeps_order),
      "takes numbered files as listed (default in number order)"}},
    {LK_OUTPUT_FLAGS,
     {"format", "NAME", NULL, FIELD(format),
      "of the files in an output folder (default each input's, or else tif)", lk_batch_formats}},
    {LK_OUTPUT_FLAGS,
     {"preview", "FILE", lk_take_text, FIELD(look.path),
      "a .png of the result, with automatic contrast; -o may then be left out"}},
    {LK_LOOK_FLAGS,
     {"projection", "NAME", NULL, FIELD(look.projection),
      "how the preview shows a stack (default max)", projections}},
    {LK_LOOK_FLAGS,
     {"colour-map", "NAME", NULL, FIELD(look.colour_map),
      "of the preview, with channels side by side (default grey, with channels in colours)",
      lk_colour_map_names}},
    {LK_LOOK_FLAGS,
     {"range", "LOW,HIGH", take_range, FIELD(look.range),
      "the values at the ends of its colours (default those that span 99% of the pixels)"}},
};

void lk_add_file_flags(lk_flags *flags, lk_file_flags which) {
    int at = 0;
    while (at < flags->count && flags->list[at].form != LK_FORM_DEVICE &&
           flags->list[at].form != LK_FORM_THREADS && flags->list[at].form != LK_FORM_HELP)
        at++;
    for (int i = 0; i < LK_COUNT(table); i++) {
        const lk_own_flag *own = &table[i].flag;
        if (!(table[i].group & which))
            continue;
        memmove(flags->list + at + 1, flags->list + at,
                (size_t)(flags->count++ - at) * sizeof(lk_flag));
        flags->list[at++] = (lk_flag){lk_dashed(own->name), LK_FORM_FILES, own->placeholder,
                                      own->help, .choices = own->choices};
    }
}

lk_exit lk_take_file_flags(lk_files *files, lumik_context *context, const lk_flags *flags) {
    for (const lk_flag *flag = flags->list; flag < flags->list + flags->count; flag++) {
        if (flag->given && flag->form == LK_FORM_OUTPUT)
            files->output = flag->given;
        for (int i = 0; flag->given && flag->form == LK_FORM_FILES && i < LK_COUNT(table); i++) {
            if (strcmp(flag->name.text, table[i].flag.name) != 0)
                continue;
            if (files->flags_seen >> i & 1)
                return LK_WRONG_CALL("--%s is given twice", flag->name.text);
            files->flags_seen |= 1U << i;
            LK_TRY_EXIT(lk_read_own_flag(context, &table[i].flag, flag, files));
        }
    }
    files->raw.is_big_endian = files->byte_order == 2;
    return LK_EXIT_OK;
}

/* A damaged image must not pass for some other file, so its name counts too. */
static lk_exit list_folder(lk_files *files, const char *folder) {
    const int found = lk_list_folder(folder, &files->listed);
    if (found < 0)
        return LK_FAILURE("%s: cannot list: %s", folder, strerror(errno));
    char **paths = files->listed;
    int count = 0;
    for (int i = 0; i < found; i++) {
        char *path = paths[i];
        if (files->raw.type || lk_is_image_name(path) || lk_is_image_file(path))
            paths[i] = paths[count], paths[count++] = path;
    }
    if (!count)
        return LK_FAILURE("%s: is a folder with no TIFF, PNG, JPEG or NPY file", folder);
    if (count < found)
        lk_say("%s: left out %d of %d files, which are no images, such as %s", folder,
               found - count, found, paths[count]);
    if (!files->is_batch && !lk_differ_only_in_numbers(paths, count))
        lk_say("%s: the names differ in more than numbers; the files are stacked by name, from %s "
               "to %s",
               folder, paths[0], paths[count - 1]);
    files->inputs = (const char *const *)paths;
    files->input_count = count;
    return LK_EXIT_OK;
}

static bool names_folder(const char *output, bool input_is_folder) {
    const char *slash = strrchr(output, '/');
    if (!*output || strcmp(output, "-") == 0 || lk_is_output_name(output))
        return false;
    return (slash && !slash[1]) || lk_is_folder(output) ||
           (input_is_folder && !strchr(slash ? slash : output, '.'));
}

lk_exit lk_take_inputs(lk_files *files, char **words, int count) {
    if (!files->raw.type && (files->raw.offset || files->byte_order))
        return LK_WRONG_CALL("--raw-offset and --byte-order need --raw");
    const bool is_folder = count == 1 && lk_is_folder(words[0]);
    files->is_batch = files->output && names_folder(files->output, is_folder);
    files->inputs = (const char *const *)words;
    files->input_count = count;
    if (!files->keeps_order && !files->is_batch)
        lk_put_in_number_order(words, count);
    return is_folder ? list_folder(files, words[0]) : LK_EXIT_OK;
}

void lk_files_free(lk_files *files) {
    for (char **path = files->listed; path && *path; path++)
        free(*path);
    free((void *)files->listed);
    files->listed = NULL;
}

lk_exit lk_check_outputs(const lk_files *files) {
    const lk_look *look = &files->look;
    const char *output = files->is_batch ? NULL : files->output;
    if (output && strcmp(output, "-") != 0 && !lk_is_output_name(output))
        return LK_WRONG_CALL(
            "--output is '%s', but must be a name that ends in " LK_OUTPUT_EXTENSIONS
            ", or in / for a folder",
            output);
    const bool is_styled = look->colour_map || look->projection || look->range[0] != look->range[1];
    const char *preview = files->only_looks ? output : look->path;
    const lk_rule rules[] = {
        {preview && !lk_has_extension(preview, ".png"), "a preview's name must end in .png"},
        {is_styled && !look->path && !files->only_looks,
         "--projection, --colour-map and --range need --preview"},
        {files->format && !files->is_batch, "--format is for -o FOLDER/"},
        {look->path && files->is_batch,
         "--preview is one file; run 'lumik preview' on the folder afterwards"},
        {look->path && output && (!strcmp(look->path, output) || lk_same_file(look->path, output)),
         "-o and --preview name the same file"},
    };
    return lk_check_rules(rules, LK_COUNT(rules));
}

lk_exit lk_protect_inputs(const lk_files *files, const char *output) {
    for (int i = 0; output && strcmp(output, "-") != 0 && i < files->input_count; i++)
        LK_TRY_EXIT(lk_protect_input(files->inputs[i], output));
    return LK_EXIT_OK;
}
