/* The renderer's description, the checks that span its arguments, and its plan. */
#include "ops/render/render.h"

#include <inttypes.h>
#include <string.h>

#include "ops/driver/job.h"
#include "ops/driver/work.h"
#include "ops/render/batches.h"

#define DEFAULT_CUTOFF 4

/* Rough nanoseconds on one core, for `auto`. */
#define POINT_COST 25
#define PIXEL_COST 0.3

enum {
    X,
    Y,
    INTENSITY,
    SIGMA,
    OUT,
    COUNTS,
    MODEL,
    Z,
    SIGMA_Y,
    SIGMA_Z,
    SIGMA_SCALE,
    SIGMA_MIN,
    SIGMA_MAX,
    CUTOFF,
    PIXEL_SIZE,
    ORIGIN,
    ADD,
    PARAMETER_COUNT
};

const char *const lk_model_names[] = {"peak", "flux", "histogram", NULL};

static const lk_parameter parameters[PARAMETER_COUNT] = {
    [X] = {"x", LK_COLUMN, .required = true},
    [Y] = {"y", LK_COLUMN, .required = true},
    [INTENSITY] = {"intensity", LK_COLUMN, .required = false},
    [SIGMA] = {"sigma", LK_COLUMN, .required = false},
    [OUT] = {"out", LK_CANVAS, .required = true},
    [COUNTS] = {"counts", LK_RESULTS, .required = false},
    [MODEL] = {"model", LK_CHOICE, .choices = lk_model_names},
    [Z] = {"z", LK_COLUMN, .required = false},
    [SIGMA_Y] = {"sigma_y", LK_COLUMN, .required = false},
    [SIGMA_Z] = {"sigma_z", LK_COLUMN, .required = false},
    [SIGMA_SCALE] = {"sigma_scale", LK_POSITIVE, .highest = DBL_MAX},
    [SIGMA_MIN] = {"sigma_min", LK_REAL, .highest = DBL_MAX},
    [SIGMA_MAX] = {"sigma_max", LK_POSITIVE, .highest = INFINITY},
    [CUTOFF] = {"cutoff", LK_POSITIVE, .highest = LUMIK_MAX_CUTOFF},
    [PIXEL_SIZE] = {"pixel_size", LK_PER_CANVAS_AXIS, .lowest = DBL_MIN, .highest = DBL_MAX},
    [ORIGIN] = {"origin", LK_PER_CANVAS_AXIS, .lowest = -DBL_MAX, .highest = DBL_MAX},
    [ADD] = {"add", LK_SWITCH, .required = false},
};

/* The parameter that gives each column of the plan. */
static const int column_sources[LK_RENDER_COLUMNS] = {X, Y, Z, SIGMA, SIGMA_Y, SIGMA_Z, INTENSITY};

static lumik_status check_canvas(lumik_context *context, const lk_value *values) {
    const lumik_view *out = values[OUT].view;
    if (out->rank != (values[Z].view ? 3 : 2))
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "out has shape %s, but must have %s",
                       lk_format_shape(out).text,
                       values[Z].view ? "3 axes for points with a z"
                                      : "2 axes for points without a z");
    for (int axis = 0; axis < out->rank; axis++)
        if (out->shape[axis] > LUMIK_MAX_RENDER_SIDE)
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                           "out has shape %s, but may have at most %d pixels a side",
                           lk_format_shape(out).text, LUMIK_MAX_RENDER_SIDE);
    return LUMIK_OK;
}

static lumik_status check_columns(lumik_context *context, const lk_value *values) {
    const lumik_view *out = values[OUT].view;
    const int64_t rows = values[X].view->shape[0];
    for (int i = 0; i < LK_RENDER_COLUMNS; i++) {
        const lumik_view *column = values[column_sources[i]].view;
        const char *name = parameters[column_sources[i]].name;
        if (!column)
            continue;
        if (column->shape[0] != rows && (column->shape[0] != 1 || i < LK_SIGMAS))
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                           "%s has %" PRId64 " values, but x has %" PRId64, name, column->shape[0],
                           rows);
        if (rows && lk_pixel_count(out) && lk_views_meet(column, out))
            return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "out overlaps %s", name);
    }
    if (values[SIGMA_Z].view && !values[Z].view)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "sigma_z is given, but z is not");
    if (values[SIGMA_MAX].real && values[SIGMA_MAX].real < values[SIGMA_MIN].real)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "sigma_min is %g, but sigma_max is only %g",
                       values[SIGMA_MIN].real, values[SIGMA_MAX].real);
    return LUMIK_OK;
}

