#ifndef LK_OPS_CHAIN_CHAIN_H
#define LK_OPS_CHAIN_CHAIN_H

#include "core/operation.h"

extern const lk_operation lk_chain;

/* The operation of that name that can be a step; or else a message that lists them. */
lumik_status lk_find_step(lumik_context *context, const char *name, const lk_operation **operation);

#endif
