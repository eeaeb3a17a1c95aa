#include "solvers.h"

#include <math.h>

/* Returns the pixel's next value. Pixels are counted within the problem that starts at `first`. */
typedef double (*Update)(const void *plan, const Grid *grid, const Image *state, int64_t first,
                         int64_t pixel);

static void scan_until_stable(const Image *state, int64_t axes, Update update, const void *plan) {
    const Grid grid = grid_of(state, axes);
    for (int64_t first = 0; first < pixel_count(state); first += grid.pixels) {
        for (bool changed = true, forwards = true; changed; forwards = !forwards) {
            changed = false;
            for (int64_t i = 0; i < grid.pixels; i++) {
                const int64_t pixel = forwards ? i : grid.pixels - 1 - i;
                const double next = update(plan, &grid, state, first, pixel);
                changed |= next != get_pixel(state, first + pixel);
                set_pixel(state, first + pixel, next);
            }
        }
    }
}

static Image copy_as(const Image *image, int64_t type) {
    const Image copy = image_like(image, type);
    for (int64_t i = 0; i < pixel_count(image); i++)
        set_pixel(&copy, i, get_pixel(image, i));
    return copy;
}

typedef struct Growth {
    const Image *mask;
    double sign;
    bool diagonals;
} Growth;

static double grow(const void *plan, const Grid *grid, const Image *state, int64_t first,
                   int64_t pixel) {
    const Growth *growth = plan;
    const double limit = growth->sign * get_pixel(growth->mask, first + pixel);
    double top = growth->sign * get_pixel(state, first + pixel);
    for (int64_t way = grid->axes < 3 ? 9 : 0; top < limit && way < (grid->axes < 3 ? 18 : 27);
         way++) {
        const int64_t steps[] = {way / 9 - 1, way / 3 % 3 - 1, way % 3 - 1};
        if (!growth->diagonals && !steps[0] + !steps[1] + !steps[2] < 2)
            continue;
        const int64_t other = neighbour_of(grid, pixel, steps);
        if (other >= 0)
            top = fmax(top, growth->sign * get_pixel(state, first + other));
    }
    return growth->sign * fmin(top, limit);
}

Image reference_reconstruction(const Image *marker, const Image *mask, int64_t axes, bool erodes,
                               bool diagonals) {
    const Image state = copy_as(marker, marker->type);
    scan_until_stable(&state, axes, grow, &(Growth){mask, erodes ? -1 : 1, diagonals});
    return state;
}

typedef struct Medium {
    const Image *speed;
    const double *spacing;
} Medium;

/* The least of the solutions that use some of the axes and are later than all that they use. */
static double arrive(const void *plan, const Grid *grid, const Image *state, int64_t first,
                     int64_t pixel) {
    const Medium *medium = plan;
    const double speed = get_pixel(medium->speed, first + pixel);
    double before[3] = {INFINITY, INFINITY, INFINITY}, best = get_pixel(state, first + pixel);
    for (int way = 0; way < 6; way++) {
        int64_t steps[3] = {0};
        steps[way / 2] = way % 2 ? 1 : -1;
        const int64_t other = neighbour_of(grid, pixel, steps);
        if (other >= 0)
            before[way / 2] = fmin(before[way / 2], get_pixel(state, first + other));
    }
    for (int used = 1; used < 8 && speed > 0; used++) {
        double latest = 0, a = 0, b = 0, c = -1 / (speed * speed);
        for (int axis = 0; axis < 3; axis++)
            latest = used >> axis & 1 ? fmax(latest, before[axis]) : latest;
        for (int axis = 0; axis < 3 && latest < best; axis++) {
            const double weight = (used >> axis & 1) / pow(medium->spacing[axis], 2);
            const double lead = used >> axis & 1 ? latest - before[axis] : 0;
            a += weight, b += weight * lead, c += weight * lead * lead;
        }
        if (a > 0 && c <= 0)
            best = fmin(best, latest + (sqrt(b * b - a * c) - b) / a);
    }
    return best;
}

Image reference_arrival(const Image *speed, const Image *start, int64_t axes,
                        const double *spacing) {
    const Image state = copy_as(start, LUMIK_F64);
    scan_until_stable(&state, axes, arrive, &(Medium){speed, spacing});
    return state;
}
