#include "values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/formats.h"
#include "io/matrix.h"
#include "io/system.h"

#define SPATIAL_AXES 2

lk_exit lk_refuse_flag(const lk_flag *flag, const char *allowed) {
    return LK_WRONG_CALL("--%s is '%s', but must be %s", flag->name.text, flag->given, allowed);
}

bool lk_parse_real(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end;
}

int lk_parse_list(const char *text, const char *separators, int most, double *values) {
    for (int count = 1; count <= most; count++) {
        /* strtod would read the size 0x10 as hexadecimal. */
        char number[64];
        const size_t length = strcspn(text, separators);
        snprintf(number, sizeof number, "%.*s", (int)length, text);
        if (length >= sizeof number || !lk_parse_real(number, &values[most - count]))
            return 0;
        if (!text[length])
            return count;
        text += length + 1;
    }
    return 0;
}

/* One number for both axes, or one for each. */
static bool parse_per_axis(const char *text, const char *separators, double *values) {
    const int count = lk_parse_list(text, separators, SPATIAL_AXES, values);
    if (count == 1)
        values[0] = values[1];
    return count > 0;
}

bool lk_is_whole(double value, double lowest, double highest) {
    return value >= lowest && value <= highest && value == floor(value);
}

bool lk_parse_pair(const char *text, const char *separators, int64_t least, int64_t most,
                   int64_t size[SPATIAL_AXES]) {
    double sides[SPATIAL_AXES];
    if (!parse_per_axis(text, separators, sides))
        return false;
    for (int axis = 0; axis < SPATIAL_AXES; axis++) {
        if (!lk_is_whole(sides[axis], (double)least, (double)most))
            return false;
        size[axis] = (int64_t)sides[axis];
    }
    return true;
}

bool lk_parse_size(const char *text, int64_t most, int64_t size[SPATIAL_AXES]) {
    return lk_parse_pair(text, "xX", 1, most, size);
}

lk_exit lk_parse_choice(lumik_context *context, const lk_flag *flag, int64_t *choice) {
    if (lk_choose(context, flag->name.text, flag->choices, flag->given, choice))
        return LK_WRONG_CALL("--%s", lumik_context_error(context));
    return LK_EXIT_OK;
}

lk_exit lk_parse_output(const lk_flag *flag, const char **output) {
    *output = flag->given;
    if (!lk_is_output_name(flag->given))
        return lk_refuse_flag(flag, "a name that ends in " LK_OUTPUT_EXTENSIONS);
    return LK_EXIT_OK;
}

lk_exit lk_protect_input(const char *input, const char *output) {
    if (lk_same_file(strcmp(input, "-") ? input : "/dev/stdin", output))
        return LK_FAILURE("%s: the output would replace the input; give it another name", output);
    return LK_EXIT_OK;
}

static lk_exit allocate(lumik_context *context, lumik_view like, lumik_view *array) {
    return lk_report_status(context, lumik_allocate(context, &like, LUMIK_MEMORY_HOST, array));
}

static lk_exit make_per_axis(lumik_context *context, const lk_flag *flag, lumik_view *list) {
    const lumik_view like = {.type = LUMIK_F64, .rank = 1, .shape = {SPATIAL_AXES}};
    const lk_exit result = allocate(context, like, list);
    if (!result && !parse_per_axis(flag->given, ",", list->data))
        return lk_refuse_flag(flag, "a number, or two as X,Y");
    return result;
}

static lk_exit make_disk(lumik_context *context, const lk_flag *flag, lumik_view *disk) {
    double radius;
    if (!lk_parse_real(flag->given, &radius))
        return lk_refuse_flag(flag, "a radius in pixels");
    const lumik_status status = lumik_ball(context, radius, SPATIAL_AXES, disk);
    if (status == LUMIK_ERROR_ARGUMENT)
        return LK_WRONG_CALL("--%s: %s", flag->name.text, lumik_context_error(context));
    return lk_report_status(context, status);
}

static lk_exit make_box(lumik_context *context, const lk_flag *flag, lumik_view *box) {
    int64_t sides[SPATIAL_AXES];
    if (!lk_parse_size(flag->given, LUMIK_MAX_KERNEL_SIDE, sides) ||
        sides[0] * sides[1] > LUMIK_MAX_KERNEL_AREA)
        return LK_WRONG_CALL("--%s is '%s', but must be a size such as 5 or 7x3, of 1 to %d pixels "
                             "a side and at most %d in all",
                             flag->name.text, flag->given, LUMIK_MAX_KERNEL_SIDE,
                             LUMIK_MAX_KERNEL_AREA);
    const int64_t height = sides[0], width = sides[1];
    const lk_exit result = allocate(context, lumik_view_2d(NULL, LUMIK_U8, height, width), box);
    if (!result)
        memset(box->data, 1, (size_t)(height * width));
    return result;
}

static lk_exit copy_matrix(lumik_context *context, const lk_matrix *matrix, lumik_view *array) {
    const lumik_view view = lumik_view_2d(matrix->values, LUMIK_F64, matrix->rows, matrix->columns);
    const lk_exit result = allocate(context, view, array);
    return result ? result : lk_report_status(context, lumik_copy(context, &view, array));
}

static lk_exit parse_typed_array(lumik_context *context, const lk_flag *flag, lumik_view *array) {
    lk_file source = {0};
    lk_matrix matrix;
    const lk_exit result = lk_matrix_parse(&matrix, flag->given, &source)
                               ? copy_matrix(context, &matrix, array)
                               : LK_WRONG_CALL("--%s: %s", flag->name.text, source.error);
    free(matrix.values);
    return result;
}

