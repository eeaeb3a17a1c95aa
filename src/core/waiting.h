/* A clock, and a way for one thread to sleep until another has news. */
#ifndef LK_CORE_WAITING_H
#define LK_CORE_WAITING_H

#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Since some moment in the past. It never jumps. */
double lk_monotonic_seconds(void);

typedef struct lk_bell {
    sem_t semaphore;
    atomic_bool awaited;
} lk_bell;

void lk_bell_init(lk_bell *bell);
void lk_bell_destroy(lk_bell *bell);

/* Sleeps until `has_news(shared)` or the deadline, on lk_monotonic_seconds(). False at the latter.
 * One thread at a time waits for a bell. */
bool lk_bell_await(lk_bell *bell, bool (*has_news)(const void *shared), const void *shared,
                   double deadline);

/* After the news is stored. It never waits, and enters the kernel only for a thread that sleeps. */
void lk_bell_ring(lk_bell *bell);

#endif
