/* Reads the names of columns from the lines of a text table. Each function fills in at most
 * LK_MAX_COLUMNS names, and counts them. */
#ifndef LK_IO_TABLE_HEADER_H
#define LK_IO_TABLE_HEADER_H

#include "io/table/table.h"

/* Where `line` holds units, the names are those of `line_above`, which may be NULL. */
int lk_read_header(const char *line, const char *line_above, char separator, lk_column_name *names);

/* "# x y", as NumPy writes it, or rapidSTORM's XML with a <field> a column. */
int lk_read_commented_header(const char *line, char separator, lk_column_name *names);

#endif
