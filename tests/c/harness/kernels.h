/* Random kernels, footprints and structures. They have rank 2 unless they are deep. */
#ifndef TESTS_KERNELS_H
#define TESTS_KERNELS_H

#include "image.h"

typedef enum Weights {
    WEIGHTS_DENSE = 1,
    WEIGHTS_SEPARABLE,
    WEIGHTS_SYMMETRIC, /* separable too */
    WEIGHTS_WITH_ZEROS,
    WEIGHTS_SEPARABLE_WITH_ZEROS,
    WEIGHTS_NEARLY_SEPARABLE, /* one weight is off by far more than rounding */
    WEIGHTS_WHOLE,            /* in an integer type */
    /* These two keep sums of 16-bit pixels exact in f32, up to MAX_DYADIC_SIDE. */
    WEIGHTS_DYADIC,
    WEIGHTS_DYADIC_SEPARABLE,
} Weights;

#define MAX_DYADIC_SIDE 7

typedef enum Shape {
    SHAPE_BOX = 1,
    SHAPE_DISK, /* an ellipse, unless height and width are equal */
    SHAPE_LINE,
    SHAPE_CROSS,
    SHAPE_RING,
    SHAPE_RANDOM,
    SHAPE_SPARSE,
    SHAPE_INNER_BOX, /* anywhere, so with empty margins and often off the centre */
    SHAPE_NO_CENTRE,
} Shape;

Image random_weights(Weights kind, int64_t height, int64_t width);

/* Of any type, and with any value but zero for "in". Never empty. */
Image random_footprint(Shape shape, int64_t height, int64_t width);

/* Heights that are never zero, and of a size that matters to pixels of `image_type`. */
Image random_structure(int64_t image_type, int64_t height, int64_t width);

/* The rows of an image, shared among so many planes. */
Image as_planes(Image rows, int64_t depth);

/* Their planes may be unrelated, alike, mirrored or empty. */
Image random_deep_weights(Weights kind, int64_t depth, int64_t height, int64_t width);
Image random_deep_footprint(Shape shape, int64_t depth, int64_t height, int64_t width);

#endif
