#ifndef LK_OPS_EIKONAL_EIKONAL_H
#define LK_OPS_EIKONAL_EIKONAL_H

#include "core/operation.h"

extern const lk_operation lk_eikonal, lk_quickest_path;

extern const char *const lk_eikonal_method_names[];

/* The three spacings, from `index` on. The bounds keep their squares and products within f32. */
#define LK_SPACING_PARAMETERS(index)                                                               \
    [index] = {"spacing", LK_POSITIVE, .lowest = 1e-30, .highest = 1e30},                          \
    {"spacing", LK_POSITIVE, .lowest = 1e-30, .highest = 1e30},                                    \
    {"spacing", LK_POSITIVE, .lowest = 1e-30, .highest = 1e30}

/* Refuses a place outside the pixels of the view's last `axes` axes. */
lumik_status lk_check_point(lumik_context *context, const double *point, int64_t axes,
                            const lumik_view *image);

#endif
