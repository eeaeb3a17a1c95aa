/* The templates that a table or a grid asks for, checked against the frame. */
#ifndef LK_CLI_MATCH_PATTERNS_H
#define LK_CLI_MATCH_PATTERNS_H

#include "request.h"

typedef struct lk_pattern {
    char *name; /* may be NULL */
    lumik_view pixels, mask;
    bool owns_pixels; /* or else they lie in the reference */
    double place[2];  /* (y, x) that displacements count from; NaN where there is none */
    lumik_window window;
    double threshold;
} lk_pattern;

typedef struct lk_patterns {
    lk_pattern *list;
    int64_t count, capacity;
    lumik_window *windows; /* as the matcher has them now */
    lumik_matcher *matcher;
} lk_patterns;

/* Call lk_patterns_free() whether or not this succeeds. */
lk_exit lk_patterns_make(lk_patterns *patterns, lumik_context *context,
                         const lk_match_request *request, const lk_frames *frames,
                         const lumik_view *first_frame);

/* Centres the windows on the matches that were found. */
lk_exit lk_patterns_follow(lk_patterns *patterns, lumik_context *context,
                           const lumik_match *matches);

void lk_patterns_free(lk_patterns *patterns);

#endif
