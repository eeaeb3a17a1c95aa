/* Random pixels for images. */
#ifndef TESTS_CONTENT_H
#define TESTS_CONTENT_H

#include "image.h"

typedef struct Content {
    /* How many pixels the kernel covers. Rare values are spread so that some of its positions
     * cover one and some do not. */
    int64_t taps;
    /* Keeps finite floats small enough that no sum of them overflows. */
    bool summable;
} Content;

void fill_randomly(const Image *image, Content content);

#endif
