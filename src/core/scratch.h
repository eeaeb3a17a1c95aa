/* Memory that lasts for one call. The nth request of a call gets the nth buffer of a pool, which
 * grows when it must, so a repeated call allocates nothing. */
#ifndef LK_CORE_SCRATCH_H
#define LK_CORE_SCRATCH_H

#include <lumik/context.h>

#define LK_POOL_BUFFERS 256

typedef struct lk_buffer {
    void *data;
    int64_t size;
} lk_buffer;

typedef struct lk_pool {
    lk_buffer buffers[LK_POOL_BUFFERS];
    int taken;   /* set back to an earlier value to return what was taken since */
    int reached; /* the most that this call has taken; kept for the GPU only */
} lk_pool;

/* The next buffer of the pool, as it was left; or NULL, with the context's error set. */
lk_buffer *lk_pool_take(lumik_context *context, lk_pool *pool);

/* Host memory aligned to a cache line; or NULL, with the context's error set. */
void *lk_host_allocate(lumik_context *context, int64_t size);

/* The same, from the context's pool. */
void *lk_scratch(lumik_context *context, int64_t size);

void lk_scratch_release(lumik_context *context);

/* Points `pointer` at `count` elements of scratch, or returns from the caller. */
#define LK_SCRATCH(context, pointer, count)                                                        \
    do {                                                                                           \
        (pointer) = lk_scratch(context, (count) * (int64_t)sizeof(*(pointer)));                    \
        if (!(pointer))                                                                            \
            return LUMIK_ERROR_MEMORY;                                                             \
    } while (0)

#endif
