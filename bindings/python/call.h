/* An operation's arguments on their way from Python to the library. */
#ifndef LK_PYTHON_CALL_H
#define LK_PYTHON_CALL_H

#include "binding.h"

/* Images given as a sequence. */
typedef struct planes {
    lk_views views;
    array *arrays; /* NULL for a lone array; else allocated, as are the views */
} planes;

typedef struct call {
    session *session;
    const lk_operation *operation;
    PyObject *dtype;
    lk_value values[LK_MAX_PARAMETERS];

    array arrays[LK_MAX_PARAMETERS];
    int array_count;
    const array *image, *output;

    /* The first array on a GPU decides which GPU and stream do the work. */
    struct {
        const array *first;
        const char *name;
        void *stream;
    } gpu;

    bool waits; /* for the work's end, as something comes from the host or goes to it */

    planes lists[LK_MAX_PARAMETERS];
    int list_count;

    struct steps *steps; /* of a chain; allocated */

    const lk_object_type *makes;
    void *made;

    /* What values point to, for each parameter. */
    union {
        double reals[LUMIK_MAX_RANK];
        lk_bytes bytes;
        const char *texts[LK_MAX_TEXTS + 2];
        int64_t choices[LK_MAX_CHOICES + 1];
    } storage[LK_MAX_PARAMETERS];
} call;

typedef struct steps {
    call calls[LUMIK_MAX_STEPS];
    lk_link list[LUMIK_MAX_STEPS];
    lk_links links;
} steps;

/* steps.c */

bool take_steps(call *self, PyObject *object, lk_value *value);
void release_steps(call *self);

/* parameters.c */

bool take_integer(PyObject *object, const char *name, int64_t *value);
bool take_choice(const call *self, PyObject *object, const char *name, const char *const *choices,
                 int64_t *value);
bool take_parameter(call *self, int index, PyObject *object);
void release_parameters(call *self);

#endif
