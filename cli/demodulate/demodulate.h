/* `lumik demodulate`: from a stream of frames to images, rows of averages and a preview. */
#ifndef LK_CLI_DEMODULATE_DEMODULATE_H
#define LK_CLI_DEMODULATE_DEMODULATE_H

#include "own_commands.h"

extern const lk_own_command lk_demodulate_command;

#endif
