/* median and percentile. */
#include <math.h>
#include <stdlib.h>

#include "reference.h"

typedef struct Rank {
    const Call *call;
    Stack stack;
    Window window;
    double *numbers;
} Rank;

static int by_value(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return a != b ? (a > b) - (a < b) : !signbit(a) - !signbit(b);
}

static Expected rank_at(const void *state, Point at) {
    const Rank *rank = state;
    const Call *call = rank->call;
    const Window *window = &rank->window;
    int64_t count = 0;
    for (const Tap *tap = window->taps; tap < window->taps + window->count; tap++) {
        Point source;
        rank->numbers[count] = window_source(window, tap, at, &source)
                                   ? get_pixel(&call->image, index_of(rank->stack, source))
                                   : as_pixel(call->image.type, call->constant);
        count += !isnan(rank->numbers[count]);
    }
    if (!count)
        return (Expected){NAN, 0};
    qsort(rank->numbers, count, sizeof(double), by_value);
    const int64_t index = call->operation == MEDIAN ? count / 2
                          : call->percent == 100    ? count - 1
                                                 : (int64_t)((double)count * call->percent / 100);
    return (Expected){rank->numbers[index], 0};
}

Reference rank_reference(const Call *call) {
    const lumik_border border = call->border ? call->border : LUMIK_BORDER_NEAREST;
    Rank *rank = scratch(sizeof *rank);
    *rank = (Rank){.call = call, .stack = stack_of(call)};
    rank->window = window_new(&call->kernel, &(Image){0}, false, rank->stack, border);
    rank->numbers = scratch(rank->window.count * (int64_t)sizeof(double));
    const int64_t cost = 4 * rank->window.count;
    return (Reference){rank_at, rank, cost, cost, true};
}
