#include "allocations.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

static _Atomic int64_t count, total, doomed = -1;

int64_t allocation_count(void) {
    return count;
}

int64_t allocated_bytes(void) {
    return total;
}

void fail_allocation_after(int64_t successes) {
    doomed = successes < 0 ? -1 : count + successes;
}

#define WRAP(type, name, parameters, arguments, bytes, failure)                                    \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        total += (int64_t)(bytes);                                                                 \
        return count++ == doomed ? failure : __real_##name arguments;                              \
    }

WRAP(void *, malloc, (size_t size), (size), size, NULL)
WRAP(void *, calloc, (size_t items, size_t size), (items, size), size *items, NULL)
WRAP(void *, realloc, (void *block, size_t size), (block, size), size, NULL)
WRAP(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), size, NULL)
WRAP(int, posix_memalign, (void **block, size_t alignment, size_t size), (block, alignment, size),
     size, ENOMEM)
