/* `lumik match`: from frames and a list of templates to a table of matches. */
#ifndef LK_CLI_MATCH_MATCH_H
#define LK_CLI_MATCH_MATCH_H

#include "own_commands.h"

extern const lk_own_command lk_match_command;

#endif
