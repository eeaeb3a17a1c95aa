#include "io/table/header.h"

#include <string.h>

#include "core/util.h"

static lk_text trim_brackets(lk_text cell) {
    cell = lk_trim_cell(cell);
    if (cell.length >= 2 && (*cell.start == '[' || *cell.start == '('))
        return (lk_text){cell.start + 1, cell.length - 2};
    return cell;
}

static void add_unit(lk_column_name *name, lk_text unit) {
    if (!unit.length || *unit.start == '-' || name->unit_key[0])
        return;
    char text[2 * LK_NAME_SIZE];
    snprintf(text, sizeof text, "%s [%.*s]", name->text, (int)lk_min(unit.length, 32), unit.start);
    lk_name_parse(lk_text_of(text), name);
}

static int read_names(const char *line, char separator, lk_column_name *names) {
    lk_text list[LK_MAX_COLUMNS];
    lk_cells cells = {.list = list, .capacity = LK_MAX_COLUMNS};
    lk_split_line(line, separator, &cells);
    const int64_t filled = lk_min(lk_filled_count(&cells), LK_MAX_COLUMNS);
    int count = 0;
    for (const lk_text *cell = list; cell < list + filled; cell++) {
        /* Blanks split "x [nm]" in two. */
        if (separator == LK_BLANKS && count && (*cell->start == '[' || *cell->start == '('))
            add_unit(&names[count - 1], trim_brackets(*cell));
        else
            lk_name_parse(*cell, &names[count++]);
    }
    return count;
}

int lk_read_header(const char *line, const char *line_above, char separator,
                   lk_column_name *names) {
    lk_text list[LK_MAX_COLUMNS];
    lk_cells cells = {.list = list, .capacity = LK_MAX_COLUMNS};
    lk_split_line(line, separator, &cells);
    const int64_t filled = lk_min(lk_filled_count(&cells), LK_MAX_COLUMNS);
    int lengths = 0, words = 0;
    for (int i = 0; i < filled; i++) {
        const lk_text cell = trim_brackets(list[i]);
        lengths += lk_find_unit(cell) != LK_NO_UNIT;
        words += cell.length && *cell.start != '-';
    }
    /* One length alone may be a column called m. */
    if (!line_above || (lengths < 2 && words > lengths))
        return read_names(line, separator, names);

    const int count = read_names(line_above, separator, names);
    for (int i = 0; i < lk_min(count, filled); i++)
        add_unit(&names[i], trim_brackets(list[i]));
    return count;
}

/* `opening` is the attribute up to its quote. Empty where the element has none. */
static lk_text find_attribute(const char *element, const char *opening) {
    const char *found = strstr(element, opening);
    if (!found || found > element + strcspn(element, ">\r\n"))
        return lk_text_of("");
    found += strlen(opening);
    return (lk_text){found, (int64_t)strcspn(found, "\"\r\n")};
}

static int read_xml_fields(const char *line, lk_column_name *names) {
    const char *end = line + strcspn(line, "\r\n");
    int count = 0;
    for (const char *field = line;
         count < LK_MAX_COLUMNS && (field = strstr(field + 1, "<field ")) && field < end; count++) {
        lk_name_parse(find_attribute(field, " identifier=\""), &names[count]);
        add_unit(&names[count], find_attribute(field, " unit=\""));
    }
    return count;
}

int lk_read_commented_header(const char *line, char separator, lk_column_name *names) {
    const int count = read_xml_fields(line, names);
    return count ? count : read_names(line + strspn(line, "#% \t"), separator, names);
}
