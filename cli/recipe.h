/* What a filter's command line asks for: one operation, or several joined by --then. */
#ifndef LK_CLI_RECIPE_H
#define LK_CLI_RECIPE_H

#include "arguments.h"

/* It points into itself, so it must not move. */
typedef struct lk_recipe {
    lk_files files;
    lumik_type output_type; /* 0 for the input's */
    lumik_device device;
    bool explains;
    bool has_volumes; /* a step has three axes */
    /* If so, the rest is not filled in. */
    const lk_operation *wants_help_on;

    lk_link steps[LUMIK_MAX_STEPS];
    int count;
    lumik_view arrays[LUMIK_MAX_STEPS][LK_MAX_PARAMETERS]; /* what their values point to */
    lk_flag in_units[LUMIK_MAX_STEPS];                     /* a size that depends on the input */
} lk_recipe;

/* argv[0] names the operation. Finds every bad value without opening the input, and sets up the
 * context. Call lk_recipe_free() whether or not this succeeds. */
lk_exit lk_recipe_read(lk_recipe *recipe, lumik_context *context, const lk_operation *operation,
                       int argc, char **argv);

/* Turns sizes with a unit into the pixels of this input. */
lk_exit lk_recipe_calibrate(lk_recipe *recipe, lumik_context *context, const char *path,
                            const lk_metadata *metadata);

lumik_status lk_recipe_call(const lk_recipe *recipe, lumik_context *context,
                            const lumik_view *image, const lumik_view *out);

void lk_recipe_free(lk_recipe *recipe);

#endif
