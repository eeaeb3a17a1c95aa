/* Reconstruction on the CPU, for keys of LK_BITS. */
#include "ops/reconstruct/plan.h"
#include "ops/solver/rows_cpu.h"
#include "ops/solver/settle_cpu.h"
#include "simd/simd.h"

typedef LK_PASTE(LK_PASTE(uint, LK_BITS), _t) key;
typedef LK_PASTE(lk_vu, LK_BITS) keys;

#include "ops/reconstruct/keys.h"

#define MAX LK_PASTE(lk_max_u, LK_BITS)
#define SIZE ((int64_t)sizeof(key))

#define NANOSECONDS_PER_VISIT 2500
#define NANOSECONDS_PER_KEY (0.1 * sizeof(key))

LK_ALWAYS_INLINE int64_t make_row(const lk_reconstruction *plan, int64_t z, int64_t y,
                                  bool is_float) {
    key *restrict marker = (key *)lk_stack_pixel(&plan->marker, z, y, 0);
    key *restrict mask = (key *)lk_stack_pixel(&plan->mask, z, y, 0);
    const int64_t width = plan->mask.width;
    const key flip = (key)lk_key_flip(plan->mask.type, plan->erodes),
              whole_h = (key)lk_whole_h(plan);
    const double signed_h = plan->erodes ? plan->h : -plan->h;
    if (plan->source == LK_MARKER_FROM_H)
        for (int64_t x = 0; x < width; x++)
            marker[x] = lk_key_below(mask[x], flip, is_float, signed_h, whole_h);
    for (int64_t x = 0; flip && x < width; x++)
        mask[x] = lk_key_of(mask[x], flip, is_float);
    if (plan->source == LK_MARKER_FROM_EDGE) {
        if (lk_row_is_on_edge(plan, z, y))
            memcpy(marker, mask, (size_t)(width * SIZE));
        else
            memset(marker, 0, (size_t)(width * SIZE));
        marker[0] = mask[0];
        marker[width - 1] = mask[width - 1];
    }
    if (plan->source != LK_MARKER_GIVEN)
        return -1;

    key beyond = 0;
    for (int64_t x = 0; x < width; x++) {
        marker[x] = lk_key_of(marker[x], flip, is_float);
        beyond |= marker[x] > mask[x];
    }
    for (int64_t x = 0; beyond; x++)
        if (marker[x] > mask[x])
            return x;
    return -1;
}

static bool holds_floats(const lk_reconstruction *plan) {
    return SIZE >= 4 && lk_is_float(plan->mask.type);
}

static int64_t make_row_of_keys(const void *plan, int64_t z, int64_t y) {
    return holds_floats(plan) ? make_row(plan, z, y, true) : make_row(plan, z, y, false);
}

static int64_t make_row_of_pixels(const void *shared, int64_t z, int64_t y) {
    const lk_reconstruction *plan = shared;
    key *marker = (key *)lk_stack_pixel(&plan->marker, z, y, 0);
    const key flip = (key)lk_key_flip(plan->mask.type, plan->erodes);
    const bool is_float = holds_floats(plan);
    for (int64_t x = 0, width = plan->mask.width; x < width; x++)
        marker[x] = lk_pixel_of_key(marker[x], flip, is_float);
    return -1;
}

static lumik_status make_keys(lumik_context *context, const lk_reconstruction *plan,
                              uint64_t *first_beyond) {
    return lk_for_rows(context, &plan->mask, NANOSECONDS_PER_KEY, make_row_of_keys, plan,
                       first_beyond);
}

static lumik_status make_pixels(lumik_context *context, const lk_reconstruction *plan) {
    return lk_for_rows(context, &plan->mask, NANOSECONDS_PER_KEY, make_row_of_pixels, plan, NULL);
}

LK_ALWAYS_INLINE keys load(const char *from) {
    return (keys)lk_load(from);
}

LK_ALWAYS_INLINE keys greatest_of_three(const char *at) {
    return MAX(MAX(load(at - SIZE), load(at + SIZE)), load(at));
}

LK_ALWAYS_INLINE keys greatest_in_plane(const char *at, int64_t row, bool diagonals) {
    const keys beside = diagonals ? MAX(greatest_of_three(at - row), greatest_of_three(at + row))
                                  : MAX(load(at - row), load(at + row));
    return MAX(beside, greatest_of_three(at));
}

LK_ALWAYS_INLINE keys greatest_around(const char *at, const lk_stack *layout, bool deep,
                                      bool diagonals) {
    const int64_t row = layout->row_stride, plane = layout->plane_stride;
    const keys near = greatest_in_plane(at, row, diagonals);
    if (!deep)
        return near;
    return MAX(near, diagonals ? MAX(greatest_in_plane(at - plane, row, true),
                                     greatest_in_plane(at + plane, row, true))
                               : MAX(load(at - plane), load(at + plane)));
}

/* Returns a bit for each byte that changed, and keeps the greatest of the new keys. */
LK_ALWAYS_INLINE uint64_t grow_row(char *marker, const char *mask, const lk_stack *layout,
                                   bool deep, bool diagonals, keys *greatest) {
    keys grown[LK_LINE / LK_VECTOR_BYTES];
    uint64_t changed = 0;
    LK_UNROLL
    for (int i = 0; i < LK_COUNT(grown); i++) {
        const char *at = marker + i * LK_VECTOR_BYTES;
        const keys top = greatest_around(at, layout, deep, diagonals);
        const keys limit = load(mask + i * LK_VECTOR_BYTES);
        grown[i] = top ^ limit ^ MAX(top, limit);
        const keys differs = (keys)(grown[i] != load(at));
        *greatest = MAX(*greatest, grown[i] & differs);
        changed |= lk_signs_8((lk_vi8)differs) << i * LK_VECTOR_BYTES;
    }
    LK_UNROLL
    for (int i = 0; i < LK_COUNT(grown); i++)
        lk_store(marker + i * LK_VECTOR_BYTES, (lk_vu8)grown[i]);
    return changed;
}

