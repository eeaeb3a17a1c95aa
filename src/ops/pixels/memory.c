#include <stdlib.h>

#include <lumik/memory.h>

#include "core/view.h"
#include "cuda/device.h"

lumik_status lumik_allocate(lumik_context *context, const lumik_view *like, lumik_memory memory,
                            lumik_view *image) {
    LK_TRY(lk_begin(context));
    LK_TRY(lk_check_shape(context, "like", like));
    if (!image)
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT, "image is required");
    lumik_view view = lumik_view_compact(NULL, (lumik_type)like->type, like->rank, like->shape);
    view.memory = memory;
    const int64_t size = lk_pixel_count(&view) * lumik_type_size(view.type);
    if (memory == LUMIK_MEMORY_HOST) {
        view.data = lk_host_allocate(context, size);
        if (!view.data)
            return LUMIK_ERROR_MEMORY;
    } else if (memory == LUMIK_MEMORY_CUDA || memory == LUMIK_MEMORY_PINNED) {
        LK_TRY(lk_cuda_enter(context));
        LK_TRY(lk_cuda_leave(context, lk_cuda_allocate(context, memory, size, &view.data)));
    } else {
        return LK_FAIL(context, LUMIK_ERROR_ARGUMENT,
                       "memory is %d, but must be host, CUDA or pinned", (int)memory);
    }
    *image = view;
    return LUMIK_OK;
}

void lumik_free(lumik_view *image) {
    if (!image || !image->data)
        return;
    if (image->memory == LUMIK_MEMORY_HOST)
        free(image->data);
    else
        lk_cuda_free((lumik_memory)image->memory, image->data);
    image->data = NULL;
}
