/* erode, dilate and the operations made of them. */
#include <float.h>
#include <math.h>

#include "reference.h"

typedef struct Morphology {
    const Call *call;
    Stack stack;
    Window erosion, dilation;
    bool flat, ignore;
    double constant;
    /* The unrounded image between the two steps of an opening or a closing. */
    double *between;
    bool *known;
} Morphology;

typedef enum Step { EROSION, DILATION } Step;

static bool is_below(double a, double b) {
    return a < b || (a == b && signbit(a) && !signbit(b));
}

/* What a tap outside the image sees. NaN takes no part. */
static double outside_value(const Morphology *morphology, Step step) {
    if (!morphology->ignore)
        return morphology->constant;
    if (morphology->erosion.has_centre)
        return NAN;
    const int64_t type = morphology->flat ? morphology->call->image.type : LUMIK_F64;
    return step == DILATION ? type_lowest(type) : type_highest(type);
}

static double combine(const Morphology *morphology, Step step, double best, double value,
                      double height) {
    if (!morphology->flat)
        value += step == DILATION ? height : -height;
    const bool better = step == DILATION ? is_below(best, value) : is_below(value, best);
    return better || isnan(best) ? value : best;
}

static double first_step(const Morphology *morphology, Step step, Point at) {
    const Window *window = step == DILATION ? &morphology->dilation : &morphology->erosion;
    const Image *image = &morphology->call->image;
    const double outside = outside_value(morphology, step);
    double best = NAN;
    for (const Tap *tap = window->taps; tap < window->taps + window->count; tap++) {
        Point source;
        const double value = window_source(window, tap, at, &source)
                                 ? get_pixel(image, index_of(morphology->stack, source))
                                 : outside;
        best = combine(morphology, step, best, value, tap->weight);
    }
    return best;
}

static double remembered_first_step(const Morphology *morphology, Step step, Point at) {
    if (!morphology->known)
        return first_step(morphology, step, at);
    const int64_t index = index_of(morphology->stack, at);
    if (!morphology->known[index])
        morphology->between[index] = first_step(morphology, step, at);
    morphology->known[index] = true;
    return morphology->between[index];
}

/* `step`, applied to the result of its opposite. */
static double second_step(const Morphology *morphology, Step step, Point at) {
    const Window *window = step == DILATION ? &morphology->dilation : &morphology->erosion;
    const Step first = step == DILATION ? EROSION : DILATION;
    const double outside = outside_value(morphology, step);
    double best = NAN;
    for (const Tap *tap = window->taps; tap < window->taps + window->count; tap++) {
        Point source;
        const double value = window_source(window, tap, at, &source)
                                 ? remembered_first_step(morphology, first, source)
                                 : outside;
        best = combine(morphology, step, best, value, tap->weight);
    }
    return best;
}

/* The operands of an f32 image may each be rounded to f32 first. */
static Expected difference(const Morphology *morphology, double a, double b) {
    const bool rounded = morphology->call->image.type == LUMIK_F32;
    return (Expected){a - b, rounded ? FLT_EPSILON * (fabs(a) + fabs(b)) : 0};
}

static Expected morphology_at(const void *state, Point at) {
    const Morphology *morphology = state;
    const double pixel = get_pixel(&morphology->call->image, index_of(morphology->stack, at));
    switch (morphology->call->operation) {
    case ERODE:
        return (Expected){first_step(morphology, EROSION, at), 0};
    case DILATE:
        return (Expected){first_step(morphology, DILATION, at), 0};
    case OPENING:
        return (Expected){second_step(morphology, DILATION, at), 0};
    case CLOSING:
        return (Expected){second_step(morphology, EROSION, at), 0};
    case WHITE_TOPHAT:
        return difference(morphology, pixel, second_step(morphology, DILATION, at));
    case BLACK_TOPHAT:
        return difference(morphology, second_step(morphology, EROSION, at), pixel);
    default:
        return difference(morphology, first_step(morphology, DILATION, at),
                          first_step(morphology, EROSION, at));
    }
}

Reference morphology_reference(const Call *call) {
    const lumik_border border = call->border ? call->border : LUMIK_BORDER_IGNORE;
    const Stack stack = stack_of(call);
    Morphology *morphology = scratch(sizeof *morphology);
    *morphology = (Morphology){
        .call = call,
        .stack = stack,
        .erosion = window_new(&call->kernel, &call->structure, false, stack, border),
        .dilation = window_new(&call->kernel, &call->structure, true, stack, border),
        .flat = !call->structure.rank,
        .ignore = border == LUMIK_BORDER_IGNORE,
        .constant = as_pixel(call->image.type, call->constant),
    };
    const int64_t taps = morphology->erosion.count, count = pixel_count(&call->image);
    const int64_t cost = call->operation == ERODE || call->operation == DILATE ? taps : 2 * taps;
    Reference reference = {morphology_at, morphology, cost, cost, morphology->flat};
    if (has_two_steps(call->operation)) {
        morphology->known = new_flags(count);
        morphology->between = morphology->known ? scratch(count * (int64_t)sizeof(double)) : NULL;
        reference.lone_cost = taps * (1 + taps);
    }
    return reference;
}
