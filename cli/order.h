/* A shell lists frame10 before frame9. */
#ifndef LK_CLI_ORDER_H
#define LK_CLI_ORDER_H

#include <stdbool.h>

/* Sorts names that differ only in numbers of unequal length, and returns whether that moved any.
 * Any other order, and one that counts down, is the user's own. */
bool lk_put_in_number_order(char **names, int count);

#endif
