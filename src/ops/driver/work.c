#include "ops/driver/work.h"

#include "cuda/device.h"
#include "ops/driver/choice.h"

static bool is_on_gpu(const lumik_view *view) {
    return view && view->memory == LUMIK_MEMORY_CUDA;
}

/* Kernels count the rows and columns of an image in 32 bits. */
static bool is_too_large_for_gpu(const lumik_view *view) {
    for (int64_t axis = view ? lk_max(view->rank - 2, 0) : 0; view && axis < view->rank; axis++)
        if (view->shape[axis] > LUMIK_MAX_GPU_SIDE)
            return true;
    return false;
}

static const lk_argument *find(const lk_demand *demand, bool (*test)(const lumik_view *)) {
    for (int i = 0; i < demand->argument_count; i++)
        if (test(demand->arguments[i].view))
            return &demand->arguments[i];
    return NULL;
}

static bool chooses_gpu(lumik_context *context, const lk_demand *demand) {
    context->choice.reason = LK_TOO_LARGE_FOR_GPU;
    return !find(demand, is_too_large_for_gpu) && lk_trip_pays(context, demand);
}

static lumik_status enter_cuda(lumik_context *context, const lk_demand *demand) {
    const lk_argument *large = find(demand, is_too_large_for_gpu);
    if (large)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "%s has shape %s, but its last two axes may be at most %d long on a GPU",
                       large->name, lk_format_shape(large->view).text, LUMIK_MAX_GPU_SIDE);
    LK_TRY(lk_cuda_enter(context));
    lumik_status status = LUMIK_OK;
    for (int i = 0; i < demand->argument_count && !status; i++) {
        const lk_argument *argument = &demand->arguments[i];
        if (is_on_gpu(argument->view) && lk_pixel_count(argument->view))
            status = lk_cuda_check_pointer(context, argument->name, argument->view->data);
    }
    return status ? lk_cuda_leave(context, status) : LUMIK_OK;
}

lumik_status lk_start_work(lumik_context *context, const lk_demand *demand) {
    const lumik_device device = demand->stays ? LUMIK_DEVICE_DEFAULT : context->device;
    const lk_argument *on_gpu = find(demand, is_on_gpu);
    if (on_gpu && device == LUMIK_DEVICE_CPU)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "%s is on the GPU, but device is cpu",
                       on_gpu->name);
    context->choice.reason = on_gpu || !device ? LK_DATA_IS_THERE : LK_ASKED_FOR;
    context->choice.started = 0;
    const bool on_cuda = on_gpu || device == LUMIK_DEVICE_CUDA ||
                         (device == LUMIK_DEVICE_AUTO && chooses_gpu(context, demand));
    if (on_cuda)
        LK_TRY(enter_cuda(context, demand));
    context->last_device = on_cuda ? LUMIK_DEVICE_CUDA : LUMIK_DEVICE_CPU;
    context->work_total = demand->work;
    context->work_done = 0;
    return LUMIK_OK;
}

lumik_status lk_finish_work(lumik_context *context, lumik_status status) {
    if (!status)
        status = lk_check_cancelled(context);
    if (context->last_device == LUMIK_DEVICE_CUDA)
        status = lk_cuda_leave(context, status);
    if (!status)
        lk_time_trial(context);
    return status;
}
