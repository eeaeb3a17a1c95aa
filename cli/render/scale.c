#include "scale.h"

double lk_scale_nanometres(const lk_scale *scale) {
    return scale->unit == LK_PX ? scale->camera_pixel : lk_nanometres(scale->unit);
}

lk_exit lk_scale_factor(const lk_scale *scale, lk_unit from, const char *what, double *factor) {
    *factor = 1;
    if (!from || from == scale->unit)
        return LK_EXIT_OK;
    if (!scale->unit)
        return LK_WRONG_CALL("%s is in %s, but x has no unit: give --unit", what,
                             lk_unit_name(from));
    const double theirs = lk_scale_nanometres(&(lk_scale){from, scale->camera_pixel});
    if (!theirs || !lk_scale_nanometres(scale))
        return LK_WRONG_CALL("%s is in %s, but x is in %s: give --camera-pixel", what,
                             lk_unit_name(from), lk_unit_name(scale->unit));
    *factor = theirs / lk_scale_nanometres(scale);
    return LK_EXIT_OK;
}
