#include "io/matrix.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_TEXT_BYTES (INT64_C(512) << 20)
#define BLANKS " \t"

typedef struct matrix_parser {
    lk_matrix *matrix;
    lk_file *source;
    bool typed;             /* on the command line */
    const char *separators; /* of cells, as the first row shows them */
    bool decimal_comma;
    long long line;
} matrix_parser;

static char *trim(char *text, const char *leading, const char *trailing) {
    text += strspn(text, leading);
    size_t length = strlen(text);
    while (length && strchr(trailing, text[length - 1]))
        text[--length] = '\0';
    return text;
}

/* A row that starts with a spreadsheet's #DIV/0! is not one. */
static bool is_comment(const char *row) {
    return row[0] == '#' && !isupper((unsigned char)row[1]);
}

/* Spreadsheets with decimal commas split cells by semicolons or tabs. A lone line "1,2;3,4" may
 * as well be two rows, so there the commas are refused. */
static void choose_separators(matrix_parser *parser, const char *row, bool only_line) {
    const bool semicolons = strchr(row, ';'), tabs = strchr(row, '\t') && !parser->typed;
    parser->separators = semicolons ? ";" : !tabs && strchr(row, ',') ? "," : BLANKS;
    parser->decimal_comma = semicolons ? !only_line : tabs;
}

static bool parse_cell(const matrix_parser *parser, char *cell, int64_t column, double *value) {
    cell = trim(cell, BLANKS "\"", BLANKS "\"");
    char *comma = parser->decimal_comma ? strchr(cell, ',') : NULL, *end;
    if (comma)
        *comma = '.';
    *value = strtod(cell, &end);
    if (comma)
        *comma = ',';
    if (end != cell && !*end && isfinite(*value))
        return true;
    return LK_FILE_FAIL(parser->source, "%s %lld, column %lld: '%.40s' is not a finite number",
                        parser->typed ? "row" : "line", parser->line, (long long)column + 1, cell);
}

static bool parse_row(const matrix_parser *parser, char *row) {
    lk_matrix *matrix = parser->matrix;
    double *values = matrix->values + matrix->rows * matrix->columns;
    int64_t columns = 0;
    for (bool last = false; !last; columns++) {
        row += strspn(row, BLANKS);
        const size_t length = strcspn(row, parser->separators);
        last = !row[length];
        row[length] = '\0';
        if (!parse_cell(parser, row, columns, &values[columns]))
            return false;
        row += length + 1;
    }
    if (matrix->rows && columns != matrix->columns)
        return LK_FILE_FAIL(parser->source, "%s %lld has %lld numbers, and the first row has %lld",
                            parser->typed ? "row" : "line", parser->line, (long long)columns,
                            (long long)matrix->columns);
    matrix->columns = columns;
    matrix->rows++;
    return true;
}

static bool parse_text(matrix_parser *parser, char *text) {
    /* A number and what follows it take two bytes or more; one more slot is for a bad cell. */
    const int64_t most_cells = (int64_t)strlen(text) / 2 + 2;
    parser->matrix->values = lk_file_allocate(parser->source, most_cells * (int64_t)sizeof(double));
    if (!parser->matrix->values)
        return false;
    for (parser->line = 1; *text; parser->line++) {
        char *row = text, *end = text + strcspn(text, parser->typed ? ";\r\n" : "\r\n");
        text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        /* Spreadsheets pad rows with empty cells. */
        row = trim(row, BLANKS, parser->typed ? BLANKS : BLANKS ",;");
        if (!*row || is_comment(row))
            continue;
        if (!parser->separators || parser->typed)
            choose_separators(parser, row, !text[strspn(text, BLANKS "\r\n")]);
        if (!parse_row(parser, row))
            return false;
    }
    return parser->matrix->rows > 0 || LK_FILE_FAIL(parser->source, "holds no numbers");
}

static bool check_encoding(lk_file *file, const char *text) {
    return !memchr(text, '\0', (size_t)file->size) ||
           LK_FILE_FAIL(file, "not an image, nor text in UTF-8 or ASCII");
}

bool lk_matrix_read(lk_matrix *matrix, lk_file *file) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    *matrix = (lk_matrix){0};
    if (file->size > MAX_TEXT_BYTES)
        return LK_FILE_FAIL(file, "not an image, and too large for a matrix in text");
    matrix_parser parser = {.matrix = matrix, .source = file};
    char *text = lk_file_allocate(file, file->size + 1);
    const bool done = text && lk_file_read(file, text, file->size) && check_encoding(file, text) &&
                      parse_text(&parser, text + (strncmp(text, byte_order_mark, 3) ? 0 : 3));
    free(text);
    return done;
}

bool lk_matrix_parse(lk_matrix *matrix, const char *text, lk_file *source) {
    *matrix = (lk_matrix){0};
    matrix_parser parser = {.matrix = matrix, .source = source, .typed = true};
    const size_t size = strlen(text) + 1;
    char *copy = lk_file_allocate(source, (int64_t)size);
    const bool done = copy && parse_text(&parser, memcpy(copy, text, size));
    free(copy);
    return done;
}
