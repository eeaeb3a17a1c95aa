/* Keeps the margins up with the pixels that they repeat. */
#include <string.h>

#include "ops/solver/steps_cpu.h"

/* Along one axis, a run of a tile's pixels and where they are seen. */
typedef struct echo {
    int64_t from, to, length;
} echo;

#define MAX_ECHOES (1 + 2 * LUMIK_MAX_RULE_REACH)

/* The first is the tile itself. */
static int list_echoes(const lk_stepping *plan, int axis, int64_t first, int64_t count,
                       echo *echoes) {
    int found = 0;
    echoes[found++] = (echo){first, first, count};
    const int64_t end = lk_may_echo(plan, axis, first, count) ? first + count : first;
    const int64_t reach = plan->reach[axis], late = lk_side(&plan->even, axis) - 1 - reach;
    for (int64_t at = first; at < end; at = at < reach ? at + 1 : lk_max(at + 1, late))
        for (uint32_t bits = lk_echoes_of(plan, axis, at); bits; bits &= bits - 1)
            echoes[found++] = (echo){at, lk_place_of_echo(plan, axis, __builtin_ctz(bits)), 1};
    return found;
}

static void copy_echo(const lk_stack *volume, const echo *z, const echo *y, const echo *x) {
    char *to = lk_stack_pixel(volume, z->to, y->to, x->to);
    const char *from = lk_stack_pixel(volume, z->from, y->from, x->from);
    const int64_t bytes = x->length * volume->pixel_stride, stride = volume->row_stride;
    for (int64_t row = 0; row < y->length; row++, to += stride, from += stride) {
        if (bytes == sizeof(float))
            memcpy(to, from, sizeof(float));
        else
            memcpy(to, from, (size_t)bytes);
    }
}

void lk_write_echoes(const lk_stepping *plan, const lk_stack *to, const lk_step_tile *tile) {
    const int64_t sides[LK_AXES] = {1, tile->rows, tile->columns};
    echo echoes[LK_AXES][MAX_ECHOES];
    int counts[LK_AXES];
    for (int axis = 0; axis < LK_AXES; axis++)
        counts[axis] = list_echoes(plan, axis, tile->corner[axis], sides[axis], echoes[axis]);
    for (int z = 0; z < counts[LK_Z]; z++)
        for (int y = 0; y < counts[LK_Y]; y++)
            for (int x = !z && !y; x < counts[LK_X]; x++)
                copy_echo(to, &echoes[LK_Z][z], &echoes[LK_Y][y], &echoes[LK_X][x]);
}
