/* `lumik render`: from a table of points to an image. */
#ifndef LK_CLI_RENDER_RENDER_H
#define LK_CLI_RENDER_RENDER_H

#include "own_commands.h"

extern const lk_own_command lk_render_command;

#endif
