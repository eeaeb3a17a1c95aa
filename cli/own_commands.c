#include "own_commands.h"

#include "core/util.h"
#include "demodulate/demodulate.h"
#include "files/info.h"
#include "match/match.h"
#include "render/render.h"
#include "solve/solve.h"

const lk_own_command *lk_find_own_command(const lk_operation *operation) {
    static const lk_own_command *const commands[] = {
        &lk_render_command,   &lk_demodulate_command,  &lk_match_command,      &lk_iterate_command,
        &lk_eikonal_command,  &lk_reconstruct_command, &lk_fill_holes_command, &lk_h_maxima_command,
        &lk_h_minima_command, &lk_info_command,
    };
    for (int i = 0; i < LK_COUNT(commands); i++)
        if (commands[i]->operation == operation)
            return commands[i];
    return NULL;
}

void lk_list_command_flags(const lk_own_command *command, lk_flags *flags) {
    command->list_flags(flags);
    lk_add_file_flags(flags, command->file_flags);
}