static lk_column column_of(const lumik_view *view, int64_t rows) {
    if (!view || !rows)
        return (lk_column){.constant = 1};
    const int64_t stride = view->shape[0] == rows ? view->strides[0] : 0;
    if (stride || view->memory == LUMIK_MEMORY_CUDA)
        return (lk_column){view->data, stride, view->type, view->memory, 0};
    lk_pixel value;
    memcpy(&value, view->data, (size_t)lumik_type_size(view->type));
    return (lk_column){.constant = view->type == LUMIK_F32 ? value.f32 : value.f64};
}

static double or_else(double value, double fallback) {
    return value ? value : fallback;
}

static lk_axis axis_of(const lk_value *values, int along) {
    const int64_t index = values[OUT].view->rank - 1 - along;
    const double *pixel_size = values[PIXEL_SIZE].reals, *origin = values[ORIGIN].reals;
    lumik_model model = values[MODEL].integer ? values[MODEL].integer : LUMIK_MODEL_PEAK;
    if (along == LK_ALONG_Z && !values[SIGMA_Z].view)
        model = LUMIK_MODEL_HISTOGRAM;
    const double pixel = pixel_size ? pixel_size[index] : 1;
    const double default_origin = pixel_size ? pixel / 2 : 0;
    return (lk_axis){
        .model = model,
        .size = (int)values[OUT].view->shape[index],
        .origin = origin ? origin[index] : default_origin,
        .pixel_size = pixel,
        .pixels_per_unit = 1 / pixel,
        .sigma_scale = or_else(values[SIGMA_SCALE].real, 1) / pixel,
        .sigma_min = (float)(values[SIGMA_MIN].real / pixel),
        .sigma_max = (float)(or_else(values[SIGMA_MAX].real, INFINITY) / pixel),
        .cutoff = (float)or_else(values[CUTOFF].real, DEFAULT_CUTOFF),
    };
}

static bool is_in_floats(const lk_render_plan *plan) {
    bool fits = !plan->has_z;
    for (const lk_column *column = plan->columns; column < plan->columns + LK_RENDER_COLUMNS;
         column++)
        fits &=
            column->data ? column->type == LUMIK_F32 : (float)column->constant == column->constant;
    for (const lk_axis *axis = plan->axes; axis < plan->axes + LK_ALONG_Z; axis++)
        fits &= axis->model != LUMIK_MODEL_HISTOGRAM && axis->origin == 0 &&
                axis->pixel_size == 1 && (float)axis->sigma_scale == axis->sigma_scale;
    return fits;
}

static lk_render_plan plan_of(const lk_value *values) {
    const lumik_view *out = values[OUT].view;
    lk_render_plan plan = {
        .rows = values[X].view->shape[0],
        .has_z = values[Z].view,
        .adds = values[ADD].integer,
        .out = lk_last_plane(out),
    };
    for (int along = 0; along < out->rank; along++)
        plan.axes[along] = axis_of(values, along);
    for (int i = 0; i < LK_RENDER_COLUMNS; i++) {
        const bool follows_x = column_sources[i] == SIGMA_Y && !values[SIGMA_Y].view;
        const bool unused = i >= LK_SIGMAS && i < LK_INTENSITIES &&
                            plan.axes[i - LK_SIGMAS].model == LUMIK_MODEL_HISTOGRAM;
        plan.columns[i] = column_of(
            unused ? NULL : values[follows_x ? SIGMA : column_sources[i]].view, plan.rows);
    }
    plan.in_floats = is_in_floats(&plan);
    if (plan.has_z && out->shape[0] != 1) {
        plan.out.planes = out->shape[0];
        plan.out.plane_stride = out->strides[0];
    }
    return plan;
}

