#include "filter.h"

#include <math.h>
#include <string.h>

#include "core/util.h"

/* Text that differs is unordered, and so is NaN. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, UNEQUAL = LESS | GREATER | UNORDERED };

static const struct {
    const char *sign;
    unsigned accepted;
} comparisons[] = {
    {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL}, {"==", EQUAL}, {"!=", UNEQUAL},
    {"<", LESS},          {">", GREATER},          {"=", EQUAL},
};

lk_label lk_label_of(lk_text text, char decimal_mark) {
    double number;
    return (lk_label){text, lk_cell_number(text, decimal_mark, &number) ? number : NAN};
}

bool lk_filter_is_equality(const lk_filter *filter) {
    return filter->accepted == EQUAL || filter->accepted == UNEQUAL;
}

bool lk_filter_parse(const char *text, lk_filter *filter) {
    const char *sign = text + strcspn(text, "<>=!");
    for (int i = 0; i < LK_COUNT(comparisons); i++) {
        const size_t length = strlen(comparisons[i].sign);
        if (strncmp(sign, comparisons[i].sign, length) != 0)
            continue;
        *filter = (lk_filter){lk_trim_cell((lk_text){text, sign - text}), comparisons[i].accepted,
                              .value = lk_label_of(lk_trim_cell(lk_text_of(sign + length)), '.')};
        return filter->column.length && !strpbrk(sign + length, "<>=") &&
               (lk_filter_is_equality(filter) || !isnan(filter->value.number));
    }
    return false;
}

static unsigned compare(double a, double b) {
    return a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED;
}

bool lk_filter_passes(const lk_filter *filter, const lk_rows *rows, const lk_cell *row,
                      char decimal_mark) {
    const lk_cell cell = row[filter->place];
    const lk_label *value = &filter->value;
    if (!filter->as_text)
        return filter->accepted & compare(cell.number, value->number);
    const lk_text text = lk_cell_text(rows, cell);
    const bool equal =
        lk_text_equals(text, value->text) ||
        (!isnan(value->number) && lk_label_of(text, decimal_mark).number == value->number);
    return filter->accepted & (equal ? EQUAL : UNORDERED);
}
