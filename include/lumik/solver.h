/* What the iterative solvers share: lumik_iterate(), lumik_eikonal() and lumik_reconstruct().
 *
 * A problem has one to three axes, the last of the image. Any axes before them are a batch of
 * problems that are solved one by one. An input other than the first has the image's shape, or just
 * that of one problem, and then serves them all.
 *
 * NaN is refused, with its place. Unless a function says otherwise, `out` may be one of its inputs.
 * A call on the GPU returns once the iteration has ended. */
#ifndef LUMIK_SOLVER_H
#define LUMIK_SOLVER_H

#include "context.h"
#include "view.h"

/* How the changes that one iteration makes to all the pixels become one number, the residual. */
typedef enum lumik_norm {
    LUMIK_NORM_DEFAULT = 0, /* MAX */
    LUMIK_NORM_MAX = 1,     /* the largest */
    LUMIK_NORM_RMS = 2,     /* the root of their mean square */
} lumik_norm;

/* Stopping at `max_iterations` is no error, so look at `converged`. Of a batch, each field tells of
 * the problem that did worst. */
typedef struct lumik_convergence {
    int64_t size;
    int64_t iterations; /* the last one too, though it may have changed nothing */
    double residual;    /* of the last one; +inf if a method that does not measure it was stopped */
    int64_t converged;  /* 1 or 0 */
} lumik_convergence;

#endif
