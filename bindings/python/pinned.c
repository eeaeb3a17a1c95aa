/* Page-locked blocks. They are listed, so that any array that views one is known to be pinned. */
#include "binding.h"

#include <stdlib.h>

typedef struct block {
    lumik_view bytes;
    struct block *next;
} block;

static block *blocks; /* guarded by the GIL */

bool pinned_contains(const void *address) {
    for (const block *each = blocks; each; each = each->next)
        if ((uintptr_t)address - (uintptr_t)each->bytes.data < (uintptr_t)each->bytes.shape[0])
            return true;
    return false;
}

static void destroy_block(PyObject *capsule) {
    block *self = PyCapsule_GetPointer(capsule, NULL);
    for (block **link = &blocks; *link; link = &(*link)->next)
        if (*link == self) {
            *link = self->next;
            break;
        }
    lumik_free(&self->bytes);
    free(self);
}

static bool fill_block(block *self, int64_t size) {
    session *owner = session_enter();
    if (!owner)
        return false;
    const lumik_view like = {.type = LUMIK_U8, .rank = 1, .shape = {size}};
    PyThreadState *thread = PyEval_SaveThread();
    const lumik_status status =
        lumik_allocate(owner->context, &like, LUMIK_MEMORY_PINNED, &self->bytes);
    PyEval_RestoreThread(thread);
    const bool filled = session_check(owner, status);
    session_leave(owner);
    return filled;
}

PyObject *pinned_allocate(PyObject *module, PyObject *size) {
    (void)module;
    long long bytes;
    if (!PyArg_Parse(size, "L", &bytes))
        return NULL;
    block *self = calloc(1, sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    PyObject *capsule = fill_block(self, bytes) ? PyCapsule_New(self, NULL, destroy_block) : NULL;
    if (!capsule) {
        lumik_free(&self->bytes);
        free(self);
        return NULL;
    }
    self->next = blocks;
    blocks = self;
    return Py_BuildValue("NN", capsule, PyLong_FromVoidPtr(self->bytes.data));
}
