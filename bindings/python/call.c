/* One marshaller for every operation, driven by the kinds of its parameters. */
#include "binding.h"

#include <assert.h>
#include <string.h>

/* The arguments of _core.run(). The operation's own follow, in the order of its description. */
enum { OPERATION, DTYPE, DEVICE, THREADS, FIRST_PARAMETER };

typedef struct call {
    session *session;
    const lk_operation *operation;
    PyObject *dtype;
    lk_value values[LK_MAX_PARAMETERS];

    array arrays[LK_MAX_PARAMETERS];
    int array_count;
    const array *image, *output;

    /* The first array on a GPU decides which GPU and stream do the work. */
    const array *on_gpu;
    const char *on_gpu_name;
    void *stream;

    double reals[LK_MAX_PARAMETERS][LUMIK_MAX_RANK]; /* that lone numbers stand for */
} call;

static bool wrong_type(const char *name, const char *expected, PyObject *object) {
    PyObject *type = PyType_GetName(Py_TYPE(object));
    if (type)
        PyErr_Format(PyExc_TypeError, "%s must be %s, not %U", name, expected, type);
    Py_XDECREF(type);
    return false;
}

/* Python's own TypeError for a number does not say which argument it means. */
static bool name_failed_number(const char *name, const char *expected, PyObject *object) {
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
    return *value != -1 || !PyErr_Occurred() || name_failed_number(name, "a number", object);
}

static bool take_integer(PyObject *object, const char *name, int64_t *value) {
    *value = PyLong_AsLongLong(object);
    return *value != -1 || !PyErr_Occurred() || name_failed_number(name, "an integer", object);
}

static bool take_choice(const call *self, PyObject *object, const char *name,
                        const char *const *choices, int64_t *value) {
    if (!PyUnicode_Check(object))
        return wrong_type(name, "a string", object);
    const char *text;
    return PyArg_Parse(object, "s", &text) &&
           session_check(self->session,
                         lk_choose(self->session->context, name, choices, text, value));
}

/* Nothing is synchronised, so all the arrays on a GPU must be in the care of one stream. */
static bool join_gpu(call *self, const array *next, const char *name) {
    const array *first = self->on_gpu;
    if (!first) {
        self->on_gpu = next;
        self->on_gpu_name = name;
        return array_stream(next, &self->stream);
    }
    if (next->gpu != first->gpu) {
        PyErr_Format(PyExc_ValueError, "%s is on GPU %d but %s is on GPU %d", name, next->gpu,
                     self->on_gpu_name, first->gpu);
        return false;
    }
    void *stream = self->stream;
    if (next->library != first->library && !array_stream(next, &stream))
        return false;
    if (stream != self->stream)
        PyErr_Format(PyExc_ValueError,
                     "%s and %s come from libraries whose current streams differ; make one stream "
                     "current in both",
                     self->on_gpu_name, name);
    return stream == self->stream;
}

static array *add_array(call *self) {
    array *added = &self->arrays[self->array_count++];
    *added = (array){0};
    return added;
}

static array *take_array(call *self, PyObject *object, const char *name, array_role role) {
    array *taken = add_array(self);
    if (!array_borrow(taken, object, name, role))
        return NULL;
    return taken->view.memory != LUMIK_MEMORY_CUDA || join_gpu(self, taken, name) ? taken : NULL;
}

