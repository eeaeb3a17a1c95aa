/* Turns the text of flags into the values that the library takes. */
#ifndef LK_CLI_VALUES_H
#define LK_CLI_VALUES_H

#include "arguments.h"

/* Says what the flag's value must be. */
lk_exit lk_refuse_flag(const lk_flag *flag, const char *allowed);

bool lk_parse_real(const char *text, double *value);
bool lk_is_whole(double value, double lowest, double highest);

/* Up to `most` numbers, which are typed x first, and fill `values` from its end. Returns how many
 * there are, or 0 for any other text. */
int lk_parse_list(const char *text, const char *separators, int most, double *values);

/* One whole number for both axes, or x and y, to (y, x). */
bool lk_parse_pair(const char *text, const char *separators, int64_t least, int64_t most,
                   int64_t size[2]);

/* From W or WxH, of 1 to `most` pixels a side, to (height, width). */
bool lk_parse_size(const char *text, int64_t most, int64_t size[2]);

lk_exit lk_parse_choice(lumik_context *context, const lk_flag *flag, int64_t *choice);
lk_exit lk_parse_output(const lk_flag *flag, const char **output);
lk_exit lk_set_threads(lumik_context *context, const lk_flag *flag);

/* Refuses an output that is the input. */
lk_exit lk_protect_input(const char *input, const char *output);

#endif
