/* What back ends see of an image: planes along one axis. Shared by C and CUDA code. */
#ifndef LK_CORE_STACK_H
#define LK_CORE_STACK_H

#include <stdlib.h>

#include "core/types.h"

/* A stack has three axes. Those that the caller's image lacks come first, and are 1 long. */
enum { LK_Z, LK_Y, LK_X, LK_AXES };

typedef struct lk_stack {
    char *data;
    lumik_type type;
    lumik_memory memory;
    int64_t planes, height, width;
    int64_t plane_stride, row_stride, pixel_stride; /* in bytes */
} lk_stack;

LK_INLINE char *lk_stack_pixel(const lk_stack *stack, int64_t plane, int64_t y, int64_t x) {
    return stack->data +
           (plane * stack->plane_stride + y * stack->row_stride + x * stack->pixel_stride);
}

LK_INLINE int64_t lk_stack_pixels(const lk_stack *stack) {
    return stack->planes * stack->height * stack->width;
}

/* Whether the pixels of a plane are evenly spaced, from one row to the next too. */
LK_INLINE bool lk_rows_join(const lk_stack *stack) {
    return stack->height == 1 || stack->row_stride == stack->width * stack->pixel_stride;
}

LK_INLINE bool lk_is_column_major(const lk_stack *stack) {
    return stack->height > 1 && llabs(stack->pixel_stride) > llabs(stack->row_stride);
}

LK_INLINE lk_stack lk_transposed(lk_stack stack) {
    lk_stack turned = stack;
    turned.height = stack.width;
    turned.width = stack.height;
    turned.row_stride = stack.pixel_stride;
    turned.pixel_stride = stack.row_stride;
    return turned;
}

/* With its planes as rows, so that a window's column runs along z. */
LK_INLINE lk_stack lk_on_its_side(lk_stack stack) {
    lk_stack turned = stack;
    turned.planes = stack.height;
    turned.height = stack.planes;
    turned.plane_stride = stack.row_stride;
    turned.row_stride = stack.plane_stride;
    return turned;
}

LK_INLINE int64_t lk_side(const lk_stack *stack, int axis) {
    return axis == LK_Z ? stack->planes : axis == LK_Y ? stack->height : stack->width;
}

LK_INLINE int64_t lk_stride(const lk_stack *stack, int axis) {
    return axis == LK_Z   ? stack->plane_stride
           : axis == LK_Y ? stack->row_stride
                          : stack->pixel_stride;
}

LK_INLINE lk_stack lk_crop(lk_stack stack, int axis, int64_t first, int64_t length) {
    stack.data += first * lk_stride(&stack, axis);
    *(axis == LK_Z ? &stack.planes : axis == LK_Y ? &stack.height : &stack.width) = length;
    return stack;
}

LK_INLINE lk_stack lk_stack_slice(lk_stack stack, int64_t first, int64_t planes) {
    return lk_crop(stack, LK_Z, first, planes);
}

/* A stack of the same shape, without data yet, whose rows are padded to a multiple of
 * `alignment` bytes. It takes planes * plane_stride bytes. */
LK_INLINE lk_stack lk_stack_like(lk_stack stack, lumik_type type, lumik_memory memory,
                                 int64_t alignment) {
    stack.data = NULL;
    stack.type = type;
    stack.memory = memory;
    stack.pixel_stride = lk_size_of(type);
    stack.row_stride = lk_round_up(stack.width * stack.pixel_stride, alignment);
    stack.plane_stride = stack.height * stack.row_stride;
    return stack;
}

#endif
