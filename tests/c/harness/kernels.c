#include "kernels.h"

#include <math.h>
#include <stdlib.h>

#include "random.h"

static double random_weight(bool positive) {
    const double weight = random_real(0.05, 1);
    return !positive && one_in(3) ? -weight : weight;
}

static double *random_factor(Weights kind, int64_t length, bool positive) {
    double *factor = scratch(length * (int64_t)sizeof *factor);
    for (int64_t i = 0; i < length; i++) {
        if (kind == WEIGHTS_DYADIC_SEPARABLE)
            factor[i] = (double)random_int(-1, length <= 5 ? 3 : 2);
        else if (kind == WEIGHTS_SYMMETRIC && i > (length - 1) / 2)
            factor[i] = factor[length - 1 - i];
        else
            factor[i] =
                kind == WEIGHTS_SEPARABLE_WITH_ZEROS && one_in(3) ? 0 : random_weight(positive);
    }
    return factor;
}

Image random_weights(Weights kind, int64_t height, int64_t width) {
    static const char *const names[] = {
        NULL,
        "dense",
        "separable",
        "symmetric",
        "with zeros",
        "separable with zeros",
        "nearly separable",
        "whole",
        "dyadic",
        "dyadic and separable",
    };
    note("  weights: %s\n", names[kind]);
    const int64_t area = height * width;
    const int64_t float_type = one_in(2) ? LUMIK_F32 : LUMIK_F64;
    const int64_t type = kind == WEIGHTS_WHOLE ? random_int(LUMIK_U8, LUMIK_I32) : float_type;
    const Image kernel = image_2d(type, height, width);

    /* Sums stay near the pixels' own range, so that few outputs hide behind saturation. */
    const bool positive = one_in(2);
    const double scale = (positive ? 2 : 4) / (double)area;
    const double dyadic_scale = ldexp(1, (int)-random_int(1, 7));
    const double *column = random_factor(kind, height, positive);
    const double *row = random_factor(kind, width, positive);
    for (int64_t i = 0; i < area; i++) {
        const double product = column[i / width] * row[i % width];
        double weight = 2 * scale * product;
        if (kind == WEIGHTS_DENSE || kind == WEIGHTS_WITH_ZEROS)
            weight = kind == WEIGHTS_WITH_ZEROS && one_in(2) ? 0 : scale * random_weight(positive);
        else if (kind == WEIGHTS_WHOLE)
            weight = (double)random_int(-2, 2);
        else if (kind == WEIGHTS_DYADIC)
            weight = dyadic_scale * (double)random_int(-3, 5);
        else if (kind == WEIGHTS_DYADIC_SEPARABLE)
            weight = dyadic_scale * product;
        set_pixel(&kernel, i, weight);
    }
    if (kind == WEIGHTS_NEARLY_SEPARABLE) {
        const int64_t i = random_int(0, area - 1);
        set_pixel(&kernel, i, 1.002 * get_pixel(&kernel, i));
    }
    return kernel;
}

typedef struct Outline {
    Shape shape;
    int64_t height, width;
    int64_t top, bottom, left, right; /* of an inner box */
    bool rising;                      /* of a line */
} Outline;

static bool in_ellipse(int64_t dy, int64_t dx, int64_t ry, int64_t rx) {
    return dy * dy * rx * rx + dx * dx * ry * ry <= ry * ry * rx * rx;
}

static bool covers(const Outline *outline, int64_t y, int64_t x) {
    const int64_t height = outline->height, width = outline->width;
    const int64_t ry = height / 2, rx = width / 2, dy = y - ry, dx = x - rx;
    switch (outline->shape) {
    case SHAPE_BOX:
        return true;
    case SHAPE_DISK:
        return in_ellipse(dy, dx, ry, rx);
    case SHAPE_LINE:
        return 2 * llabs(dx * height - (outline->rising ? -dy : dy) * width) <=
               larger(height, width);
    case SHAPE_CROSS:
        return dy == 0 || dx == 0;
    case SHAPE_RING:
        return in_ellipse(dy, dx, ry, rx) && !in_ellipse(3 * dy, 3 * dx, 2 * ry, 2 * rx);
    case SHAPE_RANDOM:
        return !one_in(3);
    case SHAPE_SPARSE:
        return one_in(1 + height * width / 4);
    case SHAPE_INNER_BOX:
        return y >= outline->top && y <= outline->bottom && x >= outline->left &&
               x <= outline->right;
    default:
        return dy != 0 || dx != 0;
    }
}

