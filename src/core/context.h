/* The inside of a context, and how failures are reported through it. */
#ifndef LK_CORE_CONTEXT_H
#define LK_CORE_CONTEXT_H

#include <stdatomic.h>
#include <stdbool.h>

#include <lumik/context.h>

#include "core/isa.h"
#include "core/scratch.h"

/* Why the latest operation ran where it did. The last four come with times. */
typedef enum lk_reason {
    LK_NO_WORK_YET,
    LK_DATA_IS_THERE,
    LK_ASKED_FOR,
    LK_TOO_LARGE_FOR_GPU,
    LK_NO_GPU,
    LK_BY_TIMES,
    LK_NOT_WORTH_STARTING,
    LK_ON_TRIAL,
    LK_BY_TRIAL,
} lk_reason;

/* Of a job whose estimates are too close to trust. Each array has the CPU's, then the GPU's. */
typedef struct lk_trial {
    double estimates[2]; /* by which the job is known again */
    double shortest[2];
    int64_t calls;
} lk_trial;

typedef struct lk_choice {
    lk_reason reason;
    double on_cpu, on_gpu; /* the nanoseconds expected */
    double lost;           /* by all calls, as CUDA had not started */
    int64_t calls_to_come; /* like the next one, if a front end knows; else 0 */
    lk_trial trials[8];    /* the latest first */
    double started;        /* when this call did, if it is timed for the first of them; else 0 */
    char text[128];
} lk_choice;

struct lumik_context {
    lumik_device device, last_device;
    lk_choice choice;
    int threads; /* 0 leaves it to OpenMP */
    int team;    /* the most that this call has started */
    lk_isa isa;
    lk_core core;
    char unknown_isa[32]; /* a LUMIK_ISA that names nothing; every operation complains of it */

    int gpu;
    int64_t gpu_memory; /* 0 for no limit */
    void *stream;
    struct lk_cuda *cuda; /* NULL until the GPU is first needed */

    lumik_progress progress;
    void *progress_user;
    int64_t work_total;
    atomic_int_fast64_t work_done;
    atomic_bool cancelled;

    lk_pool scratch, gpu_scratch;
    char gpu_name[256];
    char error[512];
};

__attribute__((format(printf, 2, 3))) void lk_set_error(lumik_context *context, const char *format,
                                                        ...);

#define LK_FAIL(context, status, ...) (lk_set_error(context, __VA_ARGS__), status)

#define LK_TRY(call)                                                                               \
    do {                                                                                           \
        const lumik_status tried = (call);                                                         \
        if (tried)                                                                                 \
            return tried;                                                                          \
    } while (0)

/* Opens every public call that can fail: forgets the last error and takes back all scratch. */
lumik_status lk_begin(lumik_context *context);

/* Tells the callback how far the work is. For the calling thread only. */
void lk_report_progress(lumik_context *context);

/* LUMIK_ERROR_CANCELLED, once, for each request to stop. */
lumik_status lk_check_cancelled(lumik_context *context);

#endif
