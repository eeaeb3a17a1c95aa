/* An operation's arguments on their way from the interpreter to the library.
 *
 * They come as pairs of a parameter's name and its value, where [] stands for the default. Results
 * are returned in the order of their pairs; a prepared object's handle comes last.
 *
 *     a list of images     a pair for each, as Octave would copy all that a cell holds
 *     LK_OUTPUT            the name of a class, or [] for the image's
 *     other outputs        {class, size}, as for LK_LIKE
 *     LK_RESULTS           how many fields follow the size; they return as int64, the size first
 *     LK_LINKS             a cell of steps, each {operation, class or [], name, value, ...}
 *
 * Besides, 'device' and 'threads' set up the context, and 'rank' and 'upright' give the layout of
 * the images that follow them. */
#ifndef LK_MATLAB_CALL_H
#define LK_MATLAB_CALL_H

#include "gateway.h"

typedef struct call {
    const lk_operation *operation;
    int pair_count;
    layout layout;
    int64_t device, threads;

    lk_value values[LK_MAX_PARAMETERS];
    bool given[LK_MAX_PARAMETERS];
    const mxArray *image; /* the first parameter, whose size an LK_OUTPUT has */
    const lumik_view *canvas;

    mxArray **outputs; /* room for one a pair, and one more */
    int output_count;
} call;

/* parameters.c */
void take_parameter(call *self, const char *name, const mxArray *array);

/* steps.c */
const lk_links *take_steps(const mxArray *steps);

/* Whether it is []. */
static inline bool is_default(const mxArray *array) {
    return mxIsDouble(array) && !mxGetM(array) && !mxGetN(array);
}

#endif
