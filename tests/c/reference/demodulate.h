#ifndef TESTS_REFERENCE_DEMODULATE_H
#define TESTS_REFERENCE_DEMODULATE_H

#include "harness/cycle.h"

/* Fails unless images and averages agree with a plain fit, within the documented bounds. Returns
 * the largest error of a phase. */
double assert_demodulated(const Cycle *cycle, const Demodulation *result);

#endif
