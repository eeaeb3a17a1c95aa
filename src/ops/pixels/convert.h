/* Arithmetic on rows of aligned, adjacent pixels. */
#ifndef LK_OPS_PIXELS_CONVERT_H
#define LK_OPS_PIXELS_CONVERT_H

#include "core/isa.h"
#include "core/types.h"

/* Turns pixels into the form that a kernel works on, and inverts the bits of `flip` in each. */
typedef void (*lk_import)(void *restrict to, const void *restrict from, int64_t count,
                          uint64_t flip);

/* Turns reals into pixels: rounds half up, saturates, and gives integers 0 for NaN. */
typedef void (*lk_export)(void *restrict to, const void *restrict from, int64_t count);

/* a - b, saturated. */
typedef void (*lk_subtract)(void *restrict to, const void *restrict a, const void *restrict b,
                            int64_t count);

/* Indexed by lumik_type. */
typedef struct lk_converters {
    lk_import to_f32[LK_TYPE_END], to_f64[LK_TYPE_END];
    lk_export from_f32[LK_TYPE_END], from_f64[LK_TYPE_END];
    lk_subtract subtract[LK_TYPE_END];
} lk_converters;

LK_DECLARE_TABLES(lk_converters, lk_converters);

static inline lk_import lk_importer(const lk_converters *table, lumik_type from, lumik_type real) {
    return (real == LUMIK_F32 ? table->to_f32 : table->to_f64)[from];
}

static inline lk_export lk_exporter(const lk_converters *table, lumik_type real, lumik_type to) {
    return (real == LUMIK_F32 ? table->from_f32 : table->from_f64)[to];
}

static inline lk_pixel lk_pixel_of(double value, lumik_type type) {
    lk_pixel pixel = {0};
    lk_converters_baseline.from_f64[type](&pixel, &value, 1);
    return pixel;
}

/* The nearest value that a pixel of the type can hold. */
static inline double lk_value_as(double value, lumik_type type) {
    const lk_pixel pixel = lk_pixel_of(value, type);
    lk_converters_baseline.to_f64[type](&value, &pixel, 1, 0);
    return value;
}

#endif
