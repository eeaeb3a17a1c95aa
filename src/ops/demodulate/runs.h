/* Makes plain arrays of runs of pixels, which are counted row after row, in any host plane. */
#ifndef LK_OPS_DEMODULATE_RUNS_H
#define LK_OPS_DEMODULATE_RUNS_H

#include "core/stack.h"
#include "ops/pixels/rows.h"

typedef struct lk_run {
    int64_t y, x; /* of its first pixel */
    int64_t count;
    int64_t padded; /* the length of the array */
} lk_run;

/* How many pixels from column x on are evenly spaced. */
static inline int64_t lk_even_reach(const lk_stack *plane, int64_t x) {
    return lk_rows_join(plane) ? INT64_MAX : plane->width - x;
}

static inline lk_row lk_row_at(const lk_stack *plane, int64_t y, int64_t x) {
    return (lk_row){lk_stack_pixel(plane, 0, y, x), plane->type, plane->pixel_stride};
}

/* The run where it lies, if that is an array of this type; else NULL. */
static inline void *lk_run_in_place(const lk_stack *plane, const lk_run *run, lumik_type type) {
    const lk_row row = lk_row_at(plane, run->y, run->x);
    const bool whole = run->count == run->padded && run->count <= lk_even_reach(plane, run->x);
    return whole && row.type == type && lk_is_packed(row) ? row.data : NULL;
}

/* Pads the copy with zeros, and returns `buffer`. */
const void *lk_copy_run(const lk_converters *converters, const lk_stack *plane, const lk_run *run,
                        lumik_type type, void *buffer);

static inline const void *lk_read_run(const lk_converters *converters, const lk_stack *plane,
                                      const lk_run *run, lumik_type type, void *buffer) {
    const void *in_place = lk_run_in_place(plane, run, type);
    return in_place ? in_place : lk_copy_run(converters, plane, run, type, buffer);
}

void lk_write_run(const lk_converters *converters, const lk_stack *plane, const lk_run *run,
                  const float *values);

#endif
