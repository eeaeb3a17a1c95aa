/* Measures what a step changed in a tile, and takes tiles of integers to floats and back. */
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

typedef struct row_converters {
    void (*widen)(real *restrict to, const char *restrict from, int64_t stride, int64_t rows);
    void (*narrow)(char *restrict to, const real *restrict from, int64_t stride, int rows,
                   int columns);
} row_converters;

/* Loops of a fixed length vectorise without a remainder. Values are whole, and within range. */
#define CONVERTERS(name, type, lowest, highest)                                                    \
    static void widen_##name(real *restrict to, const char *restrict from, int64_t stride,         \
                             int64_t rows) {                                                       \
        for (; rows--; to += LK_WIDENED_COLUMNS, from += stride)                                   \
            for (int x = 0; x < LK_WIDENED_COLUMNS; x++)                                           \
                to[x] = (real)((const type *)from)[x];                                             \
    }                                                                                              \
    static void narrow_##name(char *restrict to, const real *restrict from, int64_t stride,        \
                              int rows, int columns) {                                             \
        for (; rows--; to += stride, from += LK_WIDENED_COLUMNS) {                                 \
            for (int x = 0; columns == LK_STEP_COLUMNS && x < LK_STEP_COLUMNS; x++)                \
                ((type *)to)[x] = (type)from[x];                                                   \
            for (int x = 0; columns < LK_STEP_COLUMNS && x < columns; x++)                         \
                ((type *)to)[x] = (type)from[x];                                                   \
        }                                                                                          \
    }
#define ENTRY(name, type, lowest, highest) [LUMIK_##name] = {widen_##name, narrow_##name},

LK_FOR_INTEGER_TYPES(CONVERTERS)
static const row_converters converters[] = {LK_FOR_INTEGER_TYPES(ENTRY)};

static lk_step_tile widen(const lk_stepping *plan, const lk_step_tile *tile, char *room) {
    const lk_tile_strides strides = lk_strides_in_tiles(plan);
    const int64_t *reach = plan->reach, depth = 1 + 2 * reach[LK_Z];
    const int64_t before[] = {reach[LK_Z], reach[LK_Y], reach[LK_X] ? LK_STEP_COLUMNS / 2 : 0};
    int64_t back = 0, corner = 0;
    for (int axis = 0; axis < LK_AXES; axis++) {
        back += before[axis] * lk_stride(&plan->even, axis);
        corner += before[axis] * strides.along[axis];
    }
    char *to = room;
    for (int i = -1; i < plan->field_count; i++) {
        const char *from = (i < 0 ? tile->state : tile->fields + i * plan->field_spacing) - back;
        for (int64_t z = 0; z < depth; z++, to += strides.along[LK_Z])
            converters[plan->even.type].widen((real *)to, from + z * plan->even.plane_stride,
                                              tile->row_stride, tile->rows + 2 * reach[LK_Y]);
    }
    lk_step_tile wide = *tile;
    wide.state = room + corner;
    wide.fields = wide.state + strides.to_next_field;
    wide.to = to;
    wide.row_stride = strides.along[LK_Y];
    return wide;
}

static void narrow(const lk_stepping *plan, const lk_step_tile *wide, const lk_step_tile *tile) {
    converters[plan->even.type].narrow(tile->to, (const real *)wide->to, tile->row_stride,
                                       tile->rows, tile->columns);
}

const lk_step_kernels LK_TABLE(LK_PASTE(lk_step_kernels_, LK_BITS)) = {measure, widen, narrow};
