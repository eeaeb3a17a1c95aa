/* Each Python thread keeps a context, so that its scratch memory serves call after call. */
#include "binding.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Taking the GIL can mean waiting 5 ms for another thread, so it is done seldom. */
#define SIGNAL_CHECKS_PER_SECOND 10

static PyObject *thread_key;
static int64_t gpu_memory;

bool session_init(void) {
    thread_key = PyUnicode_InternFromString("lumik.session");
    return thread_key != NULL;
}

/* Python also clears the state of threads that did not end: daemons at exit, and all the others
 * after a fork. Their contexts may be in use, or hold the parent's GPU memory, and are left. */
static void destroy_sessions(PyObject *capsule) {
    session *self = PyCapsule_GetPointer(capsule, NULL);
    while (self && !self->busy && self->process == getpid()) {
        session *nested = self->nested;
        lumik_context_destroy(self->context);
        free(self);
        self = nested;
    }
}

static bool find_out_if_main_thread(bool *is_main) {
    PyObject *threading = PyImport_ImportModule("threading");
    PyObject *thread = threading ? PyObject_CallMethod(threading, "main_thread", NULL) : NULL;
    PyObject *ident = thread ? PyObject_GetAttrString(thread, "ident") : NULL;
    *is_main = ident && PyLong_AsUnsignedLong(ident) == PyThread_get_thread_ident();
    Py_XDECREF(ident);
    Py_XDECREF(thread);
    Py_XDECREF(threading);
    return !PyErr_Occurred();
}

static session *create_session(void) {
    bool is_main;
    if (!find_out_if_main_thread(&is_main))
        return NULL;
    session *self = malloc(sizeof *self);
    lumik_context *context = self ? lumik_context_create() : NULL;
    if (!context) {
        free(self);
        PyErr_NoMemory();
        return NULL;
    }
    *self = (session){.context = context, .gets_signals = is_main, .process = getpid()};
    return self;
}

static session *first_session(void) {
    PyObject *locals = PyThreadState_GetDict();
    if (!locals) {
        PyErr_NoMemory();
        return NULL;
    }
    PyObject *capsule = PyDict_GetItem(locals, thread_key);
    if (capsule)
        return PyCapsule_GetPointer(capsule, NULL);

    session *self = create_session();
    if (!self)
        return NULL;
    capsule = PyCapsule_New(self, NULL, destroy_sessions);
    if (!capsule) {
        lumik_context_destroy(self->context);
        free(self);
        return NULL;
    }
    const bool stored = PyDict_SetItem(locals, thread_key, capsule) == 0;
    Py_DECREF(capsule);
    return stored ? self : NULL;
}

session *session_enter(void) {
    session *self = first_session();
    while (self && self->busy) {
        if (!self->nested)
            self->nested = create_session();
        self = self->nested;
    }
    if (!self)
        return NULL;
    /* Nothing carries over from the previous call, whose stream may be gone by now. */
    lumik_context_set_device(self->context, LUMIK_DEVICE_DEFAULT);
    lumik_context_set_threads(self->context, 0);
    lumik_context_set_stream(self->context, NULL);
    lumik_context_set_gpu_memory(self->context, gpu_memory);
    self->busy = true;
    return self;
}

void session_leave(session *self) {
    self->busy = false;
}

bool session_limit_gpu_memory(const session *self, int64_t bytes) {
    if (!session_check(self, lumik_context_set_gpu_memory(self->context, bytes)))
        return false;
    gpu_memory = bytes;
    return true;
}

static PyObject *exception_for(lumik_status status) {
    switch (status) {
    case LUMIK_ERROR_ARGUMENT:
        return PyExc_ValueError;
    case LUMIK_ERROR_TYPE:
        return PyExc_TypeError;
    case LUMIK_ERROR_MEMORY:
        return PyExc_MemoryError;
    default:
        return PyExc_RuntimeError;
    }
}

bool session_check(const session *self, lumik_status status) {
    /* PyErr_Format, unlike PyErr_SetString, accepts a message cut inside a UTF-8 sequence. */
    if (status != LUMIK_OK)
        PyErr_Format(exception_for(status), "%s", lumik_context_error(self->context));
    return status == LUMIK_OK;
}

static int64_t current_tick(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * SIGNAL_CHECKS_PER_SECOND +
           now.tv_nsec / (1000000000 / SIGNAL_CHECKS_PER_SECOND);
}

/* The progress callback: entered without the GIL, after every tile. */
static int check_signals(void *user, double done) {
    (void)done;
    session *self = user;
    const int64_t tick = current_tick();
    if (tick != self->signals_checked_at && !self->interrupted) {
        self->signals_checked_at = tick;
        PyEval_RestoreThread(self->thread);
        self->interrupted = PyErr_CheckSignals() != 0;
        self->thread = PyEval_SaveThread();
    }
    return self->interrupted;
}

bool session_run(session *self, const lk_operation *operation, const lk_value *values,
                 bool interruptible) {
    const bool watch = interruptible && self->gets_signals;
    lumik_context_set_progress(self->context, watch ? check_signals : NULL, self);
    self->signals_checked_at = watch ? current_tick() : 0;
    self->interrupted = false;

    self->thread = PyEval_SaveThread();
    const lumik_status status = lk_call(self->context, operation, values);
    PyEval_RestoreThread(self->thread);

    lumik_context_set_progress(self->context, NULL, NULL);
    return !self->interrupted && session_check(self, status);
}
