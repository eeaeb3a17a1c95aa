/* The mean of integers from a summed-area table, on the CPU. A rectangle of any size then costs
 * four reads. The ring holds the table's latest rows; they wrap round, which differences do not
 * notice. */
#ifndef LK_OPS_FILTER_SUMMED_AREA_H
#define LK_OPS_FILTER_SUMMED_AREA_H

#include "ops/stencil/footprint.h"
#include "ops/stencil/weighted.h"

/* f32 counts whole numbers exactly up to here. */
#define LK_F32_WHOLE_LIMIT 16777216.0

/* A mean in both forms. Back ends for an lk_weighting take it too. */
typedef struct lk_mean_plan {
    lk_weighting weighting;
    lk_footprint footprint;
} lk_mean_plan;

/* The rows and columns of the table at a rectangle's corners. */
typedef struct lk_corners {
    int32_t top, bottom, left, right;
} lk_corners;

typedef struct lk_summed_footprint {
    const lk_corners *rectangles;
    int count;
    double area;
    bool is_rounded; /* the means will be rounded to integers */
} lk_summed_footprint;

typedef struct lk_summed_area_kernels {
    /* The next row of the table, from reals of the table's size. */
    void (*integrate)(char *row, const char *above, char *pixels, int64_t count);
    /* At most LK_CHUNK means, from column x on. */
    void (*average)(double *means, char *const *rows, int64_t x, int64_t count,
                    const lk_summed_footprint *footprint);
} lk_summed_area_kernels;

LK_DECLARE_TABLES(lk_summed_area_kernels, lk_summed_area_32);
LK_DECLARE_TABLES(lk_summed_area_kernels, lk_summed_area_64);

/* Of the cheaper form. */
double lk_mean_cost(const lk_mean_plan *plan, lumik_type type);

/* A back end whose plan is an lk_mean_plan. */
lumik_status lk_mean_on_cpu(lumik_context *context, const void *plan, const lk_stack *image,
                            const lk_stack *out);

#endif
