/* The one MEX function, lumik.internal.gateway:
 *
 *     [output, ...] = gateway(operation, name, value, ...)    see call.h
 *     result = gateway(command, argument, ...)                see commands.c */
#include "gateway.h"

#include <string.h>

#ifdef LK_OCTMEX_VERSION
__attribute__((visibility("default"))) const int __octave_mex_soversion__ = LK_OCTMEX_VERSION;
#endif

__attribute__((visibility("default"))) void mexFunction(int nlhs, mxArray *plhs[], int nrhs,
                                                        const mxArray *prhs[]) {
    const char *name = nrhs ? take_text(prhs[0], "the operation") : "";
    const int count = nrhs - 1;
    for (const command *each = commands; each->name; each++) {
        if (each->argument_count == count && !strcmp(each->name, name)) {
            plhs[0] = each->run(prhs + 1);
            return;
        }
    }
    const lk_operation *operation = lk_find_operation(name);
    if (!operation || count % 2)
        fail(LUMIK_ERROR_ARGUMENT, "no operation '%s' takes these %d arguments", name, count);
    /* There is always room for `ans`. */
    call_run(operation, count / 2, prhs + 1, nlhs ? nlhs : 1, plhs);
}
