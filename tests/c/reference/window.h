/* Which pixels a kernel covers, by scipy.ndimage's definitions of centres and borders. */
#ifndef TESTS_WINDOW_H
#define TESTS_WINDOW_H

#include "harness/call.h"

#define OUTSIDE (-1)

typedef struct Point {
    int64_t plane, y, x;
} Point;

/* An image as a stack of planes. Under a 1-D kernel, each row is a plane. */
typedef struct Stack {
    int64_t planes, height, width;
    int64_t depth; /* of each volume under a 3-D kernel, and else 1 */
} Stack;

typedef struct Tap {
    int32_t dz, dy, dx;
    double weight;
} Tap;

typedef struct Window {
    Tap *taps;
    int64_t count;
    bool has_centre;
    /* Where a position within reach of the image takes its pixel from, or OUTSIDE. */
    const int64_t *slices, *rows, *columns;
    int64_t depth;
} Window;

Stack stack_of(const Call *call);

/* Where a position along an axis takes its pixel from, or OUTSIDE. */
int64_t source_position(int64_t position, int64_t length, lumik_border border);

/* A tap for each pixel of `mask` that is not zero. With no mask all count, and with no `weights`
 * each weighs 1. A flipped window looks at p - q + centre instead of p + q - centre. */
Window window_new(const Image *mask, const Image *weights, bool flipped, Stack stack,
                  lumik_border border);

/* False where the tap sees no pixel of the image. */
static inline bool window_source(const Window *window, const Tap *tap, Point at, Point *source) {
    const int64_t own = window->depth > 1 ? at.plane % window->depth : 0;
    const int64_t z = window->slices[own + tap->dz];
    *source =
        (Point){at.plane - own + z, window->rows[at.y + tap->dy], window->columns[at.x + tap->dx]};
    return z != OUTSIDE && source->y != OUTSIDE && source->x != OUTSIDE;
}

static inline int64_t index_of(Stack stack, Point at) {
    return (at.plane * stack.height + at.y) * stack.width + at.x;
}

#endif
