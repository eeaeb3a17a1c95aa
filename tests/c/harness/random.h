/* Random numbers that depend only on the seed, the test's name and the number of the trial. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include "harness.h"

void random_seed(int64_t seed, const char *test, int64_t trial);

/* Both ends are included. */
int64_t random_int(int64_t lowest, int64_t highest);
double random_real(double lowest, double highest);
bool one_in(int64_t n);

#define PICK(array) ((array)[random_int(0, COUNT(array) - 1)])

#endif
