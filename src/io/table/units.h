/* Units of length, as tables and users spell them. */
#ifndef LK_IO_TABLE_UNITS_H
#define LK_IO_TABLE_UNITS_H

#include "io/table/cells.h"

typedef enum lk_unit { LK_NO_UNIT, LK_PX, LK_NM, LK_UM, LK_MM, LK_M } lk_unit;

/* The short names from LK_PX on; ends with NULL. */
extern const char *const lk_unit_names[];

const char *lk_unit_name(lk_unit unit);

/* LK_NO_UNIT for any other text. */
lk_unit lk_find_unit(lk_text spelling);

/* The size of a unit, or 0 for pixels and for none. */
double lk_nanometres(lk_unit unit);

#endif