Image random_footprint(Shape shape, int64_t height, int64_t width) {
    static const char *const names[] = {
        NULL,   "box",    "disk",   "line",      "cross",
        "ring", "random", "sparse", "inner box", "box without its centre",
    };
    note("  footprint: %s\n", names[shape]);
    Outline outline = {shape, height, width, .rising = one_in(2)};
    outline.top = random_int(0, height - 1);
    outline.bottom = random_int(outline.top, height - 1);
    outline.left = random_int(0, width - 1);
    outline.right = random_int(outline.left, width - 1);

    const int64_t type = one_in(2) ? LUMIK_U8 : random_int(LUMIK_U8, LUMIK_F64);
    const double marks[] = {1, 1, 256, is_float(type) ? -0.25 : 7};
    const Image footprint = image_2d(type, height, width);
    bool empty = true;
    for (int64_t i = 0; i < height * width; i++) {
        const bool covered = covers(&outline, i / width, i % width);
        set_pixel(&footprint, i, covered ? PICK(marks) : 0);
        empty &= !covered;
    }
    if (empty)
        set_pixel(&footprint, random_int(0, height * width - 1), 1);
    return footprint;
}

Image random_structure(int64_t image_type, int64_t height, int64_t width) {
    const bool whole = one_in(2), halves = one_in(2);
    const int64_t float_type = one_in(2) ? LUMIK_F32 : LUMIK_F64;
    const Image structure = image_2d(whole && one_in(2) ? LUMIK_I32 : float_type, height, width);
    const int64_t tallest = one_in(2) || lumik_type_size(image_type) == 1 ? 40 : 40000;
    for (int64_t i = 0; i < height * width; i++) {
        double value = (double)random_int(1, tallest);
        if (!whole)
            value -= halves ? 0.5 : random_real(0, 0.9);
        set_pixel(&structure, i, one_in(3) ? -value : value);
    }
    note("  heights: %s\n", whole ? "whole" : "fractional");
    return structure;
}

Image as_planes(Image rows, int64_t depth) {
    const int64_t shape[] = {depth, rows.shape[0] / depth, rows.shape[1]};
    return lumik_view_compact(rows.data, (lumik_type)rows.type, 3, shape);
}

static void copy_plane(const Image *to, int64_t z, const Image *from, int64_t from_z,
                       double factor) {
    const int64_t area = height_of(to) * width_of(to);
    for (int64_t i = 0; i < area; i++)
        set_pixel(to, z * area + i, factor * get_pixel(from, from_z * area + i));
}

/* The plane `kept` stays as it is. */
static void relate_planes(const Image *volume, int64_t kept) {
    const int64_t depth = volume->shape[0];
    const bool mirrors = one_in(2), empties = one_in(3);
    for (int64_t z = 0; z < depth; z++) {
        if (z != kept && mirrors && z >= depth / 2)
            copy_plane(volume, z, volume, depth - 1 - z, 1);
        else if (z != kept && one_in(3))
            copy_plane(volume, z, volume, larger(z - 1, 0), !empties);
    }
}

Image random_deep_weights(Weights kind, int64_t depth, int64_t height, int64_t width) {
    if (one_in(2)) {
        const Image volume = as_planes(random_weights(kind, depth * height, width), depth);
        relate_planes(&volume, -1);
        return volume;
    }
    const Image plane = random_weights(kind, height, width);
    const Image volume = image_new(plane.type, 3, (int64_t[]){depth, height, width});
    for (int64_t z = 0; z < depth; z++)
        copy_plane(&volume, z, &plane, 0,
                   kind >= WEIGHTS_WHOLE ? (double)random_int(-1, 2)
                                         : 2 * random_weight(true) / (double)depth);
    return volume;
}

/* Of the way from the centre to just past the edge. */
static double squared_share(int64_t index, int64_t length) {
    const int64_t centre = length / 2;
    return pow((double)(index - centre) / (double)(centre + 1), 2);
}

Image random_deep_footprint(Shape shape, int64_t depth, int64_t height, int64_t width) {
    const Image volume =
        image_new(one_in(2) ? LUMIK_U8 : LUMIK_F32, 3, (int64_t[]){depth, height, width});
    const int64_t area = height * width;
    for (int64_t z = 0; z < depth; z++) {
        const Image plane = random_footprint(shape, height, width);
        for (int64_t i = 0; i < area; i++) {
            const double distance = squared_share(z, depth) + squared_share(i / width, height) +
                                    squared_share(i % width, width);
            set_pixel(&volume, z * area + i,
                      shape == SHAPE_DISK ? distance < 0.8 : get_pixel(&plane, i) != 0);
        }
    }
    if (shape > SHAPE_DISK)
        relate_planes(&volume, random_int(0, depth - 1));
    return volume;
}