/* One bad value for all the rows is a wrong call, not a table with nothing to draw. */
static lumik_status check_constants(lumik_context *context, const lk_render_plan *plan) {
    for (int i = LK_SIGMAS; i < LK_RENDER_COLUMNS; i++) {
        const lk_column *column = &plan->columns[i];
        const char *name = parameters[column_sources[i]].name;
        if (column->data)
            continue;
        if (i == LK_INTENSITIES) {
            if (!lk_is_valid_intensity((float)column->constant))
                return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                               "intensity is %g, but must be finite as an f32", column->constant);
            continue;
        }
        const lk_axis *axis = &plan->axes[i - LK_SIGMAS];
        if (axis->model &&
            isnan(lk_sigma_of(axis, axis->model, (float)(column->constant * axis->sigma_scale))))
            return LK_FAIL(
                context, LUMIK_ERROR_ARGUMENT, "%s is %g, but must be %s, and at most %g pixels",
                name, column->constant, axis->model == LUMIK_MODEL_PEAK ? "above 0" : "0 or more",
                LUMIK_MAX_RENDER_SIGMA);
    }
    return LUMIK_OK;
}

/* Back ends write along rows, so those should be the short way through memory. */
static lk_render_plan row_major(const lk_render_plan *plan) {
    lk_render_plan turned = *plan;
    if (!lk_is_column_major(&plan->out))
        return turned;
    turned.out = lk_transposed(plan->out);
    for (int along = LK_ALONG_X; along <= LK_ALONG_Y; along++) {
        const int other = LK_ALONG_Y - along;
        turned.axes[along] = plan->axes[other];
        turned.columns[LK_POSITIONS + along] = plan->columns[LK_POSITIONS + other];
        turned.columns[LK_SIGMAS + along] = plan->columns[LK_SIGMAS + other];
    }
    return turned;
}

static lumik_status run_plan(lumik_context *context, const lk_render_plan *plan,
                             const lk_value *values, lumik_render_counts *counts) {
    lk_argument arguments[1 + LK_RENDER_COLUMNS] = {{"out", values[OUT].view}};
    for (int i = 0; i < LK_RENDER_COLUMNS; i++)
        arguments[1 + i] =
            (lk_argument){parameters[column_sources[i]].name, values[column_sources[i]].view};
    const int64_t pixels = lk_stack_pixels(&plan->out);
    const lk_demand demand = {
        .arguments = arguments,
        .argument_count = LK_COUNT(arguments),
        .nanoseconds = (double)plan->rows * POINT_COST + (double)pixels * PIXEL_COST,
        .work = pixels ? plan->rows * LK_WORK_PER_ROW : 0,
    };
    LK_TRY(lk_start_work(context, &demand));
    lumik_status status = LUMIK_OK;
    if (!pixels)
        lk_report_progress(context);
#ifdef LK_HAVE_CUDA
    else if (context->last_device == LUMIK_DEVICE_CUDA)
        status = lk_render_on_cuda(context, plan, counts);
#endif
    else
        status = lk_render_on_cpu(context, plan, counts);
    return lk_finish_work(context, status);
}

static lumik_status run(lumik_context *context, const lk_operation *operation,
                        const lk_value *values) {
    (void)operation;
    LK_TRY(check_canvas(context, values));
    LK_TRY(check_columns(context, values));
    const lk_render_plan given = plan_of(values), plan = row_major(&given);
    LK_TRY(check_constants(context, &given));
    lumik_render_counts counts = {.size = sizeof(counts)};
    LK_TRY(run_plan(context, &plan, values, &counts));
    counts.outside = plan.rows - counts.drawn - counts.skipped;
    lk_return_results(values[COUNTS].results, &counts);
    return LUMIK_OK;
}

const lk_operation lk_render = {
    .name = "render",
    .summary = "Draw a table of points, each as a Gaussian",
    .parameters = parameters,
    .parameter_count = PARAMETER_COUNT,
    .option_count = PARAMETER_COUNT - MODEL,
    .run = run,
};

lumik_status lumik_render(lumik_context *context, const lumik_view *x, const lumik_view *y,
                          const lumik_view *intensity, const lumik_view *sigma,
                          const lumik_view *out, const lumik_render_options *options,
                          lumik_render_counts *counts) {
    const lk_value arguments[] = {{x}, {y}, {intensity}, {sigma}, {out}, {.results = counts}};
    return lk_call_with_options(context, &lk_render, arguments, options);
}
