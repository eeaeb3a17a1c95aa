/* Turns arrays into values, by the kinds of their parameters. */
#include "call.h"

#include <string.h>

#include "core/util.h"

static const layout as_it_lies;

static const lumik_view *keep(lumik_view view) {
    return memcpy(mxMalloc(sizeof(view)), &view, sizeof(view));
}

static const double *take_per_canvas_axis(const call *self, const mxArray *array,
                                          const char *name) {
    const int64_t rank = self->canvas ? self->canvas->rank : 0;
    const lumik_view reals = take_per_axis(array, name, rank, self->layout.upright);
    if (reals.shape[0] != rank)
        fail(LUMIK_ERROR_ARGUMENT, "%s has %lld values, but the image has %d dimensions", name,
             (long long)reals.shape[0], (int)rank);
    return reals.data;
}

static lumik_view add_output(call *self, int64_t class, int64_t count, const mwSize *sizes,
                             layout how) {
    mxArray *output = self->outputs[self->output_count++] = new_array(class, count, sizes);
    return lay_out(mxGetData(output), class, count, sizes, how);
}

static lumik_view take_output(call *self, const mxArray *class) {
    const mxArray *image = self->image;
    if (!image)
        fail(LUMIK_ERROR_ARGUMENT, "the image must come before its output");
    return add_output(self, is_default(class) ? class_of(image, "image") : take_class(class),
                      (int64_t)mxGetNumberOfDimensions(image), mxGetDimensions(image),
                      self->layout);
}

/* From {class, size}. The view has an axis for each entry of the size, even a trailing 1. */
static lumik_view take_described(call *self, const mxArray *cell, const lk_parameter *parameter) {
    if (!mxIsCell(cell) || mxGetNumberOfElements(cell) != 2)
        refuse(cell, parameter->name, "{class, size}");
    const int64_t class = take_class(mxGetCell(cell, 0));
    const lumik_view size = take_column(mxGetCell(cell, 1), "shape");
    const int64_t count = size.shape[0];
    if (count < 1 || count > LUMIK_MAX_RANK)
        fail(LUMIK_ERROR_ARGUMENT, "shape must have 1 to %d values", LUMIK_MAX_RANK);
    mwSize sizes[LUMIK_MAX_RANK];
    for (int64_t i = 0; i < count; i++) {
        const double side = value_at(&size, i);
        if (!(side >= 0 && side <= 0x1p53) || side != (double)(int64_t)side)
            fail(LUMIK_ERROR_ARGUMENT, "shape has %g, but must have whole numbers from 0 up", side);
        sizes[i] = (mwSize)side;
    }
    /* Tables of results have their fields side by side, whatever the layout of the images. */
    const layout how = {.upright = self->layout.upright && parameter->kind != LK_ANY_OUTPUT};
    return parameter->kind == LK_LIKE ? lay_out(NULL, class, count, sizes, how)
                                      : add_output(self, class, count, sizes, how);
}

static void *take_results(call *self, const mxArray *field_count, const char *name) {
    const int64_t words = 1 + lk_clamp(take_integer(field_count, name), 0, 64);
    mxArray *record = mxCreateNumericMatrix(1, (mwSize)words, mxINT64_CLASS, mxREAL);
    self->outputs[self->output_count++] = record;
    int64_t *fields = mxGetData(record);
    fields[0] = words * (int64_t)sizeof(*fields);
    return fields;
}

static const lk_views *append(const call *self, const lk_views *so_far, lumik_view view) {
    lk_views *views = (lk_views *)so_far;
    if (!views) {
        views = mxCalloc(1, sizeof(*views));
        views->list = mxCalloc(self->pair_count, sizeof(*views->list));
    }
    ((lumik_view *)views->list)[views->count++] = view;
    return views;
}

static lumik_view take_plane(const call *self, const mxArray *array,
                             const lk_parameter *parameter) {
    const char *name = parameter->name;
    if (parameter->required)
        return view_of(array, name, self->layout);
    return is_default(array) ? (lumik_view){0}
                             : view_of(as_numbers(array, name, false), name, self->layout);
}

static size_t length_of_cell(const mxArray *array, const char *name) {
    if (!mxIsCell(array))
        refuse(array, name, "a cell of texts");
    return mxGetNumberOfElements(array);
}

static const int64_t *take_choices(const mxArray *array, const lk_parameter *parameter) {
    const size_t count = length_of_cell(array, parameter->name);
    int64_t *choices = mxCalloc(count + 1, sizeof(*choices));
    for (size_t i = 0; i < count; i++)
        choices[i] = take_choice(mxGetCell(array, (mwIndex)i), parameter->name, parameter->choices);
    return choices;
}

