/* What the files of the extension share. Unless a comment says otherwise, a function needs the
 * GIL, and reports a failure by returning false or NULL with a Python exception set. */
#ifndef LK_PYTHON_BINDING_H
#define LK_PYTHON_BINDING_H

#include <Python.h>

#include "core/operation.h"

/* session.c: a context that belongs to one Python thread. */

typedef struct session {
    lumik_context *context;
    struct session *nested; /* for a signal handler that calls lumik during another call */
    bool busy;
    bool gets_signals; /* Python runs signal handlers on its main thread only */
    long process;
    /* Of the running operation. */
    PyThreadState *thread;
    int64_t signals_checked_at;
    bool interrupted;
} session;

bool session_init(void);

/* An idle session of the calling thread, which is busy until session_leave(). */
session *session_enter(void);
void session_leave(session *self);

/* For every session, from its next call on. */
bool session_limit_gpu_memory(const session *self, int64_t bytes);

/* True for LUMIK_OK; otherwise raises the matching exception with the context's message. */
bool session_check(const session *self, lumik_status status);

/* Runs the operation without the GIL. A signal handler that raises stops it if `interruptible`. */
bool session_run(session *self, const lk_operation *operation, const lk_value *values,
                 bool interruptible);

/* array.c: Python arrays as views. */

typedef enum array_role {
    ARRAY_IMAGE,   /* read where it lies */
    ARRAY_OUTPUT,  /* written where it lies */
    ARRAY_SMALL,   /* numbers in any form, converted if lumik cannot read them as they are */
    ARRAY_COLUMN,  /* the same, but converted unless they are floats */
    ARRAY_DOUBLES, /* the same, but always converted to host f64 */
} array_role;

typedef struct array {
    lumik_view view;
    bool is_bool;
    int gpu;           /* where view.memory is LUMIK_MEMORY_CUDA */
    PyObject *object;  /* what `view` describes: the argument, or its conversion */
    PyObject *library; /* the lumik._arrays.Library of `object` */
    PyObject *capsule; /* keeps DLPack memory alive */
    Py_buffer buffer;  /* keeps NumPy memory alive */
} array;

bool array_init(void);

/* `self` starts as all zeros, and needs array_release() whether or not this succeeds. */
bool array_borrow(array *self, PyObject *object, const char *name, array_role role);
void array_release(array *self);

/* The stream that the array's library now queues work on, for the array's GPU. */
bool array_stream(const array *self, void **stream);

/* A new array of the same library, device and shape; of the same type too if `dtype` is None. */
PyObject *array_empty_like(const array *self, PyObject *dtype);

/* Makes every byte of a bool array 0 or 1 again. */
bool array_restore_bool(const array *self);

/* pinned.c: page-locked host memory. */

PyObject *pinned_allocate(PyObject *module, PyObject *size);
bool pinned_contains(const void *address);

/* queue.c: what a frame queue does without a context. */

extern PyMethodDef queue_functions[];

/* call.c: the marshaller. */

PyObject *call_run(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

#endif
