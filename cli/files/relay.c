#include "relay.h"

#include <pthread.h>
#include <string.h>

#include "core/parallel.h"

#define MIDDLE 1

typedef struct race {
    const lk_stage *stages;
    void *user;
    int64_t lead;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    int64_t done[LK_STAGES], end;
    int failed;
} race;

static bool is_over(const race *all, int stage) {
    return all->failed >= 0 || all->done[stage] == all->end;
}

static bool must_wait(const race *all, int stage) {
    const int64_t item = all->done[stage];
    return !is_over(all, stage) &&
           ((stage > 0 && item == all->done[stage - 1]) ||
            (stage + 1 < LK_STAGES && item - all->done[stage + 1] == all->lead));
}

static void run(race *all, int stage) {
    pthread_mutex_lock(&all->lock);
    for (;;) {
        /* Where another stage sets the pace, it needs the cores more. */
        if (stage == MIDDLE && must_wait(all, stage)) {
            pthread_mutex_unlock(&all->lock);
            lk_dismiss_workers();
            pthread_mutex_lock(&all->lock);
        }
        while (must_wait(all, stage))
            pthread_cond_wait(&all->moved, &all->lock);
        if (is_over(all, stage))
            break;
        pthread_mutex_unlock(&all->lock);
        const lk_pace progress = all->stages[stage](all->user, all->done[stage]);
        pthread_mutex_lock(&all->lock);
        if (progress == LK_GOES_ON)
            all->done[stage]++;
        else if (progress == LK_HAS_ENDED)
            all->end = all->done[stage];
        else if (all->failed < 0)
            all->failed = stage;
        pthread_cond_broadcast(&all->moved);
    }
    pthread_mutex_unlock(&all->lock);
}

static void *run_first(void *all) {
    run(all, 0);
    return NULL;
}

static void *run_last(void *all) {
    run(all, LK_STAGES - 1);
    return NULL;
}

lk_exit lk_relay(const lk_stage stages[LK_STAGES], void *user, int64_t lead, int *failed) {
    race all = {
        stages,           user,        lead, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
        .end = INT64_MAX, .failed = -1};
    pthread_t first, last;
    pthread_mutex_lock(&all.lock);
    const int first_error = pthread_create(&first, NULL, run_first, &all);
    const int error = first_error ? first_error : pthread_create(&last, NULL, run_last, &all);
    all.end = error ? 0 : all.end;
    pthread_mutex_unlock(&all.lock);
    run(&all, MIDDLE);
    if (!first_error)
        pthread_join(first, NULL);
    if (!error)
        pthread_join(last, NULL);
    *failed = all.failed;
    return error ? LK_FAILURE("cannot start a thread: %s", strerror(error)) : LK_EXIT_OK;
}
