/* The names of columns, which often end with a unit: "x [nm]", "X (nm)", "x_nm". */
#ifndef LK_IO_TABLE_NAMES_H
#define LK_IO_TABLE_NAMES_H

#include "io/table/units.h"

#define LK_NAME_SIZE 128

typedef struct lk_column_name {
    char text[LK_NAME_SIZE]; /* as it is written */
    /* In lower case, without the unit, blanks and punctuation. */
    char key[LK_NAME_SIZE], unit_key[LK_NAME_SIZE];
    lk_unit unit;
} lk_column_name;

void lk_name_parse(lk_text cell, lk_column_name *name);

/* A wanted name with no unit matches any unit. */
bool lk_name_matches(const lk_column_name *name, const lk_column_name *wanted);

#endif
