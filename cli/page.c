#include "page.h"

#include "own_commands.h"

const lk_word lk_words[] = {
    {"devices", "List the CPU and the GPUs that lumik can use"},
    {"help COMMAND", "Show a command's flags and an example"},
    {"manual", "Print the manual page, for man -l -"},
    {"completion bash", "Print a script that completes commands and flags"},
    {"--version", "Show the version"},
    {0},
};

static void add_required_flags(const lk_operation *operation, lk_page *page) {
    for (int i = 0; i < operation->parameter_count; i++) {
        const lk_parameter *parameter = &operation->parameters[i];
        if (!parameter->required && parameter->kind != LK_FOOTPRINT)
            continue;
        char text[160];
        const int count = lk_format_flags(&page->flags, parameter, text, sizeof text);
        if (count)
            lk_append(&page->usage, count > 1 ? " (%s)" : " %s", text);
    }
}

static void describe_plain(const lk_operation *operation, lk_page *page) {
    lk_list_flags(operation, &page->flags);
    lk_append(&page->usage, "INPUT");
    add_required_flags(operation, page);
    lk_append(&page->example, "lumik %s %s", page->name.text, operation->example);
    page->input = "INPUT";
    page->input_help = LK_INPUTS_HELP;
    for (int i = 0; i < page->flags.count; i++)
        if (page->flags.list[i].form == LK_FORM_ARRAY)
            page->notes[0] =
                "A MATRIX is an image file, a text file with a row a line, or the numbers\n"
                "themselves with ; between rows, in quotes: \"0,1,0;1,1,1;0,1,0\".";
    if (operation->plan)
        page->notes[1] =
            "A stack is filtered plane by plane; or volume by volume, where a filter has\n"
            "three axes. Sizes are in pixels, or with a unit such as um in those of the file.";
}

static void describe_own(const lk_own_command *command, lk_page *page) {
    lk_list_command_flags(command, &page->flags);
    lk_append(&page->usage, "%s", command->usage);
    lk_append(&page->example, "%s", command->example);
    page->input = command->input;
    page->input_help = command->input_help;
    page->notes[0] = command->notes;
}

void lk_make_page(const lk_operation *operation, lk_page *page) {
    *page = (lk_page){lk_dashed(operation->name), .summary = operation->summary};
    lk_append(&page->usage, "lumik %s ", page->name.text);
    const lk_own_command *own = lk_find_own_command(operation);
    if (own)
        describe_own(own, page);
    else
        describe_plain(operation, page);
    lk_append(&page->usage, " [FLAGS]");
}

lk_message lk_flag_term(const lk_flag *flag) {
    const char *letter = flag->form == LK_FORM_OUTPUT ? "-o, "
                         : flag->form == LK_FORM_HELP ? "-h, "
                                                      : "";
    lk_message term = {""};
    lk_append(&term, "%s--%s", letter, flag->name.text);
    if (flag->placeholder)
        lk_append(&term, " %s", flag->placeholder);
    return term;
}

lk_message lk_flag_choices(const lk_flag *flag) {
    lk_message list = {""};
    for (const char *const *choice = flag->choices; choice && *choice; choice++)
        lk_append(&list, "%s %s", choice == flag->choices ? "one of:" : ",", *choice);
    return list;
}
