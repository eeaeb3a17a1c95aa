/* A shell lists frame10 before frame9. */
#ifndef LK_CLI_ORDER_H
#define LK_CLI_ORDER_H

/* Sorts names that differ only in numbers of unequal length, and says so.
 * Any other order, and one that counts down, is the user's own. */
void lk_put_in_number_order(char **names, int count);

#endif
