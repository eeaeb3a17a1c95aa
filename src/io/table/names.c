#include "io/table/names.h"

#include <ctype.h>
#include <string.h>

static void make_key(const char *text, const char *end, char *key) {
    for (; text < end; text++)
        if (isalnum((unsigned char)*text) || (unsigned char)*text > 127)
            *key++ = (char)tolower((unsigned char)*text);
    *key = '\0';
}

/* What is in brackets at the end, or a last word that is a unit of length, or else the end. */
static const char *find_unit(const char *text, const char *end) {
    const bool bracketed = end > text && strchr(")]", end[-1]);
    for (const char *unit = end - (end > text); unit > text; unit--)
        if (strchr(bracketed ? "([" : " _/", *unit))
            return bracketed || lk_find_unit(lk_text_of(unit + 1)) ? unit : end;
    return end;
}

void lk_name_parse(lk_text cell, lk_column_name *name) {
    lk_copy_cell(cell, name->text, sizeof name->text);
    const char *end = name->text + strlen(name->text), *unit = find_unit(name->text, end);
    make_key(name->text, unit, name->key);
    make_key(unit, end, name->unit_key);
    name->unit = lk_find_unit(lk_text_of(name->unit_key));
}

bool lk_name_matches(const lk_column_name *name, const lk_column_name *wanted) {
    if (!wanted->key[0] || strcmp(name->key, wanted->key) != 0)
        return false;
    if (wanted->unit)
        return name->unit == wanted->unit;
    return !wanted->unit_key[0] || strcmp(name->unit_key, wanted->unit_key) == 0;
}
