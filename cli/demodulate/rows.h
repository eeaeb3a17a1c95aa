/* The averages as CSV. Each row is flushed, so that another program can follow them live. */
#ifndef LK_CLI_DEMODULATE_ROWS_H
#define LK_CLI_DEMODULATE_ROWS_H

#include "messages.h"

typedef struct lk_rows {
    const char *name;
    FILE *stream;
    bool with_frequency;
} lk_rows;

/* Writes the header. "-" is standard output. */
lk_exit lk_rows_open(lk_rows *rows, const char *path, bool with_frequency);
lk_exit lk_rows_write(const lk_rows *rows, int64_t cycle, const lumik_averages *averages);

/* Accepts rows that were never opened. */
void lk_rows_close(lk_rows *rows);

#endif
