/* A shell lists frame10 before frame9. */
#ifndef LK_CLI_FILES_ORDER_H
#define LK_CLI_FILES_ORDER_H

#include <stdbool.h>

bool lk_differ_only_in_numbers(char *const *names, int count);

/* Sorts names that differ only in numbers of unequal length, and says so.
 * Any other order, and one that counts down, is the user's own. */
void lk_put_in_number_order(char **names, int count);

#endif
