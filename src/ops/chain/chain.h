#ifndef LK_OPS_CHAIN_CHAIN_H
#define LK_OPS_CHAIN_CHAIN_H

#include "core/operation.h"

/* As in lk_job, for front ends that cut an image into pieces themselves. */
typedef struct lk_reach {
    int64_t size;
    int64_t along[3]; /* z, y and x */
    int64_t wraps;
} lk_reach;

extern const lk_operation lk_chain, lk_chain_reach;

/* The operation of that name that can be a step; or else a message that lists them. */
lumik_status lk_find_step(lumik_context *context, const char *name, const lk_operation **operation);

#endif
