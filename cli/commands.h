/* The subcommands that have a description: the library's operations, and those for files. */
#ifndef LK_CLI_COMMANDS_H
#define LK_CLI_COMMANDS_H

#include "core/operation.h"

extern const lk_operation lk_convert, lk_look_at, lk_info;

/* Those three; ends with NULL. */
extern const lk_operation *const lk_file_commands[];

/* The operations, then those three, then NULL. */
const lk_operation *lk_nth_command(int index);

/* NULL where there is none. */
const lk_operation *lk_find_command(const char *name);

typedef struct lk_name {
    char text[48];
} lk_name;

/* A name as the command line spells it, with - for _. */
lk_name lk_dashed(const char *name);

#endif
