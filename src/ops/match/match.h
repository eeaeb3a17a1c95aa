#ifndef LK_OPS_MATCH_MATCH_H
#define LK_OPS_MATCH_MATCH_H

#include "core/operation.h"

/* Names the job for the command line. The work is done through a matcher. */
extern const lk_operation lk_match;

extern const lk_operation lk_matcher_create, lk_matcher_run, lk_matcher_move;

/* From LUMIK_METRIC_ZNCC on, in the form of `choices`. */
extern const char *const lk_metric_names[];

#endif
