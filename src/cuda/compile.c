/* Kernels that the driver compiles at run time. A context keeps the latest ones. */
#include <stdlib.h>
#include <string.h>

#include "cuda/runtime.h"

void lk_cuda_forget(lk_compiled *compiled) {
    if (compiled->library && cudaLibraryUnload(compiled->library))
        cudaGetLastError();
    free(compiled->text);
    *compiled = (lk_compiled){0};
}

static lumik_status load(lumik_context *context, lk_compiled *compiled, const char *text,
                         const char *name) {
    const size_t size = strlen(text) + 1;
    if (!(compiled->text = lk_host_allocate(context, (int64_t)size)))
        return LUMIK_ERROR_MEMORY;
    memcpy(compiled->text, text, size);
    LK_CUDA_TRY(context, cudaLibraryLoadData(&compiled->library, compiled->text, NULL, NULL, 0,
                                             NULL, NULL, 0));
    return lk_cuda_check(context, cudaLibraryGetKernel(&compiled->kernel, compiled->library, name));
}

lumik_status lk_cuda_compile(lumik_context *context, const char *text, const char *name,
                             const void **function) {
    lk_compiled *kept = context->cuda->compiled;
    int at = 0;
    while (at < LK_KEPT_KERNELS - 1 && kept[at].text && strcmp(kept[at].text, text) != 0)
        at++;
    if (!kept[at].text || strcmp(kept[at].text, text) != 0) {
        lk_cuda_forget(&kept[at]);
        const lumik_status status = load(context, &kept[at], text, name);
        if (status) {
            lk_cuda_forget(&kept[at]);
            return status;
        }
    }
    const lk_compiled latest = kept[at];
    memmove(kept + 1, kept, (size_t)at * sizeof(*kept));
    kept[0] = latest;
    *function = latest.kernel;
    return LUMIK_OK;
}
