/* Splits lines of text into cells, and reads a cell as a number. */
#ifndef LK_IO_TABLE_CELLS_H
#define LK_IO_TABLE_CELLS_H

#include "io/file.h"

/* Text to be split ends with a line end, and then this many bytes that may be read. */
#define LK_TEXT_PADDING 64

/* The separator that stands for any run of spaces and tabs. */
#define LK_BLANKS ' '

typedef struct lk_text {
    const char *start;
    int64_t length;
} lk_text;

typedef struct lk_cells {
    lk_text *list; /* as they are written, with their blanks and quotes */
    int64_t capacity;
    int64_t count; /* may pass `capacity`; the rest are not listed */
} lk_cells;

lk_text lk_text_of(const char *string);

/* Whether they are the same, but for the case of ASCII letters. */
bool lk_text_equals(lk_text a, lk_text b);

/* Returns what follows a UTF-8 byte order mark, or NULL and an error for UTF-16. */
const char *lk_skip_byte_order_mark(lk_file *file, const char *text);

/* Lines end with LF, CR LF or CR, even within quotes. Returns the start of the next one. */
const char *lk_split_line(const char *line, char separator, lk_cells *cells);

bool lk_is_comment(const char *line);

/* The count less the empty cells at the end, with which spreadsheets pad rows. */
int64_t lk_filled_count(const lk_cells *cells);

/* Without the blanks and quotes round it. */
lk_text lk_trim_cell(lk_text cell);

/* The trimmed cell as a string to show, cut to fit, with "" as " and control codes as ?. */
void lk_copy_cell(lk_text cell, char *string, size_t size);

/* `decimal_mark` is '.' or ','. A cell with the other one is no number. */
bool lk_cell_number(lk_text cell, char decimal_mark, double *value);

/* Empty, or NA as R and spreadsheets write it. */
bool lk_cell_is_missing(lk_text cell);

#endif
