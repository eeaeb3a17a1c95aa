/* Cuts a rule's text into tokens. */
#ifndef LK_OPS_ITERATE_TOKENS_H
#define LK_OPS_ITERATE_TOKENS_H

#include <stdbool.h>

typedef enum lk_token_kind {
    LK_TOKEN_END,
    LK_TOKEN_NAME,
    LK_TOKEN_NUMBER,
    LK_TOKEN_SYMBOL, /* anything else */
} lk_token_kind;

typedef struct lk_token {
    lk_token_kind kind;
    const char *text;
    int length;
    double number;
} lk_token;

/* The first after any space, and any comments from # to the end of a line. */
lk_token lk_read_token(const char *text);

bool lk_token_is(const lk_token *token, const char *text);

#endif
