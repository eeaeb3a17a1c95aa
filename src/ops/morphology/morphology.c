/* Morphology: turns the caller's footprint and structure into a plan. */
#include "ops/morphology/morphology.h"

#include "ops/driver/job.h"
#include "ops/morphology/key.h"
#include "ops/morphology/plan.h"
#include "ops/stencil/parameters.h"

/* Whole heights up to this, added twice to a 16-bit pixel, are exact in f32. */
#define SMALL_HEIGHT 1048576.0

enum { AT_STRUCTURE = LK_AT_OWN_OPTIONS };

/* A variant is an lk_form, and this flag where its f is an erosion. */
enum { ERODES_FIRST = 8 };

/* What the two extrema of an operation share. */
typedef struct element {
    lk_footprint footprint; /* no chords for a structure alone */
    lk_window heights;      /* NaN outside the footprint; no values where it is flat */
    lumik_type type;        /* of the image */
    lumik_type real;        /* in which heights are added */
    lumik_border border;
    double constant;
} element;

static lumik_status read_heights(lumik_context *context, const lumik_view *structure,
                                 element *shape) {
    lk_window whole;
    LK_TRY(lk_read_window(context, "structure", structure, &whole));
    /* With no height of -0 no sum is -0, which back ends would order differently. */
    for (int64_t i = 0; i < lk_window_size(&whole); i++)
        whole.values[i] += 0.0;
    shape->heights = whole;
    return shape->footprint.count
               ? lk_fill_footprint(context, &shape->footprint, &whole, NAN, &shape->heights)
               : LUMIK_OK;
}

static lumik_status read_element(lumik_context *context, const lk_value *values, element *shape) {
    const lumik_view *footprint = values[LK_AT_WINDOW].view, *structure = values[AT_STRUCTURE].view;
    if (!footprint && !structure)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "footprint is required, or else a structure");
    if (footprint && structure)
        LK_TRY(lk_check_same_shape(context, "structure", structure, "footprint", footprint));
    const lumik_border border = (lumik_border)values[LK_AT_BORDER].integer;
    const lumik_type type = (lumik_type)values[LK_AT_IMAGE].view->type;
    *shape = (element){
        .type = type,
        .border = border ? border : LUMIK_BORDER_IGNORE,
        .constant = lk_value_as(values[LK_AT_CONSTANT].real, type),
    };
    if (footprint)
        LK_TRY(lk_read_footprint(context, footprint, !structure, &shape->footprint));
    return structure ? read_heights(context, structure, shape) : LUMIK_OK;
}

/* f32 where that gives the very results of f64. */
static lumik_type real_for(const element *shape, lk_form form, lumik_type out) {
    const bool rounds_once = shape->type == LUMIK_F32 && out == LUMIK_F32 && form == LK_ONE;
    bool exact = rounds_once || lk_size_of(shape->type) <= 2;
    for (int64_t i = 0; i < lk_window_size(&shape->heights) && exact; i++) {
        const double height = shape->heights.values[i];
        exact = isnan(height) ||
                (rounds_once ? (float)height == height
                             : floor(height) == height && fabs(height) <= SMALL_HEIGHT);
    }
    return exact ? LUMIK_F32 : LUMIK_F64;
}

/* To ignore the outside is to fill it with a value that never wins. NaN is one, and lets a window
 * of NaN give NaN; but a window that lacks its centre may hold no pixel at all. */
static double outside_value(const element *shape, bool erodes) {
    if (shape->border != LUMIK_BORDER_IGNORE)
        return shape->constant;
    const bool has_centre = !shape->footprint.count || lk_has_centre(&shape->footprint);
    return lk_is_float(shape->type) && has_centre ? NAN : erodes ? INFINITY : -INFINITY;
}

static lumik_border border_of(const element *shape) {
    return shape->border == LUMIK_BORDER_IGNORE ? LUMIK_BORDER_CONSTANT : shape->border;
}

static lumik_status plan_flat(lumik_context *context, const element *shape, bool erodes,
                              lk_flat *flat) {
    *flat = (lk_flat){
        .type = shape->type,
        .footprint = shape->footprint,
        .flip = lk_key_flip(shape->type, erodes),
        .border = border_of(shape),
        .constant = lk_pixel_of(outside_value(shape, erodes), shape->type),
    };
    return erodes ? LUMIK_OK : lk_flip_footprint(context, &flat->footprint);
}

/* min(pixel - height) = -max(-pixel + height) */
static lumik_status plan_weighted(lumik_context *context, const element *shape, bool erodes,
                                  lk_weighting *weighting) {
    *weighting = (lk_weighting){
        .rule = lk_is_float(shape->type) ? LK_MAX_NUMBER : LK_MAX,
        .real = shape->real,
        .window = shape->heights,
        .border = border_of(shape),
        .constant = outside_value(shape, erodes),
        .negated = erodes,
        .divisor = erodes ? -1 : 1,
    };
    return erodes ? LUMIK_OK : lk_flip_window(context, &weighting->window);
}

