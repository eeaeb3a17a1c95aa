/* The interpreter calls from one thread, so one context serves until the gateway is cleared. */
#include "gateway.h"

#include <stdarg.h>
#include <stdio.h>

static lumik_context *context;

/* The gateway's code stays mapped, so its variables may outlive this and see another start. */
static void end_session(void) {
    objects_destroy_all();
    lumik_context_destroy(context);
    context = NULL;
}

lumik_context *session_context(void) {
    if (context)
        return context;
    if (!(context = lumik_context_create()))
        fail(LUMIK_ERROR_MEMORY, "out of memory for a context");
    mexAtExit(end_session);
    return context;
}

static const char *const identifiers[] = {
    [LUMIK_ERROR_ARGUMENT] = "lumik:argument",   [LUMIK_ERROR_TYPE] = "lumik:type",
    [LUMIK_ERROR_MEMORY] = "lumik:memory",       [LUMIK_ERROR_DEVICE] = "lumik:device",
    [LUMIK_ERROR_CANCELLED] = "lumik:cancelled",
};

/* Octave's mexErrMsgIdAndTxt() would put the gateway's name before the message. */
static _Noreturn void raise_error(lumik_status status, mxArray *message) {
    mxArray *arguments[] = {mxCreateString(identifiers[status]), mxCreateString("%s"), message};
    mexCallMATLAB(0, NULL, 3, arguments, "error");
    mexErrMsgIdAndTxt(identifiers[status], "the function `error` is shadowed");
    __builtin_unreachable();
}

void fail(lumik_status status, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    raise_error(status, mxCreateString(message));
}

void check(lumik_status status) {
    if (status)
        raise_error(status, mxCreateString(lumik_context_error(context)));
}

void check_views(lumik_status status, bool upright) {
    if (!status)
        return;
    mxArray *message, *arguments[] = {mxCreateString(lumik_context_error(context)),
                                      mxCreateLogicalScalar(upright)};
    mexCallMATLAB(1, &message, 2, arguments, "lumik.internal.reword");
    raise_error(status, message);
}
