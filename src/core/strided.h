/* Moves host pixels between any two layouts, unchanged. */
#ifndef LK_CORE_STRIDED_H
#define LK_CORE_STRIDED_H

#include "core/context.h"
#include "core/stack.h"

/* Copies `count` pixels of `size` bytes. Nothing need be aligned, and a stride may be zero. */
void lk_move_pixels(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                    int64_t count, int64_t size);

/* Copies between stacks of one type and shape, on several threads. */
lumik_status lk_move_stack(lumik_context *context, const lk_stack *to, const lk_stack *from);

#endif