static lumik_status plan_extremum(lumik_context *context, const element *shape, bool erodes,
                                  lk_extremum *extremum) {
    extremum->is_flat = !shape->heights.values;
    return extremum->is_flat ? plan_flat(context, shape, erodes, &extremum->flat)
                             : plan_weighted(context, shape, erodes, &extremum->weighting);
}

static lumik_status plan_job(lumik_context *context, int variant, const lk_value *values,
                             lk_job *job) {
    const bool erodes_first = variant & ERODES_FIRST;
    const lk_form form = (lk_form)(variant & ~ERODES_FIRST);
    element shape;
    lk_morphology *plan;
    LK_TRY(read_element(context, values, &shape));
    LK_SCRATCH(context, plan, 1);
    *plan = (lk_morphology){form, .type = shape.type};
    if (shape.heights.values)
        plan->type = shape.real = real_for(&shape, form, (lumik_type)values[LK_AT_OUT].view->type);
    LK_TRY(plan_extremum(context, &shape, erodes_first, &plan->f));
    if (form != LK_ONE)
        LK_TRY(plan_extremum(context, &shape, !erodes_first, &plan->g));

    const bool is_flat = plan->f.is_flat, chained = form != LK_ONE && form != LK_DIFFERENCE;
    const double cost =
        is_flat ? lk_flat_cost(&plan->f.flat) : lk_weighted_cost(&plan->f.weighting);
    const lk_layers *layers = is_flat ? &shape.footprint.layers : &shape.heights.layers;
    *job = (lk_job){
        .on_cpu = lk_morphology_on_cpu,
        .on_cuda = LK_IF_CUDA(lk_morphology_on_cuda),
        .plan = plan,
        .wraps = shape.border == LUMIK_BORDER_WRAP,
        .extra_passes = chained && lk_is_deep(layers),
        .cost = form == LK_ONE ? cost : 2 * cost,
    };
    job->gpu_cost = job->cost / LK_CORES_PER_GPU;
    for (int step = 0; step <= chained; step++)
        lk_add_reach(job->reach, is_flat ? shape.footprint.extent : shape.heights.extent, layers);
    return LUMIK_OK;
}

static const char *const borders[] = {LK_BORDER_NAMES, "ignore", NULL};

static const lk_parameter parameters[] = {
    [LK_AT_WINDOW] = {"footprint", LK_FOOTPRINT, .help = "the neighbours that take part"},
    LK_STENCIL_PARAMETERS(borders, "what lies beyond the edge (default ignore)"),
    [AT_STRUCTURE] = {"structure", LK_WEIGHTS,
                      .help = "heights that make the footprint grey-valued (default flat)"},
};

/* The description lk_NAME and the public function lumik_NAME. */
#define OPERATION(id, form, what, usage)                                                           \
    const lk_operation lk_##id = {                                                                 \
        .name = #id,                                                                               \
        .summary = (what),                                                                         \
        .example = (usage),                                                                        \
        .parameters = parameters,                                                                  \
        .parameter_count = LK_COUNT(parameters),                                                   \
        .option_count = 3,                                                                         \
        .variant = (form),                                                                         \
        .plan = plan_job,                                                                          \
        .run = lk_run_planned,                                                                     \
    };                                                                                             \
    lumik_status lumik_##id(lumik_context *context, const lumik_view *image,                       \
                            const lumik_view *footprint, const lumik_view *out,                    \
                            const lumik_morphology_options *options) {                             \
        return lk_call_with_options(context, &lk_##id, (lk_value[]){{image}, {footprint}, {out}},  \
                                    options);                                                      \
    }

OPERATION(erode, LK_ONE | ERODES_FIRST, "Take the minimum over a footprint",
          "cells.tif -o out.tif --box 3")
OPERATION(dilate, LK_ONE, "Take the maximum over a footprint", "cells.tif -o out.tif --disk 7")
OPERATION(opening, LK_CHAIN | ERODES_FIRST, "Erode, then dilate: removes small bright details",
          "cells.tif -o background.tif --disk 25")
OPERATION(closing, LK_CHAIN, "Dilate, then erode: fills small dark details",
          "cells.tif -o out.tif --disk 3")
OPERATION(white_tophat, LK_BELOW_IMAGE | ERODES_FIRST,
          "Subtract the opening: keeps small bright details", "cells.tif -o spots.tif --disk 10")
OPERATION(black_tophat, LK_ABOVE_IMAGE, "Subtract from the closing: keeps small dark details",
          "cells.tif -o holes.tif --disk 10")
OPERATION(morphological_gradient, LK_DIFFERENCE,
          "Subtract the erosion from the dilation: keeps edges", "cells.tif -o edges.tif --disk 1")
