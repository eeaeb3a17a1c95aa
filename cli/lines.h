/* Text results, which another program may follow as they come. */
#ifndef LK_CLI_LINES_H
#define LK_CLI_LINES_H

#include "messages.h"

typedef struct lk_lines {
    FILE *stream; /* to print to */
    lk_file file;
} lk_lines;

/* "-" is standard output. Unless it is `live`, a file stays as it is until lk_lines_commit(). Call
 * lk_lines_close() whether or not these succeed; it also accepts one that is all zeros. */
lk_exit lk_lines_open(lk_lines *lines, const char *path, bool live);

/* Also finds any error in what was printed. */
lk_exit lk_lines_flush(lk_lines *lines);

lk_exit lk_lines_commit(lk_lines *lines);
void lk_lines_close(lk_lines *lines);

bool lk_is_utf8(const char *text);

/* In quotes. Text that is not UTF-8 is taken as Latin-1. */
void lk_print_json_text(FILE *stream, const char *text);

#endif