static array *take_output(call *self, PyObject *object, const char *name) {
    if (object != Py_None) {
        if (self->dtype == Py_None)
            return take_array(self, object, name, ARRAY_OUTPUT);
        PyErr_Format(PyExc_ValueError, "give %s or dtype, not both", name);
        return NULL;
    }
    assert(self->image); /* the first parameter of every operation with an LK_OUTPUT */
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

static array *take_column(call *self, PyObject *object, const char *name, double *real) {
    array *taken;
    if (PyFloat_Check(object) || PyLong_Check(object)) {
        if (!take_real(object, name, real))
            return NULL;
        taken = add_array(self);
        taken->view = (lumik_view){.data = real, .type = LUMIK_F64};
    } else if (!(taken = take_array(self, object, name, ARRAY_COLUMN))) {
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

static bool take_parameter(call *self, int index, PyObject *object) {
    const lk_parameter *parameter = &self->operation->parameters[index];
    const char *name = parameter->name;
    lk_value *value = &self->values[index];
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
    case LK_RESULTS:
        return take_results(object, value);
    case LK_PER_CANVAS_AXIS:
        return take_per_canvas_axis(self, object, name, self->reals[index], value);
    case LK_CHOICE:
        return take_choice(self, object, name, parameter->choices, &value->integer);
    case LK_IMAGE:
        taken = take_array(self, object, name, ARRAY_IMAGE);
        if (!self->image)
            self->image = taken;
        break;
    case LK_COLUMN:
        taken = take_column(self, object, name, self->reals[index]);
        break;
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
        taken = take_per_axis(self, object, name, 2, self->reals[index]);
        break;
    }
    value->view = taken ? &taken->view : NULL;
    return taken != NULL;
}

static bool configure_context(const call *self, PyObject *device_name, PyObject *thread_count) {
    int64_t device = LUMIK_DEVICE_DEFAULT, threads = 0;
    if (device_name != Py_None &&
        !take_choice(self, device_name, "device", lk_device_names, &device))
        return false;
    if (thread_count != Py_None && !take_integer(thread_count, "threads", &threads))
        return false;

    const session *owner = self->session;
    lumik_context *context = owner->context;
    lumik_context_set_stream(context, self->stream);
    /* A change of GPU frees the context's memory on it, so work on the CPU leaves it alone. */
    if (self->on_gpu || device == LUMIK_DEVICE_CUDA || device == LUMIK_DEVICE_AUTO)
        lumik_context_set_gpu(context, self->on_gpu ? self->on_gpu->gpu : 0);
    return session_check(owner, lumik_context_set_device(context, (lumik_device)device)) &&
           session_check(owner, lumik_context_set_threads(context, threads));
}

static PyObject *marshal_and_run(call *self, PyObject *const *arguments) {
    for (int i = 0; i < self->operation->parameter_count; i++)
        if (!take_parameter(self, i, arguments[FIRST_PARAMETER + i]))
            return NULL;
    if (!configure_context(self, arguments[DEVICE], arguments[THREADS]))
        return NULL;

    const array *output = self->output;
    assert(output);
    const bool only_queues = self->image && self->image->view.memory == LUMIK_MEMORY_CUDA &&
                             output->view.memory == LUMIK_MEMORY_CUDA;
    if (!session_run(self->session, self->operation, self->values, !only_queues))
        return NULL;
    if (output->is_bool && !array_restore_bool(output))
        return NULL;
    return Py_NewRef(output->object);
}

static const lk_operation *find_operation(PyObject *const *arguments, Py_ssize_t count) {
    const char *name = count ? PyUnicode_AsUTF8AndSize(arguments[OPERATION], NULL) : "";
    if (!name)
        return NULL;
    for (const lk_operation *const *each = lk_operations; *each; each++)
        if (count == FIRST_PARAMETER + (*each)->parameter_count && strcmp((*each)->name, name) == 0)
            return *each;
    PyErr_Format(PyExc_TypeError, "no operation '%s' takes these %zd arguments", name, count);
    return NULL;
}

PyObject *call_run(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    (void)module;
    call self; /* kilobytes, of which a call touches few: not cleared as a whole */
    if (!(self.operation = find_operation(arguments, count)) || !(self.session = session_enter()))
        return NULL;
    self.dtype = arguments[DTYPE];
    self.array_count = 0;
    self.image = self.output = self.on_gpu = NULL;
    self.stream = NULL;

    PyObject *result = marshal_and_run(&self, arguments);

    /* A producer's capsule destructor need not expect a pending exception. */
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    for (int i = 0; i < self.array_count; i++)
        array_release(&self.arrays[i]);
    PyErr_Restore(type, error, traceback);
    session_leave(self.session);
    return result;
}
