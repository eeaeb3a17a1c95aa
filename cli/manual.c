/* The manual page, in roff. */
#include "help.h"
#include "page.h"

static void print_text(const char *text) {
    fputs("\\&", stdout); /* or a line that starts with a dot would be a request */
    for (; *text; text++) {
        switch (*text) {
        case '\n':
            fputs("\n\\&", stdout);
            break;
        case '\\':
            fputs("\\e", stdout);
            break;
        case '-':
            fputs("\\-", stdout);
            break;
        case '\'':
            fputs("\\(aq", stdout);
            break;
        default:
            putchar(*text);
        }
    }
    putchar('\n');
}

static void print_after(const char *requests, const char *text) {
    puts(requests);
    print_text(text);
}

static void print_entry(const char *term, const char *text) {
    print_after(".TP\n.B", term);
    print_text(text);
}

static void print_command(const lk_operation *operation) {
    lk_page page;
    lk_make_page(operation, &page);
    print_after(".SS", page.name.text);
    print_after(".B", page.usage.text);
    print_after(".PP", page.summary);
    print_entry(page.input, page.input_help);
    for (const lk_flag *flag = page.flags.list; flag < page.flags.list + page.flags.count; flag++) {
        print_entry(lk_flag_term(flag).text, flag->help);
        if (flag->choices)
            print_after(".br", lk_flag_choices(flag).text);
    }
    for (int i = 0; i < 2; i++)
        if (page.notes[i])
            print_after(".PP", page.notes[i]);
    print_after(".PP\nExample:\n.IP", page.example.text);
}

void lk_print_manual(void) {
    printf(".TH LUMIK 1 \"\" \"lumik %s\"\n.nh\n.ad l\n"
           ".SH NAME\nlumik \\- " LK_TAGLINE "\n"
           ".SH SYNOPSIS\n.B lumik\nCOMMAND INPUT \\-o FILE [FLAGS]\n"
           ".SH DESCRIPTION\n",
           lumik_version());
    for (int i = 0; lk_nth_command(i); i++)
        print_entry(lk_dashed(lk_nth_command(i)->name).text, lk_nth_command(i)->summary);
    for (const lk_word *word = lk_words; word->usage; word++)
        print_entry(word->usage, word->summary);
    puts(".SH COMMANDS");
    for (int i = 0; lk_nth_command(i); i++)
        print_command(lk_nth_command(i));
    puts(".SH ENVIRONMENT");
    print_entry("LUMIK_ISA", "The widest instruction set to use: baseline, avx2, avx512 or neon");
    print_entry("TMPDIR", "Where the copy of a pipe waits; /var/tmp by default");
    print_after(".SH EXIT STATUS", "0 when done, 1 for a failure, and 2 for a wrong call.");
}
