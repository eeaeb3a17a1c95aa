/* lumik._core, whose functions are documented in lumik/_core.pyi. */
#include "binding.h"

/* Of a footprint that the library has made with this status. Ends the session. */
static PyObject *pixels_and_shape(session *owner, lumik_status status, lumik_view *footprint) {
    PyObject *result = NULL;
    if (session_check(owner, status)) {
        PyObject *shape = PyTuple_New(footprint->rank);
        for (int axis = 0; shape && axis < footprint->rank; axis++) {
            PyObject *side = PyLong_FromLongLong(footprint->shape[axis]);
            if (!side || PyTuple_SetItem(shape, axis, side) != 0)
                Py_CLEAR(shape);
        }
        const int64_t size = footprint->shape[0] * footprint->strides[0];
        if (shape)
            result =
                Py_BuildValue("NN", PyByteArray_FromStringAndSize(footprint->data, size), shape);
        lumik_free(footprint);
    }
    session_leave(owner);
    return result;
}

static PyObject *ball(PyObject *module, PyObject *arguments) {
    (void)module;
    double radius;
    int rank;
    session *owner = PyArg_ParseTuple(arguments, "di", &radius, &rank) ? session_enter() : NULL;
    lumik_view made;
    return owner ? pixels_and_shape(owner, lumik_ball(owner->context, radius, rank, &made), &made)
                 : NULL;
}

static PyObject *ellipsoid(PyObject *module, PyObject *arguments) {
    (void)module;
    double r[LUMIK_MAX_RANK];
    if (!PyArg_ParseTuple(arguments, "|ddddd:ellipsoid", r, r + 1, r + 2, r + 3, r + 4))
        return NULL;
    session *owner = session_enter();
    const int64_t rank = PyTuple_Size(arguments);
    lumik_view made;
    return owner ? pixels_and_shape(owner, lumik_ellipsoid(owner->context, r, rank, &made), &made)
                 : NULL;
}

static PyObject *describe_choice(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    session *owner = session_enter();
    if (!owner)
        return NULL;
    const lumik_device device = lumik_context_last_device(owner->context);
    PyObject *result =
        Py_BuildValue("zs", device ? lk_device_names[device - LUMIK_DEVICE_CPU] : NULL,
                      lumik_context_device_reason(owner->context));
    session_leave(owner);
    return result;
}

static PyObject *limit_gpu_memory(PyObject *module, PyObject *size) {
    (void)module;
    const long long bytes = PyLong_AsLongLong(size);
    session *owner = PyErr_Occurred() ? NULL : session_enter();
    if (!owner)
        return NULL;
    const bool accepted = session_limit_gpu_memory(owner, bytes);
    session_leave(owner);
    return accepted ? Py_NewRef(Py_None) : NULL;
}

static PyObject *describe_cpu(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    session *owner = session_enter();
    if (!owner)
        return NULL;
    PyObject *result = Py_BuildValue("sL", lumik_context_isa(owner->context),
                                     (long long)lumik_context_threads(owner->context));
    session_leave(owner);
    return result;
}

static PyObject *describe_gpu(const session *owner, int64_t index) {
    lumik_gpu_info info = {.size = sizeof info};
    if (!session_check(owner, lumik_gpu_describe(owner->context, index, &info)))
        return NULL;
    return Py_BuildValue("LsLLL", (long long)index, info.name, (long long)info.memory,
                         (long long)info.multiprocessors, (long long)info.compute_capability);
}

static PyObject *describe_gpus(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    session *owner = session_enter();
    if (!owner)
        return NULL;
    const int64_t count = lumik_gpu_count(owner->context);
    PyObject *gpus = PyList_New(count);
    for (int64_t i = 0; gpus && i < count; i++) {
        PyObject *gpu = describe_gpu(owner, i);
        if (!gpu || PyList_SetItem(gpus, i, gpu) != 0)
            Py_CLEAR(gpus);
    }
    session_leave(owner);
    return gpus;
}

static PyMethodDef functions[] = {
    {"run", (PyCFunction)(void (*)(void))call_run, METH_FASTCALL, NULL},
    {"ball", ball, METH_VARARGS, NULL},
    {"ellipsoid", ellipsoid, METH_VARARGS, NULL},
    {"describe_choice", describe_choice, METH_NOARGS, NULL},
    {"limit_gpu_memory", limit_gpu_memory, METH_O, NULL},
    {"describe_cpu", describe_cpu, METH_NOARGS, NULL},
    {"describe_gpus", describe_gpus, METH_NOARGS, NULL},
    {"allocate_pinned", pinned_allocate, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "lumik._core",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = session_init() && array_init() ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddFunctions(module, queue_functions) != 0 ||
                   PyModule_AddStringConstant(module, "version", lumik_version()) != 0 ||
                   PyModule_AddIntConstant(module, "max_render_side", LUMIK_MAX_RENDER_SIDE) != 0))
        Py_CLEAR(module);
    return module;
}
