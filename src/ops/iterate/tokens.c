#include "ops/iterate/tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lumik/iterate.h>

#include "core/util.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

/* Past any double, with any number of digits. */
#define HUGE_EXPONENT 100000

/* strtod wants the decimal mark of the host program's locale, so it is given none. */
static lk_token read_number(const char *text) {
    const int whole = (int)strspn(text, DIGITS);
    const char *fraction = text + whole + (text[whole] == '.');
    const int decimals = (int)strspn(fraction, DIGITS);
    char *end = (char *)fraction + decimals;
    int64_t exponent = 0;
    if ((*end == 'e' || *end == 'E') && strspn(end + 1 + (end[1] == '+' || end[1] == '-'), DIGITS))
        exponent = lk_clamp(strtoll(end + 1, &end, 10), -HUGE_EXPONENT, HUGE_EXPONENT);
    char plain[LUMIK_MAX_RULE_LENGTH + 16];
    snprintf(plain, sizeof(plain), "%.*s%.*se%d", whole, text, decimals, fraction,
             (int)exponent - decimals);
    return (lk_token){LK_TOKEN_NUMBER, text, (int)(end - text), strtod(plain, NULL)};
}

lk_token lk_read_token(const char *text) {
    while (*(text += strspn(text, " \t\r\n")) == '#')
        text += strcspn(text, "\n");
    if (!*text)
        return (lk_token){.kind = LK_TOKEN_END, .text = text};
    if (strspn(text + (*text == '.'), DIGITS))
        return read_number(text);
    if (strchr(LETTERS, *text))
        return (lk_token){LK_TOKEN_NAME, text, .length = (int)strspn(text, LETTERS DIGITS)};
    const bool is_pair =
        (strchr("<>=!", *text) && text[1] == '=') || (strchr("&|", *text) && text[1] == *text);
    return (lk_token){LK_TOKEN_SYMBOL, text, .length = 1 + is_pair};
}

bool lk_token_is(const lk_token *token, const char *text) {
    return !strncmp(token->text, text, (size_t)token->length) && !text[token->length];
}
