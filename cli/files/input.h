/* The planes of some files, as one stack. */
#ifndef LK_CLI_FILES_INPUT_H
#define LK_CLI_FILES_INPUT_H

#include "request.h"

/* It points into itself, so it must not move. */
typedef struct lk_input {
    lk_layout layout;  /* the first file's, with the planes of all; LK_ENDLESS for a raw pipe */
    lk_reader *reader; /* of the latest plane */

    const char *const *paths;
    int count, next;
    lk_raw_format raw;
    lk_reader first, later; /* the first stays open, as the metadata borrows from it */
    bool are_equally_long;
    lk_file noticed; /* the latest that had a new notice */
    bool has_news;
} lk_input;

/* Checks that all the files match. Call lk_input_close() whether or not this succeeds. */
lk_exit lk_input_open(lk_input *input, const char *const *paths, int count, lk_raw_format raw,
                      bool must_count);

/* For a command that keeps the planes as they are. It refuses raw input that is not whole planes,
 * and makes time points of files that name their axes. */
lk_exit lk_input_open_stack(lk_input *input, const lk_files *files, bool must_count);

/* As lk_read_plane(), with any error in the reader's file. It prints nothing, so any thread may. */
bool lk_input_read(lk_input *input, void *pixels);

/* Once a raw pipe has ended: refuses it, unless that was after a whole plane. */
lk_exit lk_input_check_end(const lk_input *input, int64_t planes);

/* Each notice is said once, however many files have it. */
void lk_input_report_notice(lk_input *input);

void lk_input_close(lk_input *input);

#endif
