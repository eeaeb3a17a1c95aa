#include "help.h"

#include <string.h>

#include "own_commands.h"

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
    fputs("Usage: lumik COMMAND INPUT -o FILE [FLAGS]\n\n"
          "Fast image kernels for microscopy.\n\nOperations:\n",
          stream);
    for (const lk_operation *const *operation = lk_operations; *operation; operation++)
        print_summary(stream, *operation);
    fputs("\nOther commands:\n", stream);
    for (const lk_operation *const *command = lk_file_commands; *command; command++)
        print_summary(stream, *command);
    print_entry(stream, "devices", "List the CPU and the GPUs that lumik can use");
    print_entry(stream, "help COMMAND", "Show a command's flags and an example");
    print_entry(stream, "--version", "Show the version");
}

static void print_usage(const lk_operation *operation, const lk_flags *flags) {
    printf("Usage: lumik %s INPUT", lk_dashed(operation->name).text);
    for (int i = 0; i < operation->parameter_count; i++) {
        const lk_parameter *parameter = &operation->parameters[i];
        if (!parameter->required && parameter->kind != LK_FOOTPRINT)
            continue;
        char text[160];
        const int count = lk_format_flags(flags, parameter, text, sizeof text);
        if (count)
            printf(count > 1 ? " (%s)" : " %s", text);
    }
    puts(" [FLAGS]");
}

static void print_flag(const lk_flag *flag) {
    const char *letter = flag->form == LK_FORM_OUTPUT ? "-o, "
                         : flag->form == LK_FORM_HELP ? "-h, "
                                                      : "";
    char term[80], choices[256] = "one of:";
    snprintf(term, sizeof term, "%s--%s %s", letter, flag->name.text,
             flag->placeholder ? flag->placeholder : "");
    print_entry(stdout, term, flag->help);
    if (!flag->choices)
        return;
    for (const char *const *choice = flag->choices; *choice; choice++) {
        const size_t length = strlen(choices);
        snprintf(choices + length, sizeof choices - length, " %s%s", *choice, choice[1] ? "," : "");
    }
    print_entry(stdout, "", choices);
}

static void print_own_help(const lk_own_command *command) {
    const lk_operation *operation = command->operation;
    lk_flags flags;
    lk_list_command_flags(command, &flags);
    printf("Usage: lumik %s %s [FLAGS]\n\n%s\n\n", lk_dashed(operation->name).text, command->usage,
           operation->summary);
    print_entry(stdout, command->input, command->input_help);
    for (int i = 0; i < flags.count; i++)
        print_flag(&flags.list[i]);
    printf("\n%s\n\nExample:\n  %s\n", command->notes, command->example);
}

void lk_print_help(const lk_operation *operation) {
    const lk_own_command *own = lk_find_own_command(operation);
    if (own) {
        print_own_help(own);
        return;
    }
    lk_flags flags;
    lk_list_flags(operation, &flags);
    print_usage(operation, &flags);
    printf("\n%s\n\n", operation->summary);
    print_entry(stdout, "INPUT", LK_INPUTS_HELP);
    bool takes_matrix = false;
    for (int i = 0; i < flags.count; i++) {
        print_flag(&flags.list[i]);
        takes_matrix |= flags.list[i].form == LK_FORM_ARRAY;
    }
    if (takes_matrix)
        puts("\nA MATRIX is an image file, a text file with a row a line, or the numbers"
             "\nthemselves with ; between rows, in quotes: \"0,1,0;1,1,1;0,1,0\".");
    if (operation->plan)
        puts("\nA stack is filtered plane by plane; or volume by volume, where a filter has"
             "\nthree axes. Sizes are in pixels, or with a unit such as um in those of the file.");
    printf("\nExample:\n  lumik %s %s\n", lk_dashed(operation->name).text, operation->example);
}
