/* Sorts the words of a command line into inputs and flags. Their values stay text. */
#ifndef LK_CLI_ARGUMENTS_H
#define LK_CLI_ARGUMENTS_H

#include "files/request.h"

typedef struct lk_arguments {
    char **inputs; /* ends with NULL, unless there is a next step */
    int input_count;
    bool takes_many_inputs;
    lk_flags flags;
    bool wants_help; /* if so, the rest is not filled in */
    char *next_step; /* the value of a --then, which ends the words that are read */
    int words_read;
    lk_files files; /* which lk_sort_words() leaves to its caller */
} lk_arguments;

/* argv[0] is the subcommand. `arguments` starts as zeros, but for its list of flags and
 * `takes_many_inputs`. The inputs are gathered at the front of argv. */
lk_exit lk_sort_words(int argc, char **argv, lk_arguments *arguments);

#endif