static const char *const *take_texts(const mxArray *array, const char *name) {
    const size_t count = length_of_cell(array, name);
    const char **texts = mxCalloc(count + 1, sizeof(*texts));
    for (size_t i = 0; i < count; i++)
        texts[i] = take_text(mxGetCell(array, (mwIndex)i), name);
    return texts;
}

static const lk_bytes *take_bytes(const mxArray *array, const char *name) {
    if (!mxIsInt64(array) || mxIsComplex(array))
        refuse(array, name, "int64");
    lk_bytes *bytes = mxMalloc(sizeof(*bytes));
    *bytes =
        (lk_bytes){mxGetData(array), (int64_t)(mxGetNumberOfElements(array) * sizeof(int64_t))};
    return bytes;
}

static lk_value take_value(call *self, const lk_parameter *parameter, const mxArray *array,
                           lk_value earlier) {
    const char *name = parameter->name;
    if (is_default(array) && !parameter->required && parameter->kind != LK_PLANES)
        return (lk_value){0};
    switch (parameter->kind) {
    case LK_IMAGE:
        return (lk_value){keep(view_of(array, name, self->layout))};
    case LK_MAP:
        return (lk_value){keep(view_of(as_numbers(array, name, false), name, self->layout))};
    case LK_WEIGHTS:
    case LK_FOOTPRINT:
        return (lk_value){keep(view_of(as_numbers(array, name, false), name, as_it_lies))};
    case LK_COLUMN:
        return (lk_value){keep(take_column(array, name))};
    case LK_PER_AXIS:
        return (lk_value){keep(take_per_axis(array, name, 2, self->layout.upright))};
    case LK_PER_CANVAS_AXIS:
        return (lk_value){.reals = take_per_canvas_axis(self, array, name)};
    case LK_OUTPUT:
        return (lk_value){keep(take_output(self, array))};
    case LK_CANVAS:
        return (lk_value){self->canvas = keep(take_described(self, array, parameter))};
    case LK_ANY_OUTPUT:
    case LK_LIKE:
        return (lk_value){keep(take_described(self, array, parameter))};
    case LK_PLANES:
        return (lk_value){.views = append(self, earlier.views, take_plane(self, array, parameter))};
    case LK_OUTPUT_PLANES:
        return (lk_value){.views =
                              append(self, earlier.views, take_described(self, array, parameter))};
    case LK_REAL:
        return (lk_value){.real = take_real(array, name)};
    case LK_POSITIVE: {
        const double real = take_real(array, name);
        return (lk_value){.real = real ? real : -0.0};
    }
    case LK_NATURAL:
    case LK_SIGN: {
        const int64_t integer = take_integer(array, name);
        return (lk_value){.integer = integer ? integer : LK_GIVEN_ZERO};
    }
    case LK_SWITCH:
        return (lk_value){.integer = take_integer(array, name)};
    case LK_CHOICE:
        return (lk_value){.integer = take_choice(array, name, parameter->choices)};
    case LK_CHOICES:
        return (lk_value){.integers = take_choices(array, parameter)};
    case LK_RESULTS:
        return (lk_value){.results = take_results(self, array, name)};
    case LK_BYTES:
        return (lk_value){.bytes = take_bytes(array, name)};
    case LK_TEXT:
        return (lk_value){.text = take_text(array, name)};
    case LK_TEXTS:
        return (lk_value){.texts = take_texts(array, name)};
    case LK_PREPARED:
        return (lk_value){.prepared = object_find(array, parameter->object_type->name)};
    case LK_LINKS:
        return (lk_value){.links = take_steps(array)};
    case LK_NEW_PREPARED:
        break;
    }
    return (lk_value){0};
}

/* Parameters that share a name, as the spacings do, take their pairs in turn. */
static int find_parameter(const call *self, const char *name) {
    int found = -1;
    for (int i = 0; i < self->operation->parameter_count; i++)
        if (!strcmp(self->operation->parameters[i].name, name) && (found < 0 || self->given[found]))
            found = i;
    if (found < 0)
        fail(LUMIK_ERROR_ARGUMENT, "%s has no parameter '%s'", self->operation->name, name);
    return found;
}

void take_parameter(call *self, const char *name, const mxArray *array) {
    const int index = find_parameter(self, name);
    const lk_parameter *parameter = &self->operation->parameters[index];
    self->values[index] = take_value(self, parameter, array, self->values[index]);
    self->given[index] = true;
    if (!index && (parameter->kind == LK_IMAGE || parameter->kind == LK_MAP))
        self->image = as_numbers(array, name, false);
}
