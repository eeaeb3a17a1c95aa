/* One marshaller for every operation, driven by the kinds of its parameters. */
#include "call.h"

/* The arguments of _core.run(). The operation's own follow, in the order of its description. */
enum { OPERATION, DTYPE, DEVICE, THREADS, FIRST_PARAMETER };

static bool configure_context(const call *self, PyObject *device_name, PyObject *thread_count) {
    int64_t device = LUMIK_DEVICE_DEFAULT, threads = 0;
    if (device_name != Py_None &&
        !take_choice(self, device_name, "device", lk_device_names, &device))
        return false;
    if (thread_count != Py_None && !take_integer(thread_count, "threads", &threads))
        return false;

    const session *owner = self->session;
    lumik_context *context = owner->context;
    lumik_context_set_stream(context, self->gpu.stream);
    /* A change of GPU frees the context's memory on it, so work on the CPU leaves it alone. */
    if (self->gpu.first || device == LUMIK_DEVICE_CUDA || device == LUMIK_DEVICE_AUTO)
        lumik_context_set_gpu(context, self->gpu.first ? self->gpu.first->gpu : 0);
    return session_check(owner, lumik_context_set_device(context, (lumik_device)device)) &&
           session_check(owner, lumik_context_set_threads(context, threads));
}

static void destroy_prepared(PyObject *capsule) {
    const lk_object_type *type = PyCapsule_GetContext(capsule);
    type->destroy(PyCapsule_GetPointer(capsule, type->name));
}

static PyObject *wrap_prepared(const lk_object_type *type, void *prepared) {
    PyObject *capsule = PyCapsule_New(prepared, type->name, destroy_prepared);
    if (capsule)
        PyCapsule_SetContext(capsule, (void *)type);
    else
        type->destroy(prepared);
    return capsule;
}

static PyObject *marshal_and_run(call *self, PyObject *const *arguments) {
    for (int i = 0; i < self->operation->parameter_count; i++)
        if (!take_parameter(self, i, arguments[FIRST_PARAMETER + i]))
            return NULL;
    if (!configure_context(self, arguments[DEVICE], arguments[THREADS]))
        return NULL;

    if (!session_run(self->session, self->operation, self->values, self->waits && !self->makes))
        return NULL;
    if (self->makes)
        return wrap_prepared(self->makes, self->made);
    const array *output = self->output;
    if (output && output->is_bool && !array_restore_bool(output))
        return NULL;
    return Py_NewRef(output ? output->object : Py_None);
}

static const lk_operation *find_operation(PyObject *const *arguments, Py_ssize_t count) {
    const char *name = count ? PyUnicode_AsUTF8AndSize(arguments[OPERATION], NULL) : "";
    if (!name)
        return NULL;
    const lk_operation *found = lk_find_operation(name);
    if (found && count == FIRST_PARAMETER + found->parameter_count)
        return found;
    PyErr_Format(PyExc_TypeError, "no operation '%s' takes these %zd arguments", name, count);
    return NULL;
}

PyObject *call_run(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    (void)module;
    call self; /* kilobytes, of which a call touches few: not cleared as a whole */
    if (!(self.operation = find_operation(arguments, count)) || !(self.session = session_enter()))
        return NULL;
    self.dtype = arguments[DTYPE];
    self.array_count = self.list_count = 0;
    self.waits = false;
    self.makes = NULL;
    self.image = self.output = self.gpu.first = NULL;
    self.gpu.stream = self.steps = NULL;

    PyObject *result = marshal_and_run(&self, arguments);

    /* A producer's capsule destructor need not expect a pending exception. */
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    release_steps(&self);
    release_parameters(&self);
    PyErr_Restore(type, error, traceback);
    session_leave(self.session);
    return result;
}
