/* What there is to tell of a command. Help, the manual and shell completion each word it. */
#ifndef LK_CLI_PAGE_H
#define LK_CLI_PAGE_H

#include "flags.h"
#include "messages.h"

#define LK_TAGLINE "Fast image kernels for microscopy"

typedef struct lk_page {
    lk_name name;
    const char *summary;
    lk_message usage, example; /* whole command lines */
    const char *input, *input_help;
    lk_flags flags;
    const char *notes[2]; /* paragraphs, or NULL */
} lk_page;

/* A command that has no flags, and so no page. */
typedef struct lk_word {
    const char *usage, *summary;
} lk_word;

/* Ends with zeros. */
extern const lk_word lk_words[];

void lk_make_page(const lk_operation *operation, lk_page *page);

/* As in "-o, --output FILE". */
lk_message lk_flag_term(const lk_flag *flag);

/* As in "one of: max, min". It is empty for a flag that has no choices. */
lk_message lk_flag_choices(const lk_flag *flag);

#endif
