/* What the options come to for a cycle of a given type and size. */
#ifndef LK_OPS_DEMODULATE_METHOD_H
#define LK_OPS_DEMODULATE_METHOD_H

#include "core/view.h"
#include "ops/demodulate/pixel.h"

extern const char *const lk_map_names[LK_MAPS];

typedef struct lk_method {
    lumik_view frame; /* its type and shape, with a rank from 0 to 2 */
    int64_t steps;
    lk_weights *weights; /* for each step; NULL where the rules' matrix does their job */
    lk_pixel_rules rules;
    double radians_per_second; /* NaN without a frequency */
    lumik_view maps[LK_MAPS];  /* without data where there is none, or it became a constant */
    int64_t outputs[LK_QUANTITIES];
    int output_count;
    bool outputs_named; /* if not, a call may go without them */
} lk_method;

/* `method` comes with its frame and steps. Its weights lie in scratch memory, and its maps are the
 * caller's. */
lumik_status lk_make_method(lumik_context *context, const lumik_demodulate_options *options,
                            lk_method *method);

/* Half the way that light goes while the phase turns by a radian. */
static inline double lk_metres_per_radian(const lk_method *method) {
    return 299792458 / (2 * method->radians_per_second);
}

lumik_averages lk_averages_of(const lk_method *method, const lk_sums *sums);

#endif
