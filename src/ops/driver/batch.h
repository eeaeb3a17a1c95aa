/* An image of any rank as a row of stacks. */
#ifndef LK_OPS_DRIVER_BATCH_H
#define LK_OPS_DRIVER_BATCH_H

#include "core/stack.h"
#include "core/view.h"

#define LK_BATCH_AXES (LUMIK_MAX_RANK - 2)

/* One of the axes before the planes is in the stack, and the others are walked. */
typedef struct lk_stacks {
    lk_stack stack;
    int64_t shape[LK_BATCH_AXES], strides[LK_BATCH_AXES];
} lk_stacks;

/* The last two axes of a view; one axis makes a single row. */
lk_stack lk_last_plane(const lumik_view *view);

/* Likewise its last three. */
lk_stack lk_last_volume(const lumik_view *view);

/* For two views of one shape. Stacks are their volumes, or else as long as they can be. */
void lk_form_batches(const lumik_view *views[2], bool of_volumes, lk_stacks batches[2]);

int64_t lk_stack_count(const lk_stacks *batch);
lk_stack lk_stack_at(const lk_stacks *batch, int64_t index);

/* A batch of the same shape and type in scratch memory of that kind. */
lumik_status lk_scratch_batch(lumik_context *context, const lk_stacks *like, lumik_memory memory,
                              lk_stacks *batch);

/* Scratch with the shape of `like`, on its device. */
lumik_status lk_scratch_stack(lumik_context *context, const lk_stack *like, lumik_type type,
                              lk_stack *stack);

#endif
