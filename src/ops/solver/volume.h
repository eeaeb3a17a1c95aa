/* The volumes that solvers work on, on either device: scratch with margins round the pixels, so
 * that kernels know nothing of edges, types or strides. */
#ifndef LK_OPS_SOLVER_VOLUME_H
#define LK_OPS_SOLVER_VOLUME_H

#include "ops/solver/problem.h"

/* Kernels may read whole tiles. Rows are padded to a multiple of this many pixels, and of a cache
 * line, and this many rows follow the last. */
#define LK_PADDED_COLUMNS 32
#define LK_SPARE_ROWS 8

/* Volumes of one layout, evenly spaced. Their rows start on cache lines. */
typedef struct lk_volumes {
    lk_stack first;
    int64_t spacing, head; /* bytes from one to the next, and before the first pixel of each */
    int64_t reach[LK_AXES];
    int count;
} lk_volumes;

lumik_status lk_make_volumes(const lk_problem *problem, lumik_type type,
                             const int64_t reach[LK_AXES], int count, lk_volumes *volumes);

static inline lk_stack lk_volume(const lk_volumes *volumes, int index) {
    lk_stack volume = volumes->first;
    volume.data += index * volumes->spacing;
    return volume;
}

/* Gives a value to all of a volume but its pixels. */
lumik_status lk_fill_margins(const lk_problem *problem, const lk_volumes *volumes, int index,
                             double value);

/* Continues the pixels into the margins, as far as the reach. The constant border leaves them. */
lumik_status lk_extend(const lk_problem *problem, const lk_volumes *volumes, int index,
                       lumik_border border);

/* The last two volumes are the state, and the others its fields. The margins follow their pixels by
 * that border. */
lk_stepping lk_plan_steps(const lk_volumes *volumes, lumik_border border, lk_stop stop);

/* Copies the problem's part of an argument to a stack on the device, or from one. Types convert. */
lumik_status lk_load_part(const lk_problem *problem, const lk_stack *to, const lumik_view *view);
lumik_status lk_store_part(const lk_problem *problem, const lumik_view *view, const lk_stack *from);

/* The problem's part of an output to work in: itself, or scratch if it is out of reach or
 * unaligned. lk_store_part() delivers either. */
lumik_status lk_open_part(const lk_problem *problem, const lumik_view *view, lk_stack *part);

lumik_status lk_fill(const lk_problem *problem, const lk_stack *stack, double value);

/* Gives a value to the pixels where a mask is not 0, or else to those where it is. */
lumik_status lk_fill_where(const lk_problem *problem, const lk_stack *stack, double value,
                           const lk_argument *mask, bool where_set);

/* Refuses the first float that is NaN or out of range. `allowed` follows "must be". */
lumik_status lk_check_range(const lk_problem *problem, const char *name, const lk_stack *stack,
                            double lowest, double highest, const char *allowed);
lumik_status lk_refuse_nan(const lk_problem *problem, const char *name, const lk_stack *stack);

/* What each back end provides, for stacks in its own memory. */
typedef struct lk_volume_kernels {
    lumik_status (*allocate)(lumik_context *context, int64_t size, char **data);
    lumik_status (*copy)(lumik_context *context, const lk_stack *to, const lk_stack *from);
    /* `mask` may be NULL. */
    lumik_status (*fill)(lumik_context *context, const lk_stack *stack, lk_pixel pixel,
                         const lk_stack *mask, bool where_set);
    /* The index of the first float that is not within the range, or LK_NONE. */
    lumik_status (*find_outside)(lumik_context *context, const lk_stack *stack, double lowest,
                                 double highest, uint64_t *index);
} lk_volume_kernels;

extern const lk_volume_kernels lk_volumes_on_cpu, lk_volumes_on_cuda;

#endif
