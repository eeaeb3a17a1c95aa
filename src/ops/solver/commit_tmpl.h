/* Writes a tile's next values to the other volume, and finds which have changed.
 *
 * A pixel whose value is equal keeps its bits. So a tile at rest is the same in both volumes, to
 * the sign of every zero. */
#ifndef LK_OPS_SOLVER_COMMIT_TMPL_H
#define LK_OPS_SOLVER_COMMIT_TMPL_H

#include "ops/solver/reals_tmpl.h"
#include "ops/solver/steps_cpu.h"

#define ROW_VECTORS (LK_STEP_COLUMNS / LANES)

/* `next` holds so many rows of `across` vectors, from row y and column x of a tile of full width.
 */
LK_ALWAYS_INLINE lk_changed_lines commit_block(const lk_step_tile *tile, const reals *next, int y,
                                               int x, int rows, int across) {
    const int64_t stride = tile->row_stride, offset = y * stride + x * (int)sizeof(real);
    const int present = tile->rows - y;
    const char *state = tile->state + offset;
    char *to = tile->to + offset;
    truths columns[ROW_VECTORS] = {0}, nan = {0};
    lk_changed_lines changed = 0;
    LK_UNROLL
    for (int row = 0; row < rows; row++, state += stride, to += stride) {
        if (row >= present)
            break;
        truths in_row = {0};
        LK_UNROLL
        for (int i = 0; i < across; i++) {
            const reals before = load(state + i * LK_VECTOR_BYTES), after = next[row * across + i];
            const truths differs = after != before;
            store(to + i * LK_VECTOR_BYTES, choose(differs, after, before));
            nan |= after != after; /* NOLINT(misc-redundant-expression) */
            in_row |= differs;
            columns[i] |= differs;
        }
        changed |= (uint64_t)(signs(in_row) != 0) << row;
    }
    changed <<= LK_CHANGED_ROWS_SHIFT + y;
    LK_UNROLL
    for (int i = 0; i < across; i++)
        changed |= (uint64_t)signs(columns[i]) << (x + i * LANES);
    return changed | (uint64_t)(signs(nan) != 0) << LK_CHANGED_NAN_SHIFT;
}

/* From the start of the tile's memory. Beyond its last column lies the margin, which belongs to
 * other tiles. */
static lk_changed_lines commit_pixels(const lk_step_tile *tile) {
    lk_changed_lines changed = 0;
    for (int y = 0; y < tile->rows; y++) {
        const real *before = (const real *)(tile->state + y * tile->row_stride);
        const real *after = (const real *)tile->memory + y * LK_STEP_COLUMNS;
        real *written = (real *)(tile->to + y * tile->row_stride);
        for (int x = 0; x < tile->columns; x++) {
            const uint64_t differs = after[x] != before[x];
            written[x] = differs ? after[x] : before[x];
            changed |= differs << x | differs << (LK_CHANGED_ROWS_SHIFT + y) |
                       (uint64_t)(isnan(after[x]) != 0) << LK_CHANGED_NAN_SHIFT;
        }
    }
    return changed;
}

#endif
