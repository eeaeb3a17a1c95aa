#include "help.h"

#include <string.h>

#include "page.h"

#define TEXT_COLUMN 26
#define LINE_WIDTH 80

/* A term, and beside it a text that is wrapped between words. */
static void print_entry(FILE *stream, const char *term, const char *text) {
    int column = fprintf(stream, "  %-*s", TEXT_COLUMN - 3, term);
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column >= TEXT_COLUMN && column + 1 + length > LINE_WIDTH)
            column = fprintf(stream, "\n%*s", TEXT_COLUMN - 1, "") - 1;
        column += fprintf(stream, " %.*s", length, text);
        text += length + strspn(text + length, " ");
    }
    fputc('\n', stream);
}

static void print_summary(FILE *stream, const lk_operation *operation) {
    print_entry(stream, lk_dashed(operation->name).text, operation->summary);
}

void lk_print_overview(FILE *stream) {
    fputs("Usage: lumik COMMAND INPUT -o FILE [FLAGS]\n\n" LK_TAGLINE ".\n\nOperations:\n", stream);
    for (const lk_operation *const *operation = lk_operations; *operation; operation++)
        print_summary(stream, *operation);
    fputs("\nOther commands:\n", stream);
    for (const lk_operation *const *command = lk_file_commands; *command; command++)
        print_summary(stream, *command);
    for (const lk_word *word = lk_words; word->usage; word++)
        print_entry(stream, word->usage, word->summary);
}

void lk_print_help(const lk_operation *operation) {
    lk_page page;
    lk_make_page(operation, &page);
    printf("Usage: %s\n\n%s\n\n", page.usage.text, page.summary);
    print_entry(stdout, page.input, page.input_help);
    for (const lk_flag *flag = page.flags.list; flag < page.flags.list + page.flags.count; flag++) {
        print_entry(stdout, lk_flag_term(flag).text, flag->help);
        if (flag->choices)
            print_entry(stdout, "", lk_flag_choices(flag).text);
    }
    for (int i = 0; i < 2; i++)
        if (page.notes[i])
            printf("\n%s\n", page.notes[i]);
    printf("\nExample:\n  %s\n", page.example.text);
}
