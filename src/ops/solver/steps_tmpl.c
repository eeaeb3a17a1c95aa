/* Finds what a step changed in a tile. */
#include "ops/solver/steps_cpu.h"

#include "ops/solver/reals_tmpl.h"

#define VECTORS (LK_STEP_COLUMNS / LANES)

/* A pixel whose value is equal keeps its bits. So a tile at rest is the same in both volumes, to
 * the sign of every zero. */
LK_ALWAYS_INLINE lk_changed_lines commit_rows(const real *next, const char *state, char *to,
                                              int64_t row_stride, int rows) {
    lk_changed_lines changed = {0};
    truths columns[VECTORS] = {0}, nan = {0};
    for (int y = 0; y < rows; y++, state += row_stride, to += row_stride) {
        truths row = {0};
        LK_UNROLL
        for (int i = 0; i < VECTORS; i++, next += LANES) {
            const reals before = load(state + i * LK_VECTOR_BYTES), after = load(next);
            const truths differs = after != before;
            store(to + i * LK_VECTOR_BYTES, choose(differs, after, before));
            nan |= after != after; /* NOLINT(misc-redundant-expression) */
            row |= differs;
            columns[i] |= differs;
        }
        changed.rows |= (uint32_t)(signs(row) != 0) << y;
    }
    LK_UNROLL
    for (int i = 0; i < VECTORS; i++)
        changed.columns |= signs(columns[i]) << i * LANES;
    changed.has_nan = signs(nan) != 0;
    return changed;
}

/* Beyond the last column lies the margin, which belongs to other tiles. */
static lk_changed_lines commit_pixels(const lk_step_tile *tile, char *to) {
    lk_changed_lines changed = {0};
    for (int y = 0; y < tile->rows; y++) {
        const real *before = (const real *)(tile->state + y * tile->row_stride);
        const real *after = (const real *)tile->memory + y * LK_STEP_COLUMNS;
        real *written = (real *)(to + y * tile->row_stride);
        for (int x = 0; x < tile->columns; x++) {
            const uint32_t differs = after[x] != before[x];
            written[x] = differs ? after[x] : before[x];
            changed.rows |= differs << y;
            changed.columns |= differs << x;
            changed.has_nan |= isnan(after[x]) != 0;
        }
    }
    return changed;
}

static lk_changed_lines commit(const lk_step_tile *tile, char *to) {
    if (tile->columns < LK_STEP_COLUMNS)
        return commit_pixels(tile, to);
    return commit_rows((const real *)tile->memory, tile->state, to, tile->row_stride, tile->rows);
}

/* Each column has its own sum, so the order of additions is the same for every instruction set. */
static void measure(const lk_step_tile *tile, lk_change *change) {
    double largest[LK_STEP_COLUMNS] = {0}, squares[LK_STEP_COLUMNS] = {0};
    for (int y = 0; y < tile->rows; y++) {
        const real *before = (const real *)(tile->state + y * tile->row_stride);
        const real *after = (const real *)tile->memory + y * LK_STEP_COLUMNS;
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

const lk_step_kernels LK_TABLE(LK_PASTE(lk_step_kernels_, LK_BITS)) = {commit, measure};
