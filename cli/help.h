/* Help, made from the descriptions of the operations. */
#ifndef LK_CLI_HELP_H
#define LK_CLI_HELP_H

#include <stdio.h>

#include "core/operation.h"

void lk_print_overview(FILE *stream);
void lk_print_help(const lk_operation *operation);
void lk_print_manual(void);
void lk_print_completion(void);

#endif
