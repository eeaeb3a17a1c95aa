/* Reconstruction and arrival times by raster scans, in doubles. */
#ifndef TESTS_REFERENCE_SOLVERS_H
#define TESTS_REFERENCE_SOLVERS_H

#include "harness/problem.h"

Image reference_reconstruction(const Image *marker, const Image *mask, int64_t axes, bool erodes,
                               bool diagonals);

/* `start` is +inf where there is no source. `spacing` is (z, y, x). The result is f64. */
Image reference_arrival(const Image *speed, const Image *start, int64_t axes,
                        const double *spacing);

#endif
