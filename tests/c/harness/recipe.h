/* Random calls. A test pins down what it is about, and the rest is drawn. */
#ifndef TESTS_RECIPE_H
#define TESTS_RECIPE_H

#include "call.h"
#include "kernels.h"

typedef enum Relief { RELIEF_FLAT = 1, RELIEF_GREY } Relief;

/* A field that is zero is drawn at random, and sizes are then small. */
typedef struct Recipe {
    Operation operation;
    int64_t type, out_type;
    lumik_border border;
    int64_t rank; /* 2, if not given */
    int64_t height, width;
    int64_t kernel_rank;                 /* at most 2, if not given */
    int64_t kernel_height, kernel_width; /* a Gaussian reaches about as far */
    Weights weights;
    Shape shape;
    Relief relief;
    bool aligned;
    Overlap overlap; /* none, if not given */
    int64_t depth, kernel_depth;
} Recipe;

/* Favours the types that have tuned kernels. */
int64_t random_type(void);

Call random_call(Recipe recipe);
Placement random_placement(const Call *call, const Recipe *recipe);

/* Draws a call and its placement, runs it and compares the output with the reference. */
void check(Recipe recipe);

/* Takes the next digit, in the given base, from `*number`. Counting through the trials this way
 * visits every combination. */
static inline int64_t next_digit(int64_t *number, int64_t base) {
    const int64_t digit = *number % base;
    *number /= base;
    return digit;
}

static inline Operation next_operation(int64_t *number) {
    return (Operation)(FIRST_FILTER + next_digit(number, FILTER_COUNT));
}

static inline int64_t next_type(int64_t *number) {
    return LUMIK_U8 + next_digit(number, TYPE_COUNT);
}

#endif
