/* Tables in text, NPY or HDF5, read a run of rows at a time, so in memory that does not grow with
 * their length. After a failure, `file.error` says why. */
#ifndef LK_IO_TABLE_TABLE_H
#define LK_IO_TABLE_TABLE_H

#include <lumik/lumik.h>

#include "io/table/names.h"

#define LK_MAX_COLUMNS 1024
#define LK_MAX_SELECTED 32

/* A missing number is NaN. Text is trimmed, and lies in the run's `text`. */
typedef union lk_cell {
    double number;
    struct {
        int32_t offset, length;
    } text;
} lk_cell;

typedef struct lk_rows {
    int64_t count;
    lk_cell *cells; /* row after row, one for each selection */
    const char *text;
} lk_rows;

typedef struct lk_selection {
    int column;
    bool as_text;
} lk_selection;

typedef struct lk_table {
    lk_file file;
    int column_count;
    lk_column_name *names; /* empty where there is no header */
    char decimal_mark;
    bool is_text; /* otherwise every cell is a number */
    lk_selection selections[LK_MAX_SELECTED];
    int selection_count;
    double share_read;
    const struct lk_table_format *format;
    void *state;
} lk_table;

/* Knows the format by the content. `decimal_mark` is '.', ',' or 0 to tell from the first rows.
 * Call lk_table_close() whether or not this succeeds. */
bool lk_table_open(lk_table *table, const char *path, char decimal_mark);

/* Counts the columns that answer to a name, and gives the first. */
int lk_table_find(const lk_table *table, lk_text name, int *column);

/* Only selected columns are read. Returns the place of this one in each row. Select before the
 * first read, at most LK_MAX_SELECTED times, and text only where `is_text`. */
int lk_table_select(lk_table *table, int column, bool as_text);

/* The next rows, which stay valid until the next call. There are none at the end. */
bool lk_table_read(lk_table *table, lumik_context *context, lk_rows *rows);

void lk_table_close(lk_table *table);

static inline lk_text lk_cell_text(const lk_rows *rows, lk_cell cell) {
    return (lk_text){rows->text + cell.text.offset, cell.text.length};
}

/* What a format provides. `state` starts as `state_size` zero bytes. `close` is called even where
 * `open` failed. */
typedef struct lk_table_format {
    int64_t state_size;
    bool (*open)(lk_table *table); /* counts and names the columns */
    bool (*read)(lk_table *table, lumik_context *context, lk_rows *rows);
    void (*close)(lk_table *table);
} lk_table_format;

extern const lk_table_format lk_text_table, lk_npy_table, lk_hdf5_table;

#endif
