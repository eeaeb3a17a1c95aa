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

/* An operation with all its values but the pixels. It points into itself, so it must not move. */
typedef struct lk_job {
    const lk_operation *operation;
    const char *input, *output;
    lumik_type output_type; /* 0 for the input's */
    lumik_device device;
    lk_value values[LK_MAX_PARAMETERS];
    lumik_view arrays[LK_MAX_PARAMETERS]; /* what `values` point to */
} lk_job;

/* Finds every bad value without opening the input, and sets the context's device and threads.
 * Call lk_job_free() whether or not this succeeds. */
lk_exit lk_job_prepare(lk_job *job, lumik_context *context, const lk_operation *operation,
                       const lk_arguments *arguments);

lumik_status lk_job_call(const lk_job *job, lumik_context *context, const lumik_view *image,
                         const lumik_view *out);

void lk_job_free(lk_job *job);

#endif
