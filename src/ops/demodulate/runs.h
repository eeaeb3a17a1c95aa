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

/* The run where it lies, if that is an array of this type; else NULL. */
void *lk_run_in_place(const lk_stack *plane, const lk_run *run, lumik_type type);

/* The run where it lies, or else copied to `buffer` and padded with zeros. */
const void *lk_read_run(const lk_converters *converters, const lk_stack *plane, const lk_run *run,
                        lumik_type type, void *buffer);

void lk_write_run(const lk_converters *converters, const lk_stack *plane, const lk_run *run,
                  const float *values);

#endif
