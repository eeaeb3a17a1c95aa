#include "image.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const struct {
    double lowest, highest;
} ranges[] = {
    [LUMIK_U8] = {0, UINT8_MAX},         [LUMIK_I8] = {INT8_MIN, INT8_MAX},
    [LUMIK_U16] = {0, UINT16_MAX},       [LUMIK_I16] = {INT16_MIN, INT16_MAX},
    [LUMIK_U32] = {0, UINT32_MAX},       [LUMIK_I32] = {INT32_MIN, INT32_MAX},
    [LUMIK_F32] = {-INFINITY, INFINITY}, [LUMIK_F64] = {-INFINITY, INFINITY},
};

Image image_new(int64_t type, int64_t rank, const int64_t *shape) {
    Image image = {.type = type, .rank = rank};
    int64_t bytes = lumik_type_size(type);
    for (int64_t axis = rank - 1; axis >= 0; axis--) {
        image.shape[axis] = shape[axis];
        image.strides[axis] = bytes;
        bytes *= shape[axis];
    }
    image.data = scratch(bytes);
    return image;
}

Image image_2d(int64_t type, int64_t height, int64_t width) {
    return image_new(type, 2, (int64_t[]){height, width});
}

Image image_like(const lumik_view *like, int64_t type) {
    return image_new(type, like->rank, like->shape);
}

Image image_filled(int64_t type, int64_t height, int64_t width, double value) {
    const Image image = image_2d(type, height, width);
    for (int64_t i = 0; i < height * width; i++)
        set_pixel(&image, i, value);
    return image;
}

Image image_of(int64_t type, int64_t height, int64_t width, const double *values) {
    const Image image = image_2d(type, height, width);
    for (int64_t i = 0; i < height * width; i++)
        set_pixel(&image, i, values[i]);
    return image;
}

int64_t pixel_count(const lumik_view *view) {
    int64_t count = 1;
    for (int64_t axis = 0; axis < view->rank; axis++)
        count *= view->shape[axis];
    return count;
}

int64_t width_of(const lumik_view *view) {
    return view->shape[view->rank - 1];
}

int64_t height_of(const lumik_view *view) {
    return view->rank > 1 ? view->shape[view->rank - 2] : 1;
}

void assert_same_pixels(const Image *actual, const Image *expected) {
    const int64_t count = pixel_count(expected), width = width_of(expected);
    assert_int_equal(actual->type, expected->type);
    assert_int_equal(pixel_count(actual), count);
    if (memcmp(actual->data, expected->data, count * lumik_type_size(expected->type)) == 0)
        return;
    for (int64_t i = 0; i < count; i++) {
        const double a = get_pixel(actual, i), b = get_pixel(expected, i);
        if (isnan(b) ? !isnan(a) : a != b || !signbit(a) != !signbit(b))
            fail_trial("row %" PRId64 ", column %" PRId64 " is %.17g, not %.17g", i / width,
                       i % width, a, b);
    }
}

double type_lowest(int64_t type) {
    return ranges[type].lowest;
}

double type_highest(int64_t type) {
    return ranges[type].highest;
}

double as_pixel(int64_t type, double value) {
    if (is_float(type))
        return type == LUMIK_F32 ? (float)value : value;
    if (isnan(value))
        return 0;
    if (value <= ranges[type].lowest)
        return ranges[type].lowest;
    if (value >= ranges[type].highest)
        return ranges[type].highest;
    /* floor(value + 0.5) would round the double just below a half up. */
    const double whole = floor(value);
    return whole + (value - whole >= 0.5);
}

void set_pixel(const Image *image, int64_t index, double value) {
    value = as_pixel(image->type, value);
    switch (image->type) {
    case LUMIK_U8:
    case LUMIK_I8:
        ((uint8_t *)image->data)[index] = (uint8_t)(int64_t)value;
        break;
    case LUMIK_U16:
    case LUMIK_I16:
        ((uint16_t *)image->data)[index] = (uint16_t)(int64_t)value;
        break;
    case LUMIK_U32:
    case LUMIK_I32:
        ((uint32_t *)image->data)[index] = (uint32_t)(int64_t)value;
        break;
    case LUMIK_F32:
        ((float *)image->data)[index] = (float)value;
        break;
    default:
        ((double *)image->data)[index] = value;
    }
}
