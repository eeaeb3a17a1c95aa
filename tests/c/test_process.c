/* Life inside another program: its heap, its threads and its children. */
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/allocations.h"
#include "harness/random.h"
#include "harness/recipe.h"
#include "reference/reference.h"
#include "tests.h"

#define HANG_SECONDS 60

static Call threaded_call(void) {
    int64_t number = harness.trial;
    assert_ok(lumik_context_set_threads(harness.context, 3));
    return random_call((Recipe){next_operation(&number), .height = 600, .width = 700});
}

static void repeated_calls_allocate_nothing(void) {
    int64_t number = harness.trial;
    Recipe recipe = {.operation = next_operation(&number)};
    const Call call = number % 4 == 0 ? threaded_call() : random_call(recipe);
    const Image out = one_in(3) ? call.image : image_like(&call.image, call.out_type);

    /* A context of its own, whose scratch memory no earlier test has grown. */
    const int64_t at_start = allocation_count();
    lumik_context *context = lumik_context_create();
    assert_int_equal(lumik_context_set_threads(context, 3), LUMIK_OK);
    assert_int_equal(invoke(context, &call, &out), LUMIK_OK);
    const int64_t after_first = allocation_count();
    for (int i = 0; i < 2; i++)
        assert_int_equal(invoke(context, &call, &out), LUMIK_OK);
    const int64_t later = allocation_count() - after_first;
    lumik_context_destroy(context);
    assert_true(after_first > at_start);
    if (later)
        fail_trial("repeating %s made %ld allocations", operation_name(call.operation),
                   (long)later);
}

static void survives_each_failed_allocation(void) {
    int64_t number = harness.trial;
    const Call call = random_call((Recipe){.operation = next_operation(&number)});
    const Image expected = run(&call), out = image_like(&call.image, call.out_type);
    fail_allocation_after(0);
    assert_null(lumik_context_create());

    bool reached = true;
    for (int64_t successes = 0; reached; successes++) {
        lumik_context *context = lumik_context_create();
        const int64_t before = allocation_count();
        fail_allocation_after(successes);
        const lumik_status status = invoke(context, &call, &out);
        fail_allocation_after(-1);
        reached = allocation_count() - before > successes;
        if (status != LUMIK_OK) {
            assert_int_equal(status, LUMIK_ERROR_MEMORY);
            assert_string_not_equal(lumik_context_error(context), "");
            assert_int_equal(invoke(context, &call, &out), LUMIK_OK);
        }
        lumik_context_destroy(context);
        assert_same_pixels(&out, &expected);
    }
}

typedef struct Job {
    const Call *call;
    Image out;
    lumik_status status;
} Job;

static void *run_job(void *argument) {
    Job *job = argument;
    lumik_context *context = lumik_context_create();
    lumik_context_set_threads(context, 2);
    if (harness.backend != BACKEND_CPU)
        lumik_context_set_device(context, LUMIK_DEVICE_CUDA);
    job->status = invoke(context, job->call, &job->out);
    lumik_context_destroy(context);
    return NULL;
}

/* Each job has another kernel, so any state that contexts share shows. */
static void contexts_work_at_once(void) {
    Call calls[3];
    Job jobs[COUNT(calls)];
    pthread_t threads[COUNT(calls)];
    for (int64_t i = 0; i < COUNT(calls); i++) {
        calls[i] = threaded_call();
        jobs[i] = (Job){&calls[i], image_like(&calls[i].image, calls[i].out_type), LUMIK_OK};
    }
    for (int64_t i = 0; i < COUNT(calls); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_job, &jobs[i]), 0);
    for (int64_t i = 0; i < COUNT(calls); i++)
        pthread_join(threads[i], NULL);
    for (int64_t i = 0; i < COUNT(calls); i++) {
        assert_int_equal(jobs[i].status, LUMIK_OK);
        assert_matches_reference(&calls[i], &jobs[i].out);
    }
}

/* The child inherits OpenMP's record of its workers, but not the workers. */
static void threaded_call_works_after_fork(void) {
    const Call call = threaded_call();
    const Image expected = run(&call), out = image_like(&expected, expected.type);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        alarm(HANG_SECONDS);
        _exit(invoke(harness.context, &call, &out) != LUMIK_OK ||
              memcmp(out.data, expected.data, out.shape[0] * out.strides[0]) != 0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status))
        fail_trial("the child hung or crashed: signal %d", WTERMSIG(status));
    assert_int_equal(WEXITSTATUS(status), 0);

    const Image again = run(&call);
    assert_same_pixels(&again, &expected);
}

const Test process_tests[] = {
    CPU_PROPERTY(repeated_calls_allocate_nothing, 4 * FILTER_COUNT),
    CPU_PROPERTY(survives_each_failed_allocation, 2 * FILTER_COUNT),
    PROPERTY(contexts_work_at_once, DILATE),
    CPU_PROPERTY(threaded_call_works_after_fork, 2),
    {0},
};
