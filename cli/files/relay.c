#include "relay.h"

#include <pthread.h>
#include <string.h>

#include "core/parallel.h"
#include "core/util.h"

/* The middle stage must be behind for so many items in a row before it gets another thread. */
#define PATIENCE 3

enum { FIRST, MIDDLE, LAST };

typedef struct race {
    const lk_stage *stages;
    void *user;
    int64_t lead;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    int64_t done[LK_STAGES], end;
    int failed;
    lumik_context *team;
    int64_t most_threads, times_behind;
} race;

static bool is_over(const race *all, int stage) {
    return all->failed >= 0 || all->done[stage] == all->end;
}

static bool must_wait(const race *all, int stage) {
    const int64_t item = all->done[stage];
    return !is_over(all, stage) && ((stage > FIRST && item == all->done[stage - 1]) ||
                                    (stage < LAST && item - all->done[stage + 1] == all->lead));
}

/* Threads beyond those that keep up would only take cores from the stage that sets the pace. */
static void pace_middle(race *all) {
    const bool is_ahead = must_wait(all, MIDDLE);
    const bool is_behind = all->done[FIRST] + 1 >= all->done[MIDDLE] + all->lead &&
                           all->done[LAST] + 1 >= all->done[MIDDLE];
    pthread_mutex_unlock(&all->lock);
    all->times_behind = is_behind ? all->times_behind + 1 : 0;
    if (all->team && all->done[MIDDLE]) {
        const int64_t threads =
            lumik_context_threads(all->team) + (is_ahead ? -1 : all->times_behind >= PATIENCE);
        lumik_context_set_threads(all->team, lk_clamp(threads, 1, all->most_threads));
    }
    if (is_ahead)
        lk_dismiss_workers();
    pthread_mutex_lock(&all->lock);
}

static void run(race *all, int stage) {
    pthread_mutex_lock(&all->lock);
    for (;;) {
        if (stage == MIDDLE)
            pace_middle(all);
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
    run(all, FIRST);
    return NULL;
}

static void *run_last(void *all) {
    run(all, LAST);
    return NULL;
}

lk_exit lk_relay(const lk_stage stages[LK_STAGES], void *user, int64_t lead, lumik_context *team,
                 int *failed) {
    race all = {stages,
                user,
                lead,
                PTHREAD_MUTEX_INITIALIZER,
                PTHREAD_COND_INITIALIZER,
                .end = INT64_MAX,
                .failed = -1,
                .team = team,
                .most_threads = team ? lumik_context_threads(team) : 0};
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
    if (team)
        lumik_context_set_threads(team, all.most_threads);
    *failed = all.failed;
    return error ? LK_FAILURE("cannot start a thread: %s", strerror(error)) : LK_EXIT_OK;
}
