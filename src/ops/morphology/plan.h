/* What a morphological operation does, as both back ends see it. */
#ifndef LK_OPS_MORPHOLOGY_PLAN_H
#define LK_OPS_MORPHOLOGY_PLAN_H

#include "ops/morphology/chords.h"
#include "ops/stencil/weighted.h"

/* An erosion or dilation by a flat footprint. */
typedef struct lk_flat {
    lumik_type type;
    lk_footprint footprint;
    uint64_t flip;       /* see key.h */
    lumik_border border; /* never DEFAULT or IGNORE */
    lk_pixel constant;
} lk_flat;

/* An erosion or dilation by any element. */
typedef struct lk_extremum {
    bool is_flat;
    lk_flat flat;
    lk_weighting weighting;
} lk_extremum;

/* How the extrema f and g make the result. */
typedef enum lk_form {
    LK_ONE,         /* f(image) */
    LK_CHAIN,       /* g(f(image)) */
    LK_BELOW_IMAGE, /* image - g(f(image)) */
    LK_ABOVE_IMAGE, /* g(f(image)) - image */
    LK_DIFFERENCE,  /* f(image) - g(image) */
} lk_form;

typedef struct lk_morphology {
    lk_form form;
    lk_extremum f, g;
    lumik_type type; /* of the results of f and g */
} lk_morphology;

typedef struct lk_flat_pass {
    lk_pass pass;
    const struct lk_flat_kernels *kernels;
    lk_sweeps sweeps;
    bool is_tall_box;
    bool is_held; /* its sweeps stay in registers */
} lk_flat_pass;

double lk_flat_cost(const lk_flat *flat);

/* For the CPU, and rows of that width. */
lumik_status lk_prepare_flat(lumik_context *context, const lk_flat *flat, int64_t width,
                             lk_flat_pass *pass);

/* `out` has the image's type. */
lumik_status lk_flat_on_cuda(lumik_context *context, const lk_flat *flat, const lk_stack *image,
                             const lk_stack *out);

/* Back ends, whose plan is an lk_morphology. */
lumik_status lk_morphology_on_cpu(lumik_context *context, const void *plan, const lk_stack *image,
                                  const lk_stack *out);
lumik_status lk_morphology_on_cuda(lumik_context *context, const void *plan, const lk_stack *image,
                                   const lk_stack *out);

#endif
