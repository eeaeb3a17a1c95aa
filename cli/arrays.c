#include "arrays.h"

#include <stdlib.h>
#include <string.h>

#include "core/stack.h"
#include "io/depth.h"
#include "io/formats.h"
#include "io/matrix.h"
#include "io/system.h"
#include "values.h"

#define PLANE_AXES 2

static lk_exit allocate(lumik_context *context, lumik_view like, lumik_view *array) {
    return lk_report_status(context, lumik_allocate(context, &like, LUMIK_MEMORY_HOST, array));
}

/* X, X,Y or X,Y,Z, to the end of (z, y, x). A lone number stands for `lone_rank` axes. Returns how
 * many there are, or 0 for any other text. */
static int parse_axes(const char *text, const char *separators, int lone_rank,
                      double values[LK_AXES]) {
    const int count = lk_parse_list(text, separators, LK_AXES, values);
    if (count == 1)
        values[LK_Z] = values[LK_Y] = values[LK_X];
    return count == 1 ? lone_rank : count;
}

static lk_exit make_per_axis(lumik_context *context, const lk_flag *flag, lumik_view *list) {
    double values[LK_AXES];
    const int rank = parse_axes(flag->given, ",", PLANE_AXES, values);
    if (!rank)
        return lk_refuse_flag(flag, "a number, or one an axis as X,Y or X,Y,Z");
    LK_TRY_EXIT(
        allocate(context, (lumik_view){.type = LUMIK_F64, .rank = 1, .shape = {rank}}, list));
    memcpy(list->data, values + LK_AXES - rank, (size_t)rank * sizeof(double));
    return LK_EXIT_OK;
}

static lk_exit make_ellipsoid(lumik_context *context, const lk_flag *flag, int rank,
                              lumik_view *footprint) {
    double radii[LK_AXES];
    if (parse_axes(flag->given, ",", rank, radii) != rank)
        return lk_refuse_flag(flag, rank == LK_AXES ? "a radius in pixels, or three as X,Y,Z"
                                                    : "a radius in pixels, or two as X,Y");
    const lumik_status status =
        strchr(flag->given, ',') ? lumik_ellipsoid(context, radii + LK_AXES - rank, rank, footprint)
                                 : lumik_ball(context, radii[LK_X], rank, footprint);
    if (status == LUMIK_ERROR_ARGUMENT)
        return LK_WRONG_CALL("--%s: %s", flag->name.text, lumik_context_error(context));
    return lk_report_status(context, status);
}

static lk_exit make_box(lumik_context *context, const lk_flag *flag, lumik_view *box) {
    double sides[LK_AXES], pixels = 1;
    lumik_view like = {.type = LUMIK_U8, .rank = parse_axes(flag->given, "xX", PLANE_AXES, sides)};
    bool fits = like.rank > 0;
    for (int axis = 0; fits && axis < like.rank; axis++) {
        const double side = sides[LK_AXES - like.rank + axis];
        fits = lk_is_whole(side, 1, LUMIK_MAX_KERNEL_SIDE) &&
               (pixels *= side) <= LUMIK_MAX_KERNEL_AREA;
        like.shape[axis] = fits ? (int64_t)side : 0;
    }
    if (!fits)
        return LK_WRONG_CALL(
            "--%s is '%s', but must be a size such as 5, 7x3 or 5x5x3, of 1 to %d pixels "
            "a side and at most %d in all",
            flag->name.text, flag->given, LUMIK_MAX_KERNEL_SIDE, LUMIK_MAX_KERNEL_AREA);
    LK_TRY_EXIT(allocate(context, like, box));
    memset(box->data, 1, (size_t)pixels);
    return LK_EXIT_OK;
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

static lk_exit read_planes(lumik_context *context, const lk_flag *flag, lk_reader *reader,
                           lumik_view *array) {
    const lk_layout *layout = &reader->layout;
    lk_depth depth;
    if (!lk_find_volumes(layout, &reader->file, &depth) || depth.planes < layout->planes ||
        layout->channels > 1)
        return LK_WRONG_CALL(
            "--%s must be one grey plane or volume, but %s has channels or time points",
            flag->name.text, flag->given);
    if ((double)depth.planes * (double)lk_plane_samples(layout) > LUMIK_MAX_KERNEL_AREA)
        return LK_WRONG_CALL("--%s may have at most %d pixels, but %s has more", flag->name.text,
                             LUMIK_MAX_KERNEL_AREA, flag->given);
    const int64_t shape[] = {depth.planes, layout->height, layout->width};
    const int rank = depth.planes > 1 ? LK_AXES : PLANE_AXES;
    LK_TRY_EXIT(allocate(
        context, lumik_view_compact(NULL, layout->type, rank, shape + LK_AXES - rank), array));
    for (int64_t z = 0; z < depth.planes; z++)
        if (!lk_read_plane(reader, (char *)array->data + z * lk_plane_bytes(layout)))
            return lk_report_file(&reader->file);
    lk_report_notice(&reader->file);
    return LK_EXIT_OK;
}

static lk_exit read_image_array(lumik_context *context, const lk_flag *flag, lumik_view *array) {
    lk_reader reader;
    const lk_exit result = lk_reader_open(&reader, flag->given)
                               ? read_planes(context, flag, &reader, array)
                               : lk_report_file(&reader.file);
    lk_reader_close(&reader);
    return result;
}

static lk_exit make_matrix(lumik_context *context, const lk_flag *flag, lumik_view *array) {
    const char *text = flag->given;
    const bool looks_typed = strpbrk(text, ",;") || !text[strspn(text, "0123456789+-.eE \t\n")];
    if (looks_typed && !lk_path_exists(text))
        return parse_typed_array(context, flag, array);
    return lk_is_image_file(text) ? read_image_array(context, flag, array)
                                  : read_text_array(context, flag, array);
}

lk_exit lk_make_array(lumik_context *context, const lk_flag *flag, lumik_view *array) {
    switch (flag->form) {
    case LK_FORM_DISK:
        return make_ellipsoid(context, flag, PLANE_AXES, array);
    case LK_FORM_BALL:
        return make_ellipsoid(context, flag, LK_AXES, array);
    case LK_FORM_BOX:
        return make_box(context, flag, array);
    case LK_FORM_PER_AXIS:
        return make_per_axis(context, flag, array);
    default:
        return make_matrix(context, flag, array);
    }
}
