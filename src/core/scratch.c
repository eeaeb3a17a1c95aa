#include "core/scratch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/util.h"

lk_buffer *lk_pool_take(lumik_context *context, lk_pool *pool) {
    if (pool->taken < LK_POOL_BUFFERS)
        return &pool->buffers[pool->taken++];
    lk_set_error(context, "one call needs more than %d scratch buffers", LK_POOL_BUFFERS);
    return NULL;
}

void *lk_host_allocate(lumik_context *context, int64_t size) {
    void *data = aligned_alloc(LK_LINE, (size_t)lk_round_up(lk_max(size, 1), LK_LINE));
    if (!data)
        lk_set_error(context, "out of memory for %" PRId64 " bytes", size);
    return data;
}

void *lk_scratch(lumik_context *context, int64_t size) {
    lk_buffer *buffer = lk_pool_take(context, &context->scratch);
    if (!buffer)
        return NULL;
    if (!buffer->data || buffer->size < size) {
        free(buffer->data);
        *buffer = (lk_buffer){lk_host_allocate(context, size), size};
    }
    return buffer->data;
}

void lk_scratch_release(lumik_context *context) {
    for (int i = 0; i < LK_POOL_BUFFERS; i++)
        free(context->scratch.buffers[i].data);
}
