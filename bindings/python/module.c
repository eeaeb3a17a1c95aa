/* lumik._core, whose functions are documented in lumik/_core.pyi. */
#include "binding.h"

static PyObject *ball(PyObject *module, PyObject *arguments) {
    (void)module;
    double radius;
    int rank;
    session *owner = PyArg_ParseTuple(arguments, "di", &radius, &rank) ? session_enter() : NULL;
    if (!owner)
        return NULL;
    PyObject *result = NULL;
    lumik_view footprint;
    if (session_check(owner, lumik_ball(owner->context, radius, rank, &footprint))) {
        const int64_t side = footprint.shape[0], size = side * footprint.strides[0];
        result = Py_BuildValue("NL", PyByteArray_FromStringAndSize(footprint.data, size),
                               (long long)side);
        lumik_free(&footprint);
    }
    session_leave(owner);
    return result;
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
