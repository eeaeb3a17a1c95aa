/* Numbers, vectors and texts. */
#include "gateway.h"

#include <math.h>
#include <string.h>

/* The most bytes of one character, in any encoding. */
#define WIDEST_CHARACTER 4

void refuse(const mxArray *array, const char *name, const char *expected) {
    fail(LUMIK_ERROR_TYPE, "%s is a %zux%zu %s, but must be %s", name, (size_t)mxGetM(array),
         (size_t)mxGetN(array), mxGetClassName(array), expected);
}

double take_real(const mxArray *array, const char *name) {
    if (mxGetNumberOfElements(array) != 1 || mxIsChar(array))
        refuse(array, name, "one number");
    return mxGetScalar(as_numbers(array, name, true));
}

int64_t take_integer(const mxArray *array, const char *name) {
    const double value = take_real(array, name);
    if (value != floor(value) || fabs(value) >= 0x1p63)
        fail(LUMIK_ERROR_ARGUMENT, "%s is %g, but must be a whole number%s", name, value,
             fabs(value) >= 0x1p63 ? " below 2^63" : "");
    return (int64_t)value;
}

lumik_view take_column(const mxArray *array, const char *name) {
    const mxArray *numbers = as_numbers(array, name, true);
    const mwSize count = (mwSize)mxGetNumberOfElements(numbers);
    if (count && (mxGetNumberOfDimensions(array) > 2 || (mxGetM(array) > 1 && mxGetN(array) > 1)))
        fail(LUMIK_ERROR_ARGUMENT, "%s is %zux%zu, but must be a vector", name,
             (size_t)mxGetM(array), (size_t)mxGetN(array));
    return lay_out(mxGetData(numbers), class_of(numbers, name), 1, &count, (layout){0});
}

double value_at(const lumik_view *column, int64_t i) {
    return column->type == LUMIK_F32 ? ((const float *)column->data)[i]
                                     : ((const double *)column->data)[i];
}

lumik_view take_per_axis(const mxArray *array, const char *name, int64_t usual, bool upright) {
    const lumik_view given = take_column(array, name);
    const int64_t count = given.shape[0] == 1 ? usual : given.shape[0];
    double *reals = mxCalloc(count + 1, sizeof(*reals));
    for (int64_t i = 0; i < count; i++)
        reals[axis_of(i, count, upright)] = value_at(&given, i % given.shape[0]);
    return lumik_view_compact(reals, LUMIK_F64, 1, &count);
}

/* Not by mxArrayToString(), whose result an error would leak. */
char *take_text(const mxArray *array, const char *name) {
    if (!mxIsChar(array) || mxGetM(array) > 1)
        refuse(array, name, "a row of text");
    const size_t length = mxGetNumberOfElements(array), size = WIDEST_CHARACTER * length + 1;
    char *text = mxCalloc(size, 1);
    if (length && (mxGetString(array, text, (mwSize)size) || strlen(text) < length))
        fail(LUMIK_ERROR_ARGUMENT, "%s has a character that is not allowed", name);
    return text;
}

int64_t take_choice(const mxArray *array, const char *name, const char *const *choices) {
    char *text = take_text(array, name);
    for (char *letter = text; *letter; letter++)
        if (*letter >= 'A' && *letter <= 'Z')
            *letter += 'a' - 'A';
    int64_t choice;
    check(lk_choose(session_context(), name, choices, text, &choice));
    return choice;
}
