#include "core/context.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/operation.h"
#include "core/parallel.h"
#include "cuda/device.h"

const char *const lk_device_names[] = {"cpu", "cuda", "auto", NULL};

const char *lumik_version(void) {
    return LUMIK_VERSION;
}

lumik_context *lumik_context_create(void) {
    lumik_context *context = calloc(1, sizeof(*context));
    if (!context)
        return NULL;
    const char *cap = getenv("LUMIK_ISA");
    if (!lk_choose_isa(cap, &context->isa))
        snprintf(context->unknown_isa, sizeof(context->unknown_isa), "%s", cap);
    context->core = lk_choose_core(getenv("LUMIK_TEST_TUNE"));
    return context;
}

void lumik_context_destroy(lumik_context *context) {
    if (!context)
        return;
    lk_cuda_release(context);
    lk_scratch_release(context);
    free(context);
}

const char *lumik_context_error(const lumik_context *context) {
    return context ? context->error : "context is NULL";
}

void lk_set_error(lumik_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->error, sizeof(context->error), format, arguments);
    va_end(arguments);
}

lumik_status lk_begin(lumik_context *context) {
    if (!context)
        return LUMIK_ERROR_ARGUMENT;
    context->error[0] = '\0';
    context->team = 0;
    context->scratch.taken = context->gpu_scratch.taken = context->gpu_scratch.reached = 0;
    return LUMIK_OK;
}

static lumik_status check_setting(lumik_context *context, const char *name, int64_t value,
                                  int64_t highest) {
    LK_TRY(lk_begin(context));
    if (value < 0 || value > highest)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "%s is %" PRId64 ", but must be from 0 to %" PRId64, name, value, highest);
    return LUMIK_OK;
}

lumik_status lumik_context_set_device(lumik_context *context, lumik_device device) {
    LK_TRY(check_setting(context, "device", device, LUMIK_DEVICE_AUTO));
    context->device = device;
    return LUMIK_OK;
}

lumik_device lumik_context_last_device(const lumik_context *context) {
    return context ? context->last_device : LUMIK_DEVICE_DEFAULT;
}

lumik_status lumik_context_set_threads(lumik_context *context, int64_t threads) {
    LK_TRY(check_setting(context, "threads", threads, LUMIK_MAX_THREADS));
    context->threads = (int)threads;
    return LUMIK_OK;
}

int64_t lumik_context_threads(const lumik_context *context) {
    return context && context->threads ? context->threads : lk_default_threads();
}

const char *lumik_context_isa(const lumik_context *context) {
    return context ? lk_isa_name(context->isa) : "";
}

lumik_status lumik_context_set_gpu(lumik_context *context, int64_t index) {
    LK_TRY(check_setting(context, "gpu", index, INT_MAX));
    if (index != context->gpu)
        lk_cuda_release(context);
    context->gpu = (int)index;
    return LUMIK_OK;
}

lumik_status lumik_context_set_gpu_memory(lumik_context *context, int64_t bytes) {
    LK_TRY(check_setting(context, "gpu memory", bytes, INT64_MAX));
    if (bytes && bytes != context->gpu_memory)
        lk_cuda_free_scratch(context, 0);
    context->gpu_memory = bytes;
    return LUMIK_OK;
}

void lumik_context_set_stream(lumik_context *context, void *stream) {
    if (context)
        context->stream = stream;
}

void lumik_context_set_progress(lumik_context *context, lumik_progress progress, void *user) {
    if (!context)
        return;
    context->progress = progress;
    context->progress_user = user;
}

void lumik_context_cancel(lumik_context *context) {
    if (context)
        atomic_store(&context->cancelled, true);
}

void lk_report_progress(lumik_context *context) {
    if (!context->progress)
        return;
    const int64_t done = atomic_load(&context->work_done), total = context->work_total;
    if (context->progress(context->progress_user, total ? (double)done / (double)total : 1))
        lumik_context_cancel(context);
}

lumik_status lk_check_cancelled(lumik_context *context) {
    if (atomic_exchange(&context->cancelled, false))
        return LK_FAIL(context, LUMIK_ERROR_CANCELLED, "cancelled");
    return LUMIK_OK;
}
