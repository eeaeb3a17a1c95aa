#ifndef LK_OPS_QUEUE_QUEUE_H
#define LK_OPS_QUEUE_QUEUE_H

#include "core/operation.h"

extern const lk_operation lk_queue_create;
extern const lk_object_type lk_queue_type;

/* All the buffers lie in this one image of bytes. */
const lumik_view *lk_queue_memory(const lumik_queue *queue);

#endif
