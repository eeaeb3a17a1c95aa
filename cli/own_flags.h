/* Flags that a command lists in a table, and whose values go to the fields of its own struct. */
#ifndef LK_CLI_OWN_FLAGS_H
#define LK_CLI_OWN_FLAGS_H

#include <stddef.h>

#include "flags.h"
#include "messages.h"

/* Beside --output, --device, --threads, --help and those for files. */
#define LK_MAX_OWN_FLAGS (LK_MAX_FLAGS - 13)

typedef struct lk_own_flag {
    const char *name, *placeholder;
    /* NULL for a choice, which goes to an int64_t. */
    lk_exit (*take)(const struct lk_own_flag *own, const lk_flag *flag, void *field);
    size_t field;
    const char *help;
    const char *const *choices;
    bool repeats;
    /* For `take` to read. */
    int fewest, most;
    double lowest;
} lk_own_flag;

void lk_list_own_flags(lk_flags *flags, const char *output_help, const lk_own_flag *table,
                       int count);

lk_exit lk_read_own_flag(lumik_context *context, const lk_own_flag *own, const lk_flag *flag,
                         void *fields);

/* Also sets the context's device and threads. */
lk_exit lk_read_own_flags(lumik_context *context, const lk_flags *flags, const lk_own_flag *table,
                          void *fields, const char **output);

typedef struct lk_rule {
    bool broken;
    const char *message;
} lk_rule;

/* Says the first that is broken, as a wrong call. */
lk_exit lk_check_rules(const lk_rule *rules, int count);

/* To a const char *, a bool, a double, one above 0, and an int64_t from `fewest` to `most`. */
lk_exit lk_take_text(const lk_own_flag *own, const lk_flag *flag, void *field);
lk_exit lk_take_switch(const lk_own_flag *own, const lk_flag *flag, void *field);
lk_exit lk_take_real(const lk_own_flag *own, const lk_flag *flag, void *field);
lk_exit lk_take_positive(const lk_own_flag *own, const lk_flag *flag, void *field);
lk_exit lk_take_count(const lk_own_flag *own, const lk_flag *flag, void *field);

#endif
