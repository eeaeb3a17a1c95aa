/* The subcommands that do more than turn one image into another. Each has its own folder. */
#ifndef LK_CLI_OWN_COMMANDS_H
#define LK_CLI_OWN_COMMANDS_H

#include "arguments.h"

typedef struct lk_own_command {
    const lk_operation *operation;
    const char *usage, *input, *input_help, *notes, *example; /* for help */
    lk_file_flags file_flags; /* 0 for a command with one input, which is no image */
    bool takes_inputs_apart;  /* so it has no use for `files` of its arguments */
    void (*list_flags)(lk_flags *flags);
    lk_exit (*run)(lumik_context *context, const lk_arguments *arguments);
} lk_own_command;

/* NULL for any other operation, or none. */
const lk_own_command *lk_find_own_command(const lk_operation *operation);

void lk_list_command_flags(const lk_own_command *command, lk_flags *flags);

#endif
