/* What the files of the gateway share.
 *
 * A failure raises an error in the interpreter, and does not return. So all that a call allocates
 * comes from mxCalloc() or mxCreate*(), which the interpreter takes back either way. */
#ifndef LK_MATLAB_GATEWAY_H
#define LK_MATLAB_GATEWAY_H

#include <mex.h>

#include "core/operation.h"

/* session.c: the one context, and errors. */

lumik_context *session_context(void);

__attribute__((format(printf, 2, 3))) _Noreturn void fail(lumik_status status, const char *format,
                                                          ...);

/* Unless LUMIK_OK, raises the context's message. */
void check(lumik_status status);

/* The same where the message may speak of views, which are laid out as `upright` says. */
void check_views(lumik_status status, bool upright);

/* arrays.c: arrays as views. */

/* A(y, x, z, t) lies in memory as the compact view (t, z, x, y). Most operations give the same
 * result on that mirror image, if their kernels and points are mirrored too. The others get the
 * upright view (t, z, y, x), whose rows are strided. */
typedef struct layout {
    int64_t rank; /* the least, as arrays drop their trailing dimensions of 1 */
    bool upright;
} layout;

/* A lumik_type, or this for a u8 that is 0 or 1. */
enum { LOGICAL = LUMIK_F64 + 1 };

static inline lumik_type type_of(int64_t class) {
    return class == LOGICAL ? LUMIK_U8 : (lumik_type) class;
}

/* Of the class that `text` names. */
int64_t take_class(const mxArray *text);

/* Refuses all but full, real arrays of a pixel type. */
int64_t class_of(const mxArray *array, const char *name);

/* The array itself, or as doubles if they are integers of 64 bits or, with `floats`, any. */
const mxArray *as_numbers(const mxArray *array, const char *name, bool floats);

/* Where a dimension lies in a view of `rank` axes. */
int64_t axis_of(int64_t dimension, int64_t rank, bool upright);

lumik_view lay_out(void *data, int64_t class, int64_t count, const mwSize *sizes, layout how);
lumik_view view_of(const mxArray *array, const char *name, layout how);

/* Its pixels are for the caller to write. */
mxArray *new_array(int64_t class, int64_t count, const mwSize *sizes);

/* Makes every byte of a logical array 0 or 1 again. */
void restore_logical(mxArray *array);

/* values.c: numbers, vectors and texts. `name` is the argument's, for messages. */

_Noreturn void refuse(const mxArray *array, const char *name, const char *expected);
double take_real(const mxArray *array, const char *name);
int64_t take_integer(const mxArray *array, const char *name);
char *take_text(const mxArray *array, const char *name);
int64_t take_choice(const mxArray *array, const char *name, const char *const *choices);

/* A row or a column, as f32 or f64. */
lumik_view take_column(const mxArray *array, const char *name);
double value_at(const lumik_view *column, int64_t i);

/* From the order of subscripts to that of a view's axes. A lone number stands for `usual` axes. */
lumik_view take_per_axis(const mxArray *array, const char *name, int64_t usual, bool upright);

/* objects.c: prepared objects. The interpreter holds their numbers, never their addresses. */

mxArray *object_keep(const lk_object_type *type, void *prepared);
void *object_find(const mxArray *handle, const char *type_name);
void object_destroy(const mxArray *handle);
void objects_destroy_all(void);

/* call.c: the marshaller. */

void call_run(const lk_operation *operation, int pair_count, const mxArray *const *pairs,
              int output_count, mxArray **outputs);

/* commands.c: what is no operation. */

typedef struct command {
    const char *name;
    int argument_count;
    mxArray *(*run)(const mxArray *const *arguments); /* NULL for no result */
} command;

/* Ends with a NULL name. */
extern const command commands[];

#endif
