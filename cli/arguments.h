/* Sorts the words of a command line into an input and flags. Their values stay text. */
#ifndef LK_CLI_ARGUMENTS_H
#define LK_CLI_ARGUMENTS_H

#include "flags.h"
#include "messages.h"

typedef struct lk_arguments {
    const char *input;
    lk_flags flags;
    bool wants_help; /* if so, the rest is not filled in */
} lk_arguments;

/* argv[0] is the subcommand. */
lk_exit lk_parse_arguments(const lk_operation *operation, int argc, char **argv,
                           lk_arguments *arguments);

#endif
