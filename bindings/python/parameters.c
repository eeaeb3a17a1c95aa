/* Turns Python objects into values, by the kinds of their parameters. */
#include "call.h"

#include <assert.h>
#include <string.h>

static bool wrong_type(const char *name, const char *expected, PyObject *object) {
    PyObject *type = PyType_GetName(Py_TYPE(object));
    if (type)
        PyErr_Format(PyExc_TypeError, "%s must be %s, not %U", name, expected, type);
    Py_XDECREF(type);
    return false;
}

/* Python's own TypeError does not say which argument it means. */
static bool name_the_argument(const char *name, const char *expected, PyObject *object) {
    if (PyErr_ExceptionMatches(PyExc_OverflowError)) {
        PyErr_Format(PyExc_ValueError, "%s is too large", name);
    } else if (PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        wrong_type(name, expected, object);
    }
    return false;
}

static bool take_real(PyObject *object, const char *name, double *value) {
    *value = PyFloat_AsDouble(object);
    return *value != -1 || !PyErr_Occurred() || name_the_argument(name, "a number", object);
}

bool take_integer(PyObject *object, const char *name, int64_t *value) {
    *value = PyLong_AsLongLong(object);
    return *value != -1 || !PyErr_Occurred() || name_the_argument(name, "an integer", object);
}

/* The text lasts as long as the object. */
static bool take_text(PyObject *object, const char *name, const char **text) {
    return PyUnicode_Check(object) ? PyArg_Parse(object, "s", text)
                                   : wrong_type(name, "a string", object);
}

/* From a tuple. One more than any parameter allows is enough to have it refused. */
static bool take_texts(PyObject *object, const char **texts) {
    const Py_ssize_t count = Py_MIN(PyTuple_Size(object), LK_MAX_TEXTS + 1);
    for (Py_ssize_t i = 0; i < count; i++)
        if (!take_text(PyTuple_GetItem(object, i), "a name", texts++))
            return false;
    *texts = NULL;
    return count >= 0;
}

bool take_choice(const call *self, PyObject *object, const char *name, const char *const *choices,
                 int64_t *value) {
    const char *text = NULL;
    return take_text(object, name, &text) &&
           session_check(self->session,
                         lk_choose(self->session->context, name, choices, text, value));
}

/* A lone string stands for a list of one. */
static bool take_choices(const call *self, PyObject *object, const lk_parameter *parameter,
                         int64_t *choices) {
    const char *name = parameter->name;
    PyObject *items = PyUnicode_Check(object) ? PyTuple_Pack(1, object) : PySequence_Tuple(object);
    if (!items)
        return name_the_argument(name, "a sequence of strings", object);
    /* A longer list repeats a choice within this many, which the library refuses. */
    const Py_ssize_t count = Py_MIN(PyTuple_Size(items), LK_MAX_CHOICES);
    bool taken = true;
    for (Py_ssize_t i = 0; taken && i < count; i++)
        taken = take_choice(self, PyTuple_GetItem(items, i), name, parameter->choices, &choices[i]);
    choices[count] = 0;
    Py_DECREF(items);
    return taken;
}

/* Nothing is synchronised, so all the arrays on a GPU must be in the care of one stream. */
static bool join_gpu(call *self, const array *next, const char *name) {
    const array *first = self->gpu.first;
    if (!first) {
        self->gpu.first = next;
        self->gpu.name = name;
        return array_stream(next, &self->gpu.stream);
    }
    if (next->gpu != first->gpu) {
        PyErr_Format(PyExc_ValueError, "%s is on GPU %d but %s is on GPU %d", name, next->gpu,
                     self->gpu.name, first->gpu);
        return false;
    }
    void *stream = self->gpu.stream;
    if (next->library != first->library && !array_stream(next, &stream))
        return false;
    if (stream != self->gpu.stream)
        PyErr_Format(PyExc_ValueError,
                     "%s and %s come from libraries whose current streams differ; make one stream "
                     "current in both",
                     self->gpu.name, name);
    return stream == self->gpu.stream;
}

static array *add_array(call *self) {
    array *added = &self->arrays[self->array_count++];
    *added = (array){0};
    return added;
}

static bool borrow(call *self, array *taken, PyObject *object, const char *name, array_role role) {
    if (!array_borrow(taken, object, name, role))
        return false;
    if (taken->view.memory == LUMIK_MEMORY_CUDA)
        return join_gpu(self, taken, name);
    self->waits |= role == ARRAY_IMAGE || role == ARRAY_OUTPUT;
    return true;
}