/* A lone row has no others to hide its latency, as in a corridor. So from its first and last
 * changed bytes the growth goes on outwards, key by key. Returns bits for the ends that it reaches.
 */
LK_ALWAYS_INLINE uint64_t run_along_row(key *row, const key *mask, uint64_t changed) {
    uint64_t ends = 0;
    for (int step = -1; step <= 1; step += 2) {
        int64_t x = (step < 0 ? __builtin_ctzll(changed) : 63 - __builtin_clzll(changed)) / SIZE;
        const int64_t end = step < 0 ? 0 : LK_LINE / SIZE - 1;
        for (key value = row[x]; x != end; row[x += step] = value)
            if ((value = mask[x + step] < value ? mask[x + step] : value) <= row[x + step])
                break;
        ends |= (uint64_t)(x == end) << (step < 0 ? 0 : 63);
    }
    return ends;
}

/* The rows of the tile that way along the axis which lie within a step of these. */
LK_ALWAYS_INLINE uint64_t spread(uint64_t rows, bool deep, int axis, int toward) {
    if (axis == LK_Z && !deep)
        return rows;
    return toward
               ? lk_rows_beyond(rows, deep, axis, toward)
               : rows | lk_rows_beside(rows, deep, axis, -1) | lk_rows_beside(rows, deep, axis, 1);
}

/* `changed` has the rows in which the first key, any key, and the last key did. */
LK_ALWAYS_INLINE void wake_around(lk_visit *visit, const uint64_t changed[3], uint64_t order,
                                  bool deep, bool diagonals) {
    LK_UNROLL
    for (int way = 0; way < 27; way++) {
        const int z = way / 9 - 1, y = way / 3 % 3 - 1, x = way % 3 - 1;
        const int steps = z * z + y * y + x * x;
        uint64_t rows = changed[1 + x];
        rows = diagonals || y ? spread(rows, deep, LK_Y, y) : rows;
        rows = diagonals || z ? spread(rows, deep, LK_Z, z) : rows;
        if ((deep || !z) && (steps == 1 || (steps && diagonals))) {
            visit->wakes[visit->wake_count] =
                (lk_wake){{(int8_t)z, (int8_t)y, (int8_t)x}, rows, order};
            visit->wake_count += rows != 0;
        }
    }
}

LK_ALWAYS_INLINE void grow_tile(const lk_reconstruction *plan, lk_visit *visit, bool deep,
                                bool diagonals) {
    const lk_stack layout = plan->marker;
    const int64_t *corner = visit->corner;
    char *marker = lk_stack_pixel(&layout, corner[LK_Z], corner[LK_Y], corner[LK_X]);
    const char *mask = plan->mask.data + (marker - layout.data);
    uint64_t changed[3] = {0}, due = visit->due;
    keys greatest = {0};
    for (uint64_t half = lk_alternate_rows(deep); due; half = ~half) {
        uint64_t grew = 0;
        const bool is_lone = !(due & half & ((due & half) - 1));
        for (uint64_t rows = due & half; rows; rows &= rows - 1) {
            const int row = __builtin_ctzll(rows);
            const int64_t offset = lk_row_offset(&layout, deep, row);
            uint64_t bytes =
                grow_row(marker + offset, mask + offset, &layout, deep, diagonals, &greatest);
            if (is_lone && bytes)
                bytes |=
                    run_along_row((key *)(marker + offset), (const key *)(mask + offset), bytes);
            changed[0] |= (bytes & 1) << row;
            changed[2] |= bytes >> 63 << row;
            grew |= (uint64_t)(bytes != 0) << row;
        }
        changed[1] |= grew;
        const uint64_t in_plane = spread(grew, deep, LK_Y, 0);
        due &= ~half;
        due |= (in_plane | spread(diagonals ? in_plane : grew, deep, LK_Z, 0)) & visit->present;
    }
    if (!changed[1])
        return;
    key top = 0;
    for (int i = 0; i < LK_VECTOR_BYTES / SIZE; i++)
        top = greatest[i] > top ? greatest[i] : top;
    wake_around(visit, changed, (uint64_t)(key)~top << (64 - LK_BITS), deep, diagonals);
}

static void settle_tile(const void *shared, lk_visit *visit) {
    const lk_reconstruction *plan = shared;
    if (plan->mask.planes > 1)
        plan->diagonals ? grow_tile(plan, visit, true, true) : grow_tile(plan, visit, true, false);
    else
        plan->diagonals ? grow_tile(plan, visit, false, true)
                        : grow_tile(plan, visit, false, false);
}

/* The highest floods go first, as they would cover the others. */
static lumik_status settle(const lk_problem *problem, const lk_reconstruction *plan,
                           lk_outcome *outcome) {
    const lk_settler settler = {
        .settle = settle_tile,
        .plan = plan,
        .volume = &plan->marker,
        .diagonals = plan->diagonals,
        .cost = NANOSECONDS_PER_VISIT,
        .cap = plan->cap,
    };
    return lk_settle_on_cpu(problem, &settler, outcome);
}

const lk_reconstructor LK_TABLE(LK_PASTE(lk_reconstructor_, LK_BITS)) = {make_keys, settle,
                                                                         make_pixels};
