/* The flags of a subcommand, which follow from the kinds of its parameters. */
#ifndef LK_CLI_FLAGS_H
#define LK_CLI_FLAGS_H

#include "commands.h"

/* A parameter gives at most three on average, and fifteen more may be common to all. */
#define LK_MAX_FLAGS (3 * LK_MAX_PARAMETERS + 15)

#define LK_MAX_REPEATS 16

/* What a flag's value is. */
typedef enum lk_form {
    LK_FORM_OUTPUT,
    LK_FORM_TYPE,
    LK_FORM_DISK,
    LK_FORM_BALL,
    LK_FORM_BOX,
    LK_FORM_ARRAY,
    LK_FORM_PER_AXIS,
    LK_FORM_REAL,
    LK_FORM_CHOICE,
    LK_FORM_THEN,
    LK_FORM_GPU_MEMORY,
    LK_FORM_EXPLAIN,
    LK_FORM_DEVICE,
    LK_FORM_THREADS,
    LK_FORM_HELP,
    LK_FORM_FILES,    /* see files/request.h */
    LK_FORM_OWN,      /* the command reads it itself */
    LK_FORM_REPEATED, /* the same, and it may be given several times */
} lk_form;

typedef struct lk_flag {
    lk_name name;
    lk_form form;
    const char *placeholder; /* stands for the value in help; NULL where there is no value */
    const char *help;
    const char *const *choices;
    /* What the flag gives a value to, or NULL. Flags that share a parameter exclude each other. */
    const lk_parameter *parameter;
    const char *given;                   /* the value on the command line, or NULL */
    const char *repeats[LK_MAX_REPEATS]; /* all of them, for LK_FORM_REPEATED */
    int repeat_count;
} lk_flag;

typedef struct lk_flags {
    lk_flag list[LK_MAX_FLAGS];
    int count;
} lk_flags;

void lk_list_flags(const lk_operation *operation, lk_flags *flags);

/* Appends --threads and --help, and before them --device where asked. */
void lk_add_common_flags(lk_flags *flags, bool with_device);

/* The flag that was given for a parameter, or NULL. */
const lk_flag *lk_given_flag(const lk_flags *flags, const lk_parameter *parameter);

/* Prints the flags of a parameter into `text`, as in "--disk R | --box W[xH]", and counts them. */
int lk_format_flags(const lk_flags *flags, const lk_parameter *parameter, char *text, int size);

#endif
