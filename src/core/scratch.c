#define _DEFAULT_SOURCE
#include "core/scratch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/context.h"
#include "core/util.h"

#define HUGE_PAGE ((int64_t)2 << 20)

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

/* Work on tiles touches a page for each row. This is advice, so it may fail. */
static void ask_for_huge_pages(const lk_buffer *buffer) {
#ifdef MADV_HUGEPAGE
    const int64_t start = (intptr_t)buffer->data, first = lk_round_up(start, HUGE_PAGE);
    const int64_t end = (start + buffer->size) / HUGE_PAGE * HUGE_PAGE;
    if (buffer->data && end > first)
        madvise((void *)first, (size_t)(end - first), MADV_HUGEPAGE);
#else
    (void)buffer;
#endif
}

void *lk_scratch(lumik_context *context, int64_t size) {
    lk_buffer *buffer = lk_pool_take(context, &context->scratch);
    if (!buffer)
        return NULL;
    if (!buffer->data || buffer->size < size) {
        free(buffer->data);
        *buffer = (lk_buffer){lk_host_allocate(context, size), size};
        ask_for_huge_pages(buffer);
    }
    return buffer->data;
}

void lk_scratch_release(lumik_context *context) {
    for (int i = 0; i < LK_POOL_BUFFERS; i++)
        free(context->scratch.buffers[i].data);
}
