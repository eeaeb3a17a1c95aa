#ifndef TESTS_REFERENCE_MATCH_H
#define TESTS_REFERENCE_MATCH_H

#include "harness/image.h"

/* One template. A mask of rank 0 is none. */
typedef struct Pattern {
    Image pixels, mask;
    lumik_window window;
    double threshold;
} Pattern;

/* Fails unless `scores`, the window's, agree with plain sums, and `match` follows from them. */
void assert_matched(const Image *frame, const Pattern *pattern, const lumik_match_options *options,
                    const double *scores, const lumik_match *match);

#endif
