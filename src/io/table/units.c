#include "io/table/units.h"

#define MAX_SPELLINGS 10

const char *const lk_unit_names[] = {"px", "nm", "um", "mm", "m", NULL};

static const struct {
    double nanometres;
    const char *spellings[MAX_SPELLINGS];
} units[] = {
    [LK_PX] = {0, {"px", "pix", "pixel", "pixels"}},
    [LK_NM] = {1, {"nm", "nanometer", "nanometers", "nanometre", "nanometres"}},
    /* The micro sign and the Greek mu in UTF-8, and the micro sign in Latin-1. */
    [LK_UM] = {1e3,
               {"um", "\xc2\xb5m", "\xce\xbcm", "\xb5m", "micron", "microns", "micrometer",
                "micrometers", "micrometre", "micrometres"}},
    [LK_MM] = {1e6, {"mm"}},
    [LK_M] = {1e9, {"m", "meter", "metre"}},
};

const char *lk_unit_name(lk_unit unit) {
    return unit ? lk_unit_names[unit - LK_PX] : "";
}

lk_unit lk_find_unit(lk_text spelling) {
    for (lk_unit unit = LK_PX; unit <= LK_M; unit++)
        for (int i = 0; i < MAX_SPELLINGS && units[unit].spellings[i]; i++)
            if (lk_text_equals(spelling, lk_text_of(units[unit].spellings[i])))
                return unit;
    return LK_NO_UNIT;
}

double lk_nanometres(lk_unit unit) {
    return units[unit].nanometres;
}
