/* lumik info */
#ifndef LK_CLI_FILES_INFO_H
#define LK_CLI_FILES_INFO_H

#include "own_commands.h"

extern const lk_own_command lk_info_command;

#endif
