/* Takes the planes or volumes of some files to a solver, one after another, and writes its results.
 */
#ifndef LK_CLI_SOLVE_PROBLEMS_H
#define LK_CLI_SOLVE_PROBLEMS_H

#include "arguments.h"
#include "io/formats.h"
#include "ops/solver/problem.h"
#include "own_flags.h"

#define LK_MAX_PROBLEM_INPUTS (1 + LUMIK_MAX_RULE_FIELDS)
#define LK_MAX_PROBLEM_OUTPUTS 2

typedef struct lk_problem_files {
    const lk_files *image; /* and the first output */
    /* The first stands for the image. Another has as many planes, or those of one problem. Some may
     * be NULL. */
    const char *inputs[LK_MAX_PROBLEM_INPUTS];
    /* Like the image, in these types: 0 for its own. */
    const char *outputs[LK_MAX_PROBLEM_OUTPUTS];
    int64_t types[LK_MAX_PROBLEM_OUTPUTS];
    bool gives_reals; /* the first output is then f32 by default, or f64 like such an image */

    bool volumes;
    const char *needs_one; /* a flag that suits only a file with a single problem, or NULL */
    bool reports;          /* how the iteration ended, on standard output */

    /* A view is NULL where its file is. The first call has empty ones and no `convergence`: it
     * checks the rest. */
    lumik_status (*solve)(lumik_context *context, void *user, const lumik_view *const *inputs,
                          const lumik_view *const *outputs, lumik_convergence *convergence);
    /* May be NULL. Gets the last problem's first output, before any file is replaced. */
    lk_exit (*finish)(lumik_context *context, void *user, const lumik_view *out);
    void *user;
} lk_problem_files;

/* `command` is for the message about a missing input or output. */
lk_exit lk_solve_files(lumik_context *context, const lk_operation *command,
                       const lk_problem_files *files);

/* Flags that several solvers have, for the members of a struct. */
#define LK_VOLUME_FLAG(request, member)                                                            \
    {"volume", NULL, lk_take_switch, offsetof(request, member),                                    \
     .help = "joins the slices of a stack (default plane by plane)"}
#define LK_TOLERANCE_FLAG(request, member)                                                         \
    {"tolerance", "NUMBER", lk_take_real, offsetof(request, member),                               \
     .help = "stops at a step that changes no more than this (default 0)"}
#define LK_NORM_FLAG(request, member)                                                              \
    {"norm",                                                                                       \
     "NAME",                                                                                       \
     NULL,                                                                                         \
     offsetof(request, member),                                                                    \
     "how a step's changes are measured (default max)",                                            \
     .choices = lk_norm_names}
#define LK_CAP_FLAG(request, member, text)                                                         \
    {"max-iterations", "N", lk_take_count, offsetof(request, member), text, .fewest = 1,           \
     .most = INT32_MAX}

#endif
