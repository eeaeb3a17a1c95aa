/* What both back ends get of an eikonal problem. Shared by C and CUDA code. */
#ifndef LK_OPS_EIKONAL_PLAN_H
#define LK_OPS_EIKONAL_PLAN_H

#include <lumik/eikonal.h>

#include "ops/solver/schedule.h"

/* A visit to a tile puts off times that lie this many pixels ahead, at its greatest speed. A front
 * that runs between slow walls would otherwise flood all beyond them, again and again. */
#define LK_PIXELS_TO_HORIZON 4096

typedef struct lk_source {
    double at[LK_AXES];
    double delay;
} lk_source;

typedef struct lk_front {
    lk_stack times, speed; /* volumes of one layout, with margins of +inf and 0 */
    lk_stack out;          /* holds the start times until the first-order times are known */
    lk_stack labels;       /* no data if none are wanted */

    double unit, lengths[LK_AXES]; /* the shortest spacing, and each one as a multiple of it */
    bool even;                     /* whether those are all 1 */
    double limit;

    const lk_source *sources;
    int64_t source_count;
    int exact_start;
    bool has_only_points;
} lk_front;

/* What is done to each pixel by itself. NaN marks those that a later stage is to resolve. */
typedef enum lk_pixel_pass { LK_OPEN_TIMES, LK_OPEN_LABELS, LK_APPLY_LIMIT } lk_pixel_pass;

/* What is found for each pixel once it is known for those upwind. */
typedef enum lk_refinement { LK_SECOND_ORDER, LK_LABELS } lk_refinement;

#ifndef __CUDACC__
#include "ops/solver/problem.h"

typedef struct lk_eikonal_back_end {
    /* The sources are in host memory. */
    lumik_status (*seed)(const lk_problem *problem, const lk_front *front);
    lumik_status (*settle)(const lk_problem *problem, const lk_front *front, bool sweeps,
                           int64_t cap, lk_outcome *outcome);
    lumik_status (*step)(const lk_problem *problem, const lk_front *front,
                         const lk_stepping *stepping, lk_outcome *outcome);
    lumik_status (*pass)(const lk_problem *problem, const lk_front *front, lk_pixel_pass pass);
    lumik_status (*resolve)(const lk_problem *problem, const lk_front *front, lk_refinement stage);
} lk_eikonal_back_end;

extern const lk_eikonal_back_end lk_eikonal_on_cpu, lk_eikonal_on_cuda;
#endif

#endif
