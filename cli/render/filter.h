/* Conditions on a row, such as frame<=500 or channel==Cy3. */
#ifndef LK_CLI_RENDER_FILTER_H
#define LK_CLI_RENDER_FILTER_H

#include "io/table/table.h"

/* What a cell may be compared with: text, which may also be a number. */
typedef struct lk_label {
    lk_text text;
    double number; /* or NaN */
} lk_label;

typedef struct lk_filter {
    lk_text column;
    unsigned accepted; /* a bit for each outcome of the comparison */
    lk_label value;
    /* Once the table is known: */
    int place; /* of the cell in a row */
    bool as_text;
} lk_filter;

/* The filter points into `text`. */
bool lk_filter_parse(const char *text, lk_filter *filter);

/* Whether it asks only for equality or its lack, which text can answer too. */
bool lk_filter_is_equality(const lk_filter *filter);

bool lk_filter_passes(const lk_filter *filter, const lk_rows *rows, const lk_cell *row,
                      char decimal_mark);

lk_label lk_label_of(lk_text text, char decimal_mark);

#endif
