/* Takes the place of the CUDA back end where there is no CUDA compiler. */
#include "cuda/device.h"

lumik_status lk_cuda_enter(lumik_context *context) {
    return LK_FAIL(context, LUMIK_ERROR_DEVICE, "no CUDA device: lumik was built without CUDA");
}

lumik_status lk_cuda_leave(lumik_context *context, lumik_status status) {
    (void)context;
    return status;
}

void lk_cuda_release(lumik_context *context) {
    (void)context;
}

void lk_cuda_free(lumik_memory memory, void *data) {
    (void)memory, (void)data;
}

void lk_cuda_free_scratch(lumik_context *context, int first) {
    (void)context, (void)first;
}

lumik_status lk_cuda_allocate(lumik_context *context, lumik_memory memory, int64_t size,
                              void **data) {
    (void)memory, (void)size, (void)data;
    return lk_cuda_enter(context);
}

lumik_status lk_cuda_check_pointer(lumik_context *context, const char *name, const void *data) {
    (void)name, (void)data;
    return lk_cuda_enter(context);
}

lumik_memory lk_cuda_memory_of(const lumik_view *view) {
    return (lumik_memory)view->memory;
}

lumik_status lk_cuda_scratch_stack(lumik_context *context, const lk_stack *like, lumik_type type,
                                   lk_stack *stack) {
    (void)like, (void)type, (void)stack;
    return lk_cuda_enter(context);
}

lumik_status lk_cuda_transfer(lumik_context *context, const lk_stack *to, const lk_stack *from) {
    (void)to, (void)from;
    return lk_cuda_enter(context);
}

lumik_status lumik_context_synchronize(lumik_context *context) {
    return lk_begin(context);
}

int64_t lumik_gpu_count(lumik_context *context) {
    if (context)
        lk_cuda_enter(context);
    return 0;
}

lumik_status lumik_gpu_describe(lumik_context *context, int64_t index, lumik_gpu_info *info) {
    (void)index, (void)info;
    LK_TRY(lk_begin(context));
    return lk_cuda_enter(context);
}
