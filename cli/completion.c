/* A script for bash. Where it offers nothing, bash completes the names of files. */
#include <string.h>

#include "help.h"
#include "page.h"

static void print_commands(bool only_filters) {
    for (int i = 0; lk_nth_command(i); i++)
        if (!only_filters || lk_nth_command(i)->plan)
            printf("%s ", lk_dashed(lk_nth_command(i)->name).text);
}

static void print_cases(const lk_operation *operation) {
    lk_page page;
    lk_make_page(operation, &page);
    const lk_flag *end = page.flags.list + page.flags.count;
    for (const lk_flag *flag = page.flags.list; flag < end; flag++) {
        if (!flag->choices && flag->form != LK_FORM_THEN)
            continue;
        printf("    '%s --%s '*) words='", page.name.text, flag->name.text);
        if (flag->form == LK_FORM_THEN)
            print_commands(true);
        for (const char *const *choice = flag->choices; choice && *choice; choice++)
            printf("%s ", *choice);
        puts("' ;;");
    }
    printf("    '%s '*' -'*) words='", page.name.text);
    for (const lk_flag *flag = page.flags.list; flag < end; flag++)
        printf("--%s ", flag->name.text);
    puts("' ;;");
}

void lk_print_completion(void) {
    fputs("_lumik() {\n"
          "    local command=${COMP_WORDS[1]} word=$2 last=$3 words= i\n"
          "    # Bash splits --flag=value into three words.\n"
          "    [[ $last == = ]] && last=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    for ((i = 2; i < COMP_CWORD - 1; i++)); do\n"
          "        [[ ${COMP_WORDS[i]} == --then ]] && command=${COMP_WORDS[i + 1]}\n"
          "    done\n"
          "    ((COMP_CWORD == 1)) && command=help\n"
          "    case \"$command $last $word\" in\n"
          "    'completion '*) words=bash ;;\n"
          "    'help '*) words='",
          stdout);
    print_commands(false);
    for (const lk_word *word = lk_words; word->usage; word++)
        printf("%.*s ", (int)strcspn(word->usage, " "), word->usage);
    puts("' ;;");
    for (int i = 0; lk_nth_command(i); i++)
        print_cases(lk_nth_command(i));
    puts("    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "}\n"
         "complete -o default -F _lumik lumik");
}
