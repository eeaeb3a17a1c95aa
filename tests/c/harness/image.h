/* Compact host images in scratch memory, whose pixels are read and written as doubles. */
#ifndef TESTS_IMAGE_H
#define TESTS_IMAGE_H

#include "harness.h"

#define TYPE_COUNT 8

typedef lumik_view Image;

/* The pixels are not initialised. */
Image image_new(int64_t type, int64_t rank, const int64_t *shape);
Image image_2d(int64_t type, int64_t height, int64_t width);
Image image_like(const lumik_view *like, int64_t type);

Image image_filled(int64_t type, int64_t height, int64_t width, double value);
Image image_of(int64_t type, int64_t height, int64_t width, const double *values);

/* An image of one row, from a list of numbers. */
#define ROW(type, ...) image_of(type, 1, COUNT(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__})

int64_t pixel_count(const lumik_view *view);
int64_t width_of(const lumik_view *view);
int64_t height_of(const lumik_view *view); /* 1 for rank 1 */

/* Fails unless types, sizes and bytes are equal. NaNs may differ in their payload. */
void assert_same_pixels(const Image *actual, const Image *expected);

static inline bool is_float(int64_t type) {
    return type == LUMIK_F32 || type == LUMIK_F64;
}

/* Infinite for floats. */
double type_lowest(int64_t type);
double type_highest(int64_t type);

/* The pixel that stands for a real number: integers round half up, saturate and take NaN as 0. */
double as_pixel(int64_t type, double value);

/* Stores as_pixel(value). */
void set_pixel(const Image *image, int64_t index, double value);

static inline double get_pixel(const Image *image, int64_t index) {
    switch (image->type) {
    case LUMIK_U8:
        return ((const uint8_t *)image->data)[index];
    case LUMIK_I8:
        return ((const int8_t *)image->data)[index];
    case LUMIK_U16:
        return ((const uint16_t *)image->data)[index];
    case LUMIK_I16:
        return ((const int16_t *)image->data)[index];
    case LUMIK_U32:
        return ((const uint32_t *)image->data)[index];
    case LUMIK_I32:
        return ((const int32_t *)image->data)[index];
    case LUMIK_F32:
        return ((const float *)image->data)[index];
    default:
        return ((const double *)image->data)[index];
    }
}

#endif
