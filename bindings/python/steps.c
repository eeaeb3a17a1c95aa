/* The steps of a chain, each as (name, pixel type or 0, {parameter: value}). */
#include "call.h"

#include "ops/chain/chain.h"

/* A step's arrays join those of the whole call in one stream. */
static bool take_step(call *self, PyObject *object, call *step, lk_link *link) {
    const char *name;
    long long type;
    PyObject *values;
    if (!PyArg_ParseTuple(object, "sLO!", &name, &type, &PyDict_Type, &values) ||
        !session_check(self->session, lk_find_step(self->session->context, name, &step->operation)))
        return false;
    step->session = self->session;
    step->gpu = self->gpu;
    *link = (lk_link){step->operation, .type = type};
    for (int i = 0; i < step->operation->parameter_count; i++) {
        PyObject *value = PyDict_GetItemString(values, step->operation->parameters[i].name);
        if (value && !take_parameter(step, i, value))
            return false;
        link->values[i] = step->values[i];
    }
    self->gpu = step->gpu;
    return true;
}

bool take_steps(call *self, PyObject *object, lk_value *value) {
    const Py_ssize_t count = PyTuple_Size(object);
    if (count < 0)
        return false;
    if (!(self->steps = PyMem_Calloc(1, sizeof(*self->steps)))) {
        PyErr_NoMemory();
        return false;
    }
    /* The library refuses more steps before it reads any. */
    self->steps->links = (lk_links){self->steps->list, count};
    value->links = &self->steps->links;
    for (Py_ssize_t i = 0; i < count && count <= LUMIK_MAX_STEPS; i++)
        if (!take_step(self, PyTuple_GetItem(object, i), &self->steps->calls[i],
                       &self->steps->list[i]))
            return false;
    return true;
}

void release_steps(call *self) {
    for (int i = 0; self->steps && i < LUMIK_MAX_STEPS; i++)
        release_parameters(&self->steps->calls[i]);
    PyMem_Free(self->steps);
}
