/* Measures what a step changed in a tile. */
#include "ops/solver/steps_cpu.h"

#include "ops/solver/reals_tmpl.h"

/* Each column has its own sum, so the order of additions is the same for every instruction set. */
static void measure(const lk_step_tile *tile, lk_change *change) {
    double largest[LK_STEP_COLUMNS] = {0}, squares[LK_STEP_COLUMNS] = {0};
    for (int y = 0; y < tile->rows; y++) {
        const real *before = (const real *)(tile->state + y * tile->row_stride);
        const real *after = (const real *)(tile->to + y * tile->row_stride);
        for (int x = 0; x < LK_STEP_COLUMNS; x++) {
            const bool counts = (x < tile->columns) & (after[x] != before[x]);
            const double distance = fabs((double)after[x] - before[x]);
            const double difference = counts ? distance : 0;
            largest[x] = difference > largest[x] ? difference : largest[x];
            squares[x] += difference * difference;
        }
    }
    LK_UNROLL
    for (int half = LK_STEP_COLUMNS / 2; half; half /= 2) {
        for (int x = 0; x < half; x++) {
            largest[x] = largest[x + half] > largest[x] ? largest[x + half] : largest[x];
            squares[x] += squares[x + half];
        }
    }
    change->largest = largest[0] > change->largest ? largest[0] : change->largest;
    change->squares += squares[0];
}

const lk_step_kernels LK_TABLE(LK_PASTE(lk_step_kernels_, LK_BITS)) = {measure};
