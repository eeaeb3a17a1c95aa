/* Numbers from text, correctly rounded and whatever the locale. */
#ifndef LK_IO_TABLE_NUMBER_H
#define LK_IO_TABLE_NUMBER_H

#include "core/util.h"

/* Reads the number that starts at `first`, with a decimal point, or else "nan" or "inf". Returns
 * where it ends, or NULL where there is none that a double holds. */
LK_EXTERN const char *lk_read_number(const char *first, const char *last, double *value);

#endif
