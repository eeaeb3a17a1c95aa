/* What each operation should give, in plain double precision. A reference answers for one pixel at
 * a time, so that large calls can be checked on a sample. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "window.h"

/* An output pixel must be the rounding of some number within `error` of `value`. */
typedef struct Expected {
    double value, error;
} Expected;

typedef struct Reference {
    Expected (*at)(const void *state, Point point);
    const void *state;
    /* Taps visited for a pixel when all are asked for, and for a pixel asked for alone. */
    int64_t cost, lone_cost;
    bool signed_zeros;
} Reference;

Reference linear_reference(const Call *call);
Reference morphology_reference(const Call *call);
Reference rank_reference(const Call *call);

/* Fails at the first wrong pixel. Where checking all would take long, checks a random sample that
 * favours the edges. */
void assert_matches_reference(const Call *call, const Image *out);

/* Room to remember a first pass, or NULL where the image is too large for that to pay. */
static inline bool *new_flags(int64_t count) {
    if (count > 1 << 20)
        return NULL;
    bool *flags = scratch(count);
    for (int64_t i = 0; i < count; i++)
        flags[i] = false;
    return flags;
}

#endif
