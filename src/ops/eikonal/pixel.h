/* The work on single pixels before and after the first-order times: the start near points, the
 * second order and the labels. It is in f64 whatever the type. Shared by C and CUDA code. */
#ifndef LK_OPS_EIKONAL_PIXEL_H
#define LK_OPS_EIKONAL_PIXEL_H

#include <float.h>

#include "ops/eikonal/arrival.h"
#include "ops/eikonal/plan.h"

#ifdef __CUDACC__
#define LK_ON_PIXEL static __device__ __forceinline__
#else
#define LK_ON_PIXEL LK_ALWAYS_INLINE
#endif

/* The pixel `steps` along an axis from `at`. */
LK_ON_PIXEL char *lk_beside(const lk_stack *stack, const int64_t *at, int axis, int steps) {
    return lk_stack_pixel(stack, at[LK_Z], at[LK_Y], at[LK_X]) + steps * lk_stride(stack, axis);
}

LK_ON_PIXEL double lk_real_in(const lk_stack *stack, const char *pixel) {
    return stack->type == LUMIK_F32 ? *(const float *)pixel : *(const double *)pixel;
}

LK_ON_PIXEL double lk_real_beside(const lk_stack *stack, const int64_t *at, int axis, int steps) {
    return lk_real_in(stack, lk_beside(stack, at, axis, steps));
}

LK_ON_PIXEL double lk_real_at(const lk_stack *stack, const int64_t *at) {
    return lk_real_beside(stack, at, LK_X, 0);
}

LK_ON_PIXEL void lk_set_real(const lk_stack *stack, const int64_t *at, double value) {
    char *pixel = lk_beside(stack, at, LK_X, 0);
    if (stack->type == LUMIK_F32)
        *(float *)pixel = (float)value;
    else
        *(double *)pixel = value;
}

LK_ON_PIXEL int32_t *lk_label_at(const lk_front *front, const int64_t *at) {
    return (int32_t *)lk_beside(&front->labels, at, LK_X, 0);
}

/* Interpolated between the pixels around a place that is `offset` from one of them. So a ray that
 * passes next to an obstacle never arrives, and cannot slip through a diagonal wall. */
LK_ON_PIXEL double lk_slowness_near(const lk_front *front, const int64_t *at,
                                    const double *offset) {
    double sum = 0;
    for (int corner = 0; corner < 1 << LK_AXES; corner++) {
        int64_t pixel[LK_AXES];
        double weight = 1;
        for (int axis = 0; axis < LK_AXES; axis++) {
            const double distance = fabs(offset[axis]), whole = floor(distance);
            const int64_t further = corner >> axis & 1, steps = (int64_t)whole + further;
            weight *= further ? distance - whole : 1 - (distance - whole);
            pixel[axis] = lk_clamp(at[axis] + (offset[axis] < 0 ? -steps : steps), 0,
                                   lk_side(&front->speed, axis) - 1);
        }
        if (weight > 0)
            sum += weight / fabs(lk_real_at(&front->speed, pixel));
    }
    return sum;
}

/* Along the straight ray, as a value of the output's type. */
LK_ON_PIXEL double lk_time_from_source(const lk_front *front, const lk_source *source,
                                       const int64_t *at) {
    double way[LK_AXES], squares = 0, longest = 0;
    for (int axis = 0; axis < LK_AXES; axis++) {
        way[axis] = source->at[axis] - (double)at[axis];
        squares += way[axis] * front->lengths[axis] * (way[axis] * front->lengths[axis]);
        longest = fmax(longest, fabs(way[axis]));
    }
    const int samples = 2 * (int)ceil(longest);
    double slowness = 0;
    for (int i = 0; i < samples; i++) {
        const double share = (i + 0.5) / samples;
        const double offset[] = {way[LK_Z] * share, way[LK_Y] * share, way[LK_X] * share};
        slowness += lk_slowness_near(front, at, offset) / samples;
    }
    /* The pixel that holds the source starts whatever is around it. */
    if (isinf(slowness) && longest <= 0.5) {
        const double speed = lk_real_at(&front->speed, at);
        slowness = speed > 0 ? 1 / speed : 0;
    }
    const double time = source->delay + sqrt(squares) * front->unit * slowness;
    return front->out.type == LUMIK_F32 ? (float)time : time;
}

/* Along one axis, the pixels that a source starts. */
LK_ON_PIXEL lk_span lk_started_by(const lk_front *front, const lk_source *source, int axis) {
    const lk_span span = {lk_max((int64_t)floor(source->at[axis]) - front->exact_start, 0),
                          lk_min((int64_t)ceil(source->at[axis]) + front->exact_start,
                                 lk_side(&front->out, axis) - 1)};
    return span;
}

LK_ON_PIXEL void lk_pass_pixel(const lk_front *front, lk_pixel_pass pass, const int64_t *at) {
    const double time = lk_real_at(&front->times, at), given = lk_real_at(&front->out, at);
    int32_t *label = front->labels.data ? lk_label_at(front, at) : NULL;
    if (pass == LK_OPEN_TIMES) {
        const bool is_source = time == given && !isinf(time);
        lk_set_real(&front->out, at, is_source || isinf(time) ? time : NAN);
        if (label)
            *label = !is_source ? 0 : *label ? *label : 1;
    } else if (pass == LK_OPEN_LABELS) {
        lk_set_real(&front->speed, at, (label && *label) || isinf(time) ? 1 : NAN);
    } else if (given > front->limit) {
        lk_set_real(&front->out, at, INFINITY);
        if (label)
            *label = 0;
    }
}