static array *take_array(call *self, PyObject *object, const char *name, array_role role) {
    array *taken = add_array(self);
    return borrow(self, taken, object, name, role) ? taken : NULL;
}

static bool take_items(call *self, PyObject *items, const lk_parameter *parameter, array_role role,
                       planes *list) {
    const char *name = parameter->name;
    const Py_ssize_t count = PyTuple_Size(items);
    if (count == 1 && parameter->lowest > 1) { /* the library would take it for a stack */
        PyErr_Format(PyExc_ValueError, "%s is a list of one array; pass a stack as it is", name);
        return false;
    }
    lumik_view *views = PyMem_Calloc(count, sizeof(*views));
    list->arrays = views ? PyMem_Calloc(count, sizeof(*list->arrays)) : NULL;
    if (!list->arrays) {
        PyMem_Free(views);
        PyErr_NoMemory();
        return false;
    }
    list->views = (lk_views){views, count};
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = PyTuple_GetItem(items, i);
        if ((item != Py_None || parameter->required) &&
            !borrow(self, &list->arrays[i], item, name, role))
            return false;
        views[i] = list->arrays[i].view;
    }
    return true;
}

static bool take_planes(call *self, PyObject *object, const lk_parameter *parameter,
                        array_role role, lk_value *value) {
    planes *list = &self->lists[self->list_count++];
    *list = (planes){0};
    value->views = &list->views;
    if (!PyList_Check(object) && !PyTuple_Check(object)) {
        const array *stack = take_array(self, object, parameter->name, role);
        list->views = (lk_views){stack ? &stack->view : NULL, 1};
        return stack != NULL;
    }
    PyObject *items = PySequence_Tuple(object);
    const bool taken = items && take_items(self, items, parameter, role, list);
    Py_XDECREF(items);
    return taken;
}

static array *take_output(call *self, PyObject *object, const char *name) {
    if (object != Py_None) {
        if (self->dtype == Py_None)
            return take_array(self, object, name, ARRAY_OUTPUT);
        PyErr_Format(PyExc_ValueError, "give %s or dtype, not both", name);
        return NULL;
    }
    assert(self->image); /* or else the wrapper gives the output */
    PyObject *made = array_empty_like(self->image, self->dtype);
    array *taken = made ? take_array(self, made, "dtype", ARRAY_OUTPUT) : NULL;
    Py_XDECREF(made);
    return taken;
}

/* A lone number stands for all of `count` axes, and is repeated in `reals`. */
static array *take_per_axis(call *self, PyObject *object, const char *name, int64_t count,
                            double *reals) {
    array *taken = add_array(self);
    if (PyFloat_Check(object) || PyLong_Check(object)) {
        if (!take_real(object, name, reals))
            return NULL;
    } else {
        if (!array_borrow(taken, object, name, ARRAY_DOUBLES))
            return NULL;
        if (taken->view.rank == 1)
            return taken;
        if (taken->view.rank > 1) {
            PyErr_Format(PyExc_ValueError, "%s must be a number, or one number an axis", name);
            return NULL;
        }
        *reals = *(const double *)taken->view.data;
    }
    for (int axis = 1; axis < LUMIK_MAX_RANK; axis++)
        reals[axis] = *reals;
    taken->view = lumik_view_compact(reals, LUMIK_F64, 1, &count);
    return taken;
}

static bool take_per_canvas_axis(call *self, PyObject *object, const char *name, double *reals,
                                 lk_value *value) {
    assert(self->output);
    const long long rank = self->output->view.rank;
    const array *taken = take_per_axis(self, object, name, rank, reals);
    if (!taken)
        return false;
    if (taken->view.shape[0] != rank)
        PyErr_Format(PyExc_ValueError, "%s has %lld values, but the image has %lld axes", name,
                     (long long)taken->view.shape[0], rank);
    value->reals = taken->view.data;
    return taken->view.shape[0] == rank;
}

static array *take_numbers(call *self, PyObject *object, const char *name, array_role role,
                           double *real) {
    array *taken;
    if (PyFloat_Check(object) || PyLong_Check(object)) {
        if (!take_real(object, name, real))
            return NULL;
        taken = add_array(self);
        taken->view = (lumik_view){.data = real, .type = LUMIK_F64};
    } else if (!(taken = take_array(self, object, name, role))) {
        return NULL;
    }
    if (taken->view.rank == 0)
        taken->view.rank = taken->view.shape[0] = 1;
    return taken;
}

