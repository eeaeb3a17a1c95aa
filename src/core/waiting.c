#define _POSIX_C_SOURCE 200809L

#include "core/waiting.h"

#include <math.h>
#include <time.h>

/* Keeps the end of a sleep within what a timespec holds. */
#define LONGEST_SLEEP 3600.0

double lk_monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void lk_bell_init(lk_bell *bell) {
    sem_init(&bell->semaphore, 0, 0);
    atomic_init(&bell->awaited, false);
}

void lk_bell_destroy(lk_bell *bell) {
    sem_destroy(&bell->semaphore);
}

static void sleep_on(lk_bell *bell, double seconds) {
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    const long long nanoseconds = end.tv_nsec + (long long)(1e9 * fmin(seconds, LONGEST_SLEEP));
    end.tv_sec += nanoseconds / 1000000000;
    end.tv_nsec = nanoseconds % 1000000000;
    sem_timedwait(&bell->semaphore, &end);
}

/* The sleeper raises its flag and then looks for news, and the ringer does the reverse, so one of
 * them sees the other. A ring that comes too late only makes a later sleep start again. */
bool lk_bell_await(lk_bell *bell, bool (*has_news)(const void *shared), const void *shared,
                   double deadline) {
    while (!has_news(shared)) {
        const double left = deadline - lk_monotonic_seconds();
        if (!(left > 0))
            return false;
        bell->awaited = true;
        if (!has_news(shared))
            sleep_on(bell, left);
        bell->awaited = false;
    }
    return true;
}

void lk_bell_ring(lk_bell *bell) {
    if (atomic_exchange(&bell->awaited, false))
        sem_post(&bell->semaphore);
}
