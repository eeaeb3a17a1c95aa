#ifndef LK_OPS_ITERATE_ITERATE_H
#define LK_OPS_ITERATE_ITERATE_H

#include "core/operation.h"

extern const lk_operation lk_iterate, lk_rule_create;

extern const char *const lk_rule_border_names[];

#endif
