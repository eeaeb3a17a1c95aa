/* Steps all pixels together on the CPU. */
#ifndef LK_OPS_SOLVER_STEPS_CPU_H
#define LK_OPS_SOLVER_STEPS_CPU_H

#include "core/isa.h"
#include "ops/solver/volume.h"

/* A tile lies in one plane. */
#define LK_STEP_COLUMN_SHIFT 5
#define LK_STEP_ROW_SHIFT 3
#define LK_STEP_COLUMNS (1 << LK_STEP_COLUMN_SHIFT)
#define LK_STEP_ROWS (1 << LK_STEP_ROW_SHIFT)
#define LK_STEP_PIXELS (LK_STEP_ROWS * LK_STEP_COLUMNS)

typedef struct lk_step_tile {
    int64_t corner[LK_AXES];
    int rows, columns;  /* that lie within the image */
    int64_t offset;     /* of the corner from the first pixel, in bytes */
    const char *state;  /* the corner, before the step */
    char *to;           /* and after it */
    const char *fields; /* the corner in the first of them */
    int64_t row_stride;
    char *memory; /* the thread's own */
} lk_step_tile;

/* A stepper sees floats. Where the volumes hold integers, it gets copies of the pixels in reach of
 * a tile, in rows of this length that have the tile in their middle. */
#define LK_WIDENED_COLUMNS (2 * LK_STEP_COLUMNS)

/* In bytes, as a stepper sees them. */
typedef struct lk_tile_strides {
    int64_t along[LK_AXES], to_next_field;
} lk_tile_strides;

static inline lk_tile_strides lk_strides_in_tiles(const lk_stepping *plan) {
    const lk_stack *volume = &plan->even;
    if (lk_is_float(volume->type))
        return (lk_tile_strides){{volume->plane_stride, volume->row_stride, volume->pixel_stride},
                                 plan->field_spacing};
    const int64_t size = lk_size_of(lk_real_of(plan)), row = LK_WIDENED_COLUMNS * size;
    const int64_t plane = (LK_STEP_ROWS + 2 * plan->reach[LK_Y]) * row;
    return (lk_tile_strides){{plane, row, size}, (1 + 2 * plan->reach[LK_Z]) * plane};
}

/* Bits for the columns and the rows of a tile in which a pixel changed, and one for a NaN. They are
 * one word, as a struct would be put together on the stack, which stalls the load. */
typedef uint64_t lk_changed_lines;
#define LK_CHANGED_ROWS_SHIFT LK_STEP_COLUMNS
#define LK_CHANGED_NAN_SHIFT (LK_CHANGED_ROWS_SHIFT + LK_STEP_ROWS)

typedef struct lk_stepper {
    /* Writes the next values by way of commit_tmpl.h. */
    lk_changed_lines (*step)(const void *plan, const lk_step_tile *tile);
    const void *plan;
    int64_t tiles_of_memory; /* at least 1 */
    double cost;             /* rough nanoseconds a tile */
} lk_stepper;

lumik_status lk_step_on_cpu(const lk_problem *problem, const lk_stepping *stepping,
                            const lk_stepper *stepper, lk_outcome *outcome);

/* Writes the parts of the margins that repeat pixels of this tile. */
void lk_write_echoes(const lk_stepping *plan, const lk_stack *to, const lk_step_tile *tile);

typedef struct lk_step_kernels {
    void (*measure)(const lk_step_tile *tile, lk_change *change);
    /* For integers. `room` takes field_count + 2 times the stride between fields. */
    lk_step_tile (*widen)(const lk_stepping *plan, const lk_step_tile *tile, char *room);
    void (*narrow)(const lk_stepping *plan, const lk_step_tile *wide, const lk_step_tile *tile);
} lk_step_kernels;

LK_DECLARE_TABLES(lk_step_kernels, lk_step_kernels_32);
LK_DECLARE_TABLES(lk_step_kernels, lk_step_kernels_64);

#endif
