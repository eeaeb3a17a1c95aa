/* The commands of the iterative solvers. */
#ifndef LK_CLI_SOLVE_SOLVE_H
#define LK_CLI_SOLVE_SOLVE_H

#include "own_commands.h"

extern const lk_own_command lk_iterate_command, lk_eikonal_command, lk_reconstruct_command,
    lk_fill_holes_command, lk_h_maxima_command, lk_h_minima_command;

#endif