static lk_exit read_text_array(lumik_context *context, const lk_flag *flag, lumik_view *array) {
    lk_file file;
    lk_matrix matrix = {0};
    const lk_exit result = lk_file_open(&file, flag->given) && lk_matrix_read(&matrix, &file)
                               ? copy_matrix(context, &matrix, array)
                               : lk_report_file(&file);
    lk_file_close(&file);
    free(matrix.values);
    return result;
}

static lk_exit read_only_plane(lumik_context *context, const lk_flag *flag, lk_reader *reader,
                               lumik_view *array) {
    const lk_layout *layout = &reader->layout;
    if (layout->planes > 1 || layout->channels > 1)
        return LK_WRONG_CALL("--%s must be one grey plane, but %s has %lld %s", flag->name.text,
                             flag->given,
                             (long long)(layout->planes > 1 ? layout->planes : layout->channels),
                             layout->planes > 1 ? "planes" : "channels");
    const lk_exit result =
        allocate(context, lumik_view_2d(NULL, layout->type, layout->height, layout->width), array);
    if (!result && !lk_read_plane(reader, array->data))
        return lk_report_file(&reader->file);
    lk_report_notice(&reader->file);
    return result;
}

static lk_exit read_image_array(lumik_context *context, const lk_flag *flag, lumik_view *array) {
    lk_reader reader;
    const lk_exit result = lk_reader_open(&reader, flag->given)
                               ? read_only_plane(context, flag, &reader, array)
                               : lk_report_file(&reader.file);
    lk_reader_close(&reader);
    return result;
}

static lk_exit make_array(lumik_context *context, const lk_flag *flag, lumik_view *array) {
    const char *text = flag->given;
    const bool looks_typed = strpbrk(text, ",;") || !text[strspn(text, "0123456789+-.eE \t\n")];
    if (looks_typed && !lk_path_exists(text))
        return parse_typed_array(context, flag, array);
    return lk_is_image_file(text) ? read_image_array(context, flag, array)
                                  : read_text_array(context, flag, array);
}

lk_exit lk_set_threads(lumik_context *context, const lk_flag *flag) {
    double threads;
    if (!lk_parse_real(flag->given, &threads) || !lk_is_whole(threads, 0, LUMIK_MAX_THREADS))
        return LK_WRONG_CALL("--%s is '%s', but must be a whole number from 1 to %d, or 0 for all",
                             flag->name.text, flag->given, LUMIK_MAX_THREADS);
    return lk_report_status(context, lumik_context_set_threads(context, (int64_t)threads));
}

static lk_exit set_parameter(lk_job *job, lumik_context *context, const lk_flag *flag) {
    const int64_t index = flag->parameter - job->operation->parameters;
    lk_value *value = &job->values[index];
    lumik_view *array = &job->arrays[index];
    if (flag->form == LK_FORM_REAL)
        return lk_parse_real(flag->given, &value->real) ? LK_EXIT_OK
                                                        : lk_refuse_flag(flag, "a number");
    value->view = array;
    switch (flag->form) {
    case LK_FORM_DISK:
        return make_disk(context, flag, array);
    case LK_FORM_BOX:
        return make_box(context, flag, array);
    case LK_FORM_PER_AXIS:
        return make_per_axis(context, flag, array);
    default:
        return make_array(context, flag, array);
    }
}

static lk_exit apply_flag(lk_job *job, lumik_context *context, const lk_flag *flag) {
    int64_t choice = 0;
    if (flag->choices)
        LK_TRY_EXIT(lk_parse_choice(context, flag, &choice));
    switch (flag->form) {
    case LK_FORM_OUTPUT:
        return lk_parse_output(flag, &job->output);
    case LK_FORM_TYPE:
        job->output_type = (lumik_type)choice;
        return LK_EXIT_OK;
    case LK_FORM_DEVICE:
        job->device = (lumik_device)choice;
        return LK_EXIT_OK;
    case LK_FORM_THREADS:
        return lk_set_threads(context, flag);
    case LK_FORM_CHOICE:
        job->values[flag->parameter - job->operation->parameters].integer = choice;
        return LK_EXIT_OK;
    default:
        return set_parameter(job, context, flag);
    }
}

lk_exit lk_job_prepare(lk_job *job, lumik_context *context, const lk_operation *operation,
                       const lk_arguments *arguments) {
    *job =
        (lk_job){.operation = operation, .input = arguments->inputs[0], .device = LUMIK_DEVICE_CPU};
    for (int i = 0; i < arguments->flags.count; i++) {
        const lk_flag *flag = &arguments->flags.list[i];
        const lk_exit result = flag->given ? apply_flag(job, context, flag) : LK_EXIT_OK;
        if (result)
            return result;
    }
    /* A call on an empty image makes the library check all the rest. */
    const lumik_view empty = lumik_view_2d(NULL, LUMIK_F64, 0, 0);
    const lumik_status status = lk_job_call(job, context, &empty, &empty);
    return lk_report_status(context,
                            status ? status : lumik_context_set_device(context, job->device));
}

lumik_status lk_job_call(const lk_job *job, lumik_context *context, const lumik_view *image,
                         const lumik_view *out) {
    lk_value values[LK_MAX_PARAMETERS];
    memcpy(values, job->values, sizeof values);
    for (int i = 0; i < job->operation->parameter_count; i++) {
        const lk_kind kind = job->operation->parameters[i].kind;
        if (kind == LK_IMAGE || kind == LK_OUTPUT)
            values[i].view = kind == LK_IMAGE ? image : out;
    }
    return lk_call(context, job->operation, values);
}

void lk_job_free(lk_job *job) {
    for (int i = 0; i < LK_MAX_PARAMETERS; i++)
        lumik_free(&job->arrays[i]);
}
