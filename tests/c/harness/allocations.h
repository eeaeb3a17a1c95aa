/* The linker sends the library's allocations through here. */
#ifndef TESTS_ALLOCATIONS_H
#define TESTS_ALLOCATIONS_H

#include <stdint.h>

/* How many have been asked for so far. */
int64_t allocation_count(void);

/* And how many bytes in all. */
int64_t allocated_bytes(void);

/* Lets this many succeed and fails the next one. A negative number fails none. */
void fail_allocation_after(int64_t successes);

#endif
