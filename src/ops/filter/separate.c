#include "ops/filter/separate.h"

#include <float.h>
#include <string.h>

/* What the second pass costs, in taps. */
#define SECOND_PASS_TAPS 4

/* Roundings between a weight and the product of its factors, both made by the user and here. */
#define ROUNDINGS 4

#define LARGEST_WHOLE_FACTOR 65536

/* The row is divided by this. Small whole numbers are best where they exist: sums with them are
 * exact, so that ties round as they would with the whole kernel. */
static double unit_of(const double *row, int width, double largest) {
    double divisor = largest;
    for (int x = 0; x < width; x++) {
        for (double rest = fabs(row[x]); rest != 0;) {
            const double next = fmod(divisor, rest);
            divisor = rest;
            rest = next;
            if (divisor * LARGEST_WHOLE_FACTOR < largest)
                return largest;
        }
    }
    return divisor;
}

/* `column` stays NULL unless the matrix is a column times a row. It has a value other than 0. */
static lumik_status factor(lumik_context *context, const double *matrix, int height, int width,
                           lumik_type real, double **column, double **row) {
    int64_t pivot = 0;
    for (int64_t i = 0; i < (int64_t)height * width; i++)
        if (fabs(matrix[i]) > fabs(matrix[pivot]))
            pivot = i;
    const int64_t pivot_x = pivot % width;
    const double *pivot_row = matrix + (pivot - pivot_x);
    const double unit = unit_of(pivot_row, width, fabs(pivot_row[pivot_x]));

    double *across, *down;
    LK_SCRATCH(context, across, width);
    LK_SCRATCH(context, down, height);
    for (int x = 0; x < width; x++)
        across[x] = pivot_row[x] / unit;
    const double tolerance = ROUNDINGS * (real == LUMIK_F32 ? FLT_EPSILON : DBL_EPSILON);
    for (int y = 0; y < height; y++, matrix += width) {
        down[y] = matrix[pivot_x] / across[pivot_x];
        for (int x = 0; x < width; x++)
            if (!(fabs(down[y] * across[x] - matrix[x]) <= tolerance * fabs(matrix[x])))
                return LUMIK_OK;
    }
    *column = down, *row = across;
    return LUMIK_OK;
}

lumik_status lk_weigh_slices(lumik_context *context, const double *weights, int depth, int first,
                             lk_layers *layers) {
    lk_slice *slices;
    LK_SCRATCH(context, slices, depth);
    *layers = (lk_layers){slices, 0, 1};
    for (int i = 0; i < depth; i++)
        if (weights[i] != 0)
            slices[layers->slice_count++] = (lk_slice){0, first + i, weights[i]};
    return LUMIK_OK;
}

static bool has_taps(const lk_window *window, int layer) {
    const lk_window flat = lk_window_layer(window, layer);
    return lk_count_taps(&flat, LK_SUM) > 0;
}

static lumik_status join_equal_planes(lumik_context *context, lk_window *window) {
    const int depth = window->layers.count;
    const size_t bytes = (size_t)lk_window_area(window) * sizeof(double);
    lk_slice *slices;
    LK_SCRATCH(context, slices, depth);
    for (int z = 0, layer = 0; z < depth; z++) {
        const double *own = lk_window_layer(window, z).values;
        const bool is_needed = has_taps(window, z) || (z == depth - 1 && !layer);
        slices[z] = (lk_slice){is_needed ? layer : LK_NO_LAYER, window->layers.slices[z].z, 1};
        for (int nth = 0; nth < 2 && slices[z].layer == layer; nth++) {
            const lk_slice *twin = lk_likely_twin(slices, depth, z, nth);
            if (twin && !memcmp(own, lk_window_layer(window, twin->layer).values, bytes))
                slices[z].layer = twin->layer;
        }
        if (slices[z].layer == layer)
            memmove(lk_window_layer(window, layer++).values, own, bytes);
    }
    window->layers = lk_sort_slices(slices, depth);
    return LUMIK_OK;
}

lumik_status lk_form_layers(lumik_context *context, lk_weighting *weighting) {
    lk_window *window = &weighting->window;
    const int depth = window->layers.count;
    if (depth == 1)
        return LUMIK_OK;
    int filled = 0;
    for (int z = 0; z < depth; z++)
        filled += has_taps(window, z);
    double *weights = NULL, *plane;
    if (filled > 1)
        LK_TRY(factor(context, window->values, depth, (int)lk_window_area(window), weighting->real,
                      &weights, &plane));
    if (!weights)
        return join_equal_planes(context, window);
    window->values = plane;
    return lk_weigh_slices(context, weights, depth, window->layers.slices->z, &window->layers);
}

lumik_status lk_separate(lumik_context *context, lk_weighting *weighting) {
    const lk_window *window = &weighting->window;
    const lk_extent extent = window->extent;
    const bool is_long_row = extent.height == 1 && extent.width > SECOND_PASS_TAPS;
    if (window->layers.count > 1 ||
        (!is_long_row &&
         lk_count_taps(window, LK_SUM) <= extent.height + extent.width + SECOND_PASS_TAPS))
        return LUMIK_OK;
    double *column = NULL, *row;
    LK_TRY(factor(context, window->values, extent.height, extent.width, weighting->real, &column,
                  &row));
    if (column) {
        weighting->row = (lk_window){{1, extent.width, 0, extent.left}, row, lk_one_plane};
        weighting->window = (lk_window){{extent.height, 1, extent.top, 0}, column, window->layers};
    }
    return LUMIK_OK;
}