/* The struct lies in a bytearray. */
static bool take_results(PyObject *object, lk_value *value) {
    const int64_t size = PyByteArray_Check(object) ? PyByteArray_Size(object) : 0;
    if (size < (int64_t)sizeof(size))
        return wrong_type("results", "a bytearray", object);
    value->results = memcpy(PyByteArray_AsString(object), &size, sizeof(size));
    return true;
}

bool take_parameter(call *self, int index, PyObject *object) {
    const lk_parameter *parameter = &self->operation->parameters[index];
    const char *name = parameter->name;
    lk_value *value = &self->values[index];
    double *reals = self->storage[index].reals;
    *value = (lk_value){.integer = 0};
    if (object == Py_None && !parameter->required && parameter->kind != LK_OUTPUT)
        return true;

    const array *taken = NULL;
    switch (parameter->kind) {
    case LK_REAL:
        return take_real(object, name, &value->real);
    case LK_POSITIVE:
        if (!take_real(object, name, &value->real))
            return false;
        value->real = value->real ? value->real : -0.0;
        return true;
    case LK_SWITCH:
        return take_integer(object, name, &value->integer);
    case LK_NATURAL:
    case LK_SIGN:
        if (!take_integer(object, name, &value->integer))
            return false;
        value->integer = value->integer ? value->integer : LK_GIVEN_ZERO;
        return true;
    case LK_RESULTS:
        self->waits = true;
        return take_results(object, value);
    case LK_CHOICES:
        value->integers = self->storage[index].choices;
        return take_choices(self, object, parameter, self->storage[index].choices);
    case LK_PLANES:
        return take_planes(self, object, parameter, parameter->required ? ARRAY_IMAGE : ARRAY_SMALL,
                           value);
    case LK_OUTPUT_PLANES:
        return take_planes(self, object, parameter, ARRAY_OUTPUT, value);
    case LK_LINKS:
        return take_steps(self, object, value);
    case LK_BYTES:
        self->storage[index].bytes = (lk_bytes){PyBytes_AsString(object), PyBytes_Size(object)};
        value->bytes = &self->storage[index].bytes;
        return value->bytes->data != NULL;
    case LK_TEXT:
        return take_text(object, name, &value->text);
    case LK_TEXTS:
        value->texts = self->storage[index].texts;
        return take_texts(object, self->storage[index].texts);
    case LK_PREPARED:
        value->prepared = PyCapsule_GetPointer(object, parameter->object_type->name);
        return value->prepared != NULL;
    case LK_NEW_PREPARED:
        self->makes = parameter->object_type;
        value->made = &self->made;
        return true;
    case LK_PER_CANVAS_AXIS:
        return take_per_canvas_axis(self, object, name, reals, value);
    case LK_CHOICE:
        return take_choice(self, object, name, parameter->choices, &value->integer);
    case LK_IMAGE:
        taken = take_array(self, object, name, ARRAY_IMAGE);
        if (!self->image)
            self->image = taken;
        break;
    case LK_COLUMN:
        taken = take_numbers(self, object, name, ARRAY_COLUMN, reals);
        break;
    case LK_MAP:
        taken = take_numbers(self, object, name, ARRAY_SMALL, reals);
        break;
    case LK_LIKE:
        taken = take_array(self, object, name, ARRAY_IMAGE);
        break;
    case LK_ANY_OUTPUT:
    case LK_CANVAS:
        taken = self->output = take_array(self, object, name, ARRAY_OUTPUT);
        break;
    case LK_OUTPUT:
        taken = self->output = take_output(self, object, name);
        break;
    case LK_WEIGHTS:
    case LK_FOOTPRINT:
        taken = take_array(self, object, name, ARRAY_SMALL);
        break;
    case LK_PER_AXIS:
        taken = take_per_axis(self, object, name, 2, reals);
        break;
    }
    value->view = taken ? &taken->view : NULL;
    return taken != NULL;
}

void release_parameters(call *self) {
    for (int i = 0; i < self->array_count; i++)
        array_release(&self->arrays[i]);
    for (const planes *list = self->lists; list < self->lists + self->list_count; list++) {
        if (!list->arrays)
            continue;
        for (int64_t i = 0; i < list->views.count; i++)
            array_release(&list->arrays[i]);
        PyMem_Free(list->arrays);
        PyMem_Free((void *)list->views.list);
    }
}
