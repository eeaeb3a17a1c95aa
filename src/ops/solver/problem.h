/* Takes a solver from the caller's views to one problem after another. It chooses the device, walks
 * the batch, and keeps count of progress and convergence. */
#ifndef LK_OPS_SOLVER_PROBLEM_H
#define LK_OPS_SOLVER_PROBLEM_H

#include "core/operation.h"
#include "ops/driver/work.h"
#include "ops/solver/schedule.h"

/* A cap that is never met. */
#define LK_NO_CAP ((int64_t)1 << 53)

/* The parameters that the descriptions of solvers share. */
#define LK_AXES_PARAMETER {"axes", LK_NATURAL, .highest = LK_AXES}
#define LK_TOLERANCE_PARAMETER {"tolerance", LK_REAL, .highest = DBL_MAX}
#define LK_NORM_PARAMETER {"norm", LK_CHOICE, .choices = lk_norm_names}
#define LK_CAP_PARAMETER {"max_iterations", LK_NATURAL, .highest = LK_NO_CAP}
#define LK_CONVERGENCE_PARAMETER {"convergence", LK_RESULTS, .required = false}

extern const char *const lk_norm_names[];

/* For each axis of a problem's stacks, the one of the caller's that it is. */
typedef struct lk_axis_order {
    int from[LK_AXES];
} lk_axis_order;

#define LK_OWN_ORDER ((lk_axis_order){{LK_Z, LK_Y, LK_X}})

/* Tiles and padding need long rows. So axes of length 1 come first, and a narrow problem lies on
 * its side. Only its own `axes`, the last ones, move. */
lk_axis_order lk_order_for(const lumik_view *image, int64_t axes);

typedef struct lk_problem {
    lumik_context *context;
    bool on_cuda;
    const lumik_view *image;
    int axes;
    lk_axis_order order;
    int64_t index, count; /* within the batch */
    lk_stack shape;
} lk_problem;

typedef struct lk_solver {
    /* The image, then the other inputs, then `output_count` outputs. Some may be NULL. */
    const lk_argument *arguments;
    int argument_count, output_count;
    int64_t axes; /* 0 for all */
    double cost;  /* rough nanoseconds a pixel on one core */
    bool cpu_only;
    bool keeps_order; /* of the axes */
    const void *plan;
    lumik_status (*solve)(const lk_problem *problem, const void *plan, lk_outcome *outcome);
} lk_solver;

/* `convergence` is the caller's, or NULL. */
lumik_status lk_solve_all(lumik_context *context, const lk_solver *solver, void *convergence);

/* The part of an argument that belongs to the problem. */
lk_stack lk_problem_part(const lk_problem *problem, const lumik_view *view);

/* The index in the image of a pixel of the problem, which is counted in row order. */
lk_shape_text lk_format_place(const lk_problem *problem, uint64_t pixel);

lk_stop lk_stop_for(const lk_problem *problem, int64_t cap, double tolerance, int64_t norm);

/* Reports progress, which nobody can know: it is half way when `done` reaches `usual`. */
lumik_status lk_report_work(const lk_problem *problem, double done, double usual);

#endif