/* What the two stages return: that they have set the pixel, or a way to one that they wait for. */
#define LK_RESOLVED (-1)

LK_ON_PIXEL int lk_way_to(int axis, int steps) {
    return 8 * axis + steps + 2;
}

LK_ON_PIXEL int lk_axis_of(int way) {
    return way >> 3;
}

LK_ON_PIXEL int lk_steps_of(int way) {
    return (way & 7) - 2;
}

/* Whether the first-order front passed that neighbour before the pixel, and no later than the
 * opposite one. Following only such neighbours never leads in a circle. */
LK_ON_PIXEL bool lk_is_upwind(const lk_front *front, const int64_t *at, int axis, int side) {
    if (lk_side(&front->times, axis) == 1)
        return false;
    const double time = lk_real_beside(&front->times, at, axis, side);
    return time < lk_real_at(&front->times, at) &&
           time <= lk_real_beside(&front->times, at, axis, -side);
}

/* The difference (3 T - 4 near + far) / 2 is the first-order one from a later time over a shorter
 * step. The first-order times choose the pixels, as in Benamou, Luo and Zhao (2010). */
LK_ON_PIXEL int lk_resolve_second_order(const lk_front *front, const int64_t *at) {
    double time[LK_AXES], length[LK_AXES];
    for (int axis = 0; axis < LK_AXES; axis++) {
        time[axis] = INFINITY;
        length[axis] = front->lengths[axis];
        for (int side = -1; side <= 1; side += 2) {
            if (!lk_is_upwind(front, at, axis, side))
                continue;
            const double near = lk_real_beside(&front->out, at, axis, side);
            const bool has_far = lk_real_beside(&front->times, at, axis, 2 * side) <
                                 lk_real_beside(&front->times, at, axis, side);
            const double far = has_far ? lk_real_beside(&front->out, at, axis, 2 * side) : INFINITY;
            if (isnan(near) || isnan(far))
                return lk_way_to(axis, isnan(near) ? side : 2 * side);
            const double from = far < near ? near + (near - far) * (1.0 / 3) : near;
            const double step = front->lengths[axis] * (far < near ? 2.0 / 3 : 1);
            if (from < time[axis] || (from == time[axis] && step < length[axis]))
                time[axis] = from, length[axis] = step;
        }
    }
    const double speed = lk_real_at(&front->speed, at);
    const double later = 1 + (front->out.type == LUMIK_F32 ? FLT_EPSILON : DBL_EPSILON);
    const int first = front->times.planes == 1;
    const double crossing = front->unit / speed, rate = speed / front->unit;
    lk_set_real(&front->out, at,
                first ? lk_arrival(time + 1, length + 1, crossing, rate, later, 2, false)
                      : lk_arrival(time, length, crossing, rate, later, 3, false));
    return LK_RESOLVED;
}

/* Each pixel has a label and its lead over the next strongest, from 0 to 1, which takes the place
 * of its speed. Upwind neighbours vote with their leads, by their share in its time. Copying the
 * label of the earliest would bend the borders between labels towards the axes. */
LK_ON_PIXEL int lk_resolve_label(const lk_front *front, const int64_t *at) {
    int32_t labels[LK_AXES] = {0};
    double votes[LK_AXES] = {0}, total = 0;
    for (int axis = 0; axis < LK_AXES; axis++) {
        double weight = 0;
        for (int side = -1; side <= 1; side += 2) {
            if (!lk_is_upwind(front, at, axis, side))
                continue;
            const int32_t label = *(const int32_t *)lk_beside(&front->labels, at, axis, side);
            const double lead = lk_real_beside(&front->speed, at, axis, side);
            if (!label || isnan(lead))
                return lk_way_to(axis, side);
            weight =
                (lk_real_at(&front->times, at) - lk_real_beside(&front->times, at, axis, side)) /
                (front->lengths[axis] * front->lengths[axis]);
            if (!labels[axis] || label < labels[axis] ||
                (label == labels[axis] && weight * lead > votes[axis]))
                labels[axis] = label, votes[axis] = weight * lead;
        }
        total += weight;
    }
    int32_t winner = 0;
    double most = 0, next = 0;
    for (int axis = 0; axis < LK_AXES; axis++) {
        if (!labels[axis] || labels[axis] == winner)
            continue;
        double sum = 0;
        for (int voter = 0; voter < LK_AXES; voter++)
            sum += labels[voter] == labels[axis] ? votes[voter] : 0;
        next = greater(next, lesser(sum, most));
        if (!winner || sum > most || (sum == most && labels[axis] < winner))
            winner = labels[axis], most = sum;
    }
    *lk_label_at(front, at) = winner;
    lk_set_real(&front->speed, at, most > next ? (most - next) / total : 0);
    return LK_RESOLVED;
}

/* What is NaN for the pixels that a stage has yet to resolve. */
LK_ON_PIXEL const lk_stack *lk_marks_of(const lk_front *front, lk_refinement stage) {
    return stage == LK_LABELS ? &front->speed : &front->out;
}

LK_ON_PIXEL int lk_resolve(const lk_front *front, lk_refinement stage, const int64_t *at) {
    return stage == LK_LABELS ? lk_resolve_label(front, at) : lk_resolve_second_order(front, at);
}

#endif
