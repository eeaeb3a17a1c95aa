#include "arrays.h"

#include <math.h>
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

static lk_exit make_per_axis(lumik_context *context, const lk_flag *flag, const lk_sizes *sizes,
                             lumik_view *list) {
    const int rank = sizes->rank;
    if (!rank)
        return lk_refuse_flag(flag, "a number, or one an axis as X,Y or X,Y,Z");
    LK_TRY_EXIT(
        allocate(context, (lumik_view){.type = LUMIK_F64, .rank = 1, .shape = {rank}}, list));
    memcpy(list->data, sizes->pixels + LK_AXES - rank, (size_t)rank * sizeof(double));
    return LK_EXIT_OK;
}

static lk_exit make_ellipsoid(lumik_context *context, const lk_flag *flag, const lk_sizes *sizes,
                              int rank, lumik_view *footprint) {
    if (sizes->rank != rank)
        return lk_refuse_flag(flag, rank == LK_AXES ? "a radius in pixels, or three as X,Y,Z"
                                                    : "a radius in pixels, or two as X,Y");
    const double *radii = sizes->pixels + LK_AXES - rank;
    const bool is_round = sizes->is_converted ? radii[0] == radii[1] && radii[0] == radii[rank - 1]
                                              : !strchr(flag->given, ',');
    const lumik_status status = is_round ? lumik_ball(context, radii[0], rank, footprint)
                                         : lumik_ellipsoid(context, radii, rank, footprint);
    if (status == LUMIK_ERROR_ARGUMENT)
        return LK_WRONG_CALL("--%s: %s", flag->name.text, lumik_context_error(context));
    return lk_report_status(context, status);
}

static lk_exit make_box(lumik_context *context, const lk_flag *flag, const lk_sizes *sizes,
                        lumik_view *box) {
    double pixels = 1;
    lumik_view like = {.type = LUMIK_U8, .rank = sizes->rank};
    bool fits = like.rank > 0;
    for (int axis = 0; fits && axis < like.rank; axis++) {
        double side = sizes->pixels[LK_AXES - like.rank + axis];
        /* The pixels whose centres it covers, so that it stays centred. */
        if (sizes->is_converted && side > 0)
            side = 2 * floor(side / 2) + 1;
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

lk_exit lk_make_array(lumik_context *context, const lk_flag *flag,
                      const lk_calibration *calibration, lumik_view *array) {
    if (flag->form == LK_FORM_ARRAY)
        return make_matrix(context, flag, array);
    const int rank = flag->form == LK_FORM_BALL ? LK_AXES : PLANE_AXES;
    lk_sizes sizes;
    LK_TRY_EXIT(
        lk_parse_sizes(flag, flag->form == LK_FORM_BOX ? "xX" : ",", rank, calibration, &sizes));
    return flag->form == LK_FORM_BOX        ? make_box(context, flag, &sizes, array)
           : flag->form == LK_FORM_PER_AXIS ? make_per_axis(context, flag, &sizes, array)
                                            : make_ellipsoid(context, flag, &sizes, rank, array);
}
