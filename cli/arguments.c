#include "arguments.h"

#include <getopt.h>
#include <string.h>

/* What getopt_long returns, given a leading "-:" in its list of letters. */
enum { POSITIONAL = 1, MISSING_VALUE = ':', FIRST_FLAG = 256 };

static lk_flag *find_flag(lk_flags *flags, int code, const char *word) {
    for (int i = 0; i < flags->count; i++) {
        lk_flag *flag = &flags->list[i];
        if ((code == 'o' && flag->form == LK_FORM_OUTPUT) ||
            (code == 'h' && flag->form == LK_FORM_HELP))
            return flag;
        /* getopt_long takes abbreviations, but any new flag could break a script that used one. */
        if (code == FIRST_FLAG + i && strcspn(word + 2, "=") == strlen(flag->name.text))
            return flag;
    }
    return NULL;
}

/* It goes to a place in argv that getopt_long has passed. */
static lk_exit take_input(lk_arguments *arguments, char *word) {
    if (arguments->input_count && !arguments->takes_many_inputs)
        return LK_WRONG_CALL("expected one input, but got '%s' and '%s'", arguments->inputs[0],
                             word);
    arguments->inputs[arguments->input_count++] = word;
    return LK_EXIT_OK;
}

static lk_exit take_flag(lk_arguments *arguments, lk_flag *flag, char *value) {
    if (flag->form == LK_FORM_REPEATED) {
        if (flag->repeat_count == LK_MAX_REPEATS)
            return LK_WRONG_CALL("--%s is given more than %d times", flag->name.text,
                                 LK_MAX_REPEATS);
        flag->repeats[flag->repeat_count++] = value;
    } else if (flag->given) {
        return LK_WRONG_CALL("--%s is given twice", flag->name.text);
    }
    const lk_flag *rival =
        flag->parameter ? lk_given_flag(&arguments->flags, flag->parameter) : NULL;
    if (rival)
        return LK_WRONG_CALL("give --%s or --%s, not both", rival->name.text, flag->name.text);
    flag->given = value ? value : "";
    arguments->wants_help = flag->form == LK_FORM_HELP;
    arguments->next_step = flag->form == LK_FORM_THEN ? value : NULL;
    return LK_EXIT_OK;
}

lk_exit lk_sort_words(int argc, char **argv, lk_arguments *arguments) {
    lk_flags *flags = &arguments->flags;
    struct option options[LK_MAX_FLAGS + 1] = {{0}};
    for (int i = 0; i < flags->count; i++)
        options[i] = (struct option){flags->list[i].name.text,
                                     flags->list[i].placeholder ? required_argument : no_argument,
                                     NULL, FIRST_FLAG + i};

    arguments->inputs = argv + 1;
    lk_exit result = LK_EXIT_OK;
    for (optind = 1; !result && !arguments->wants_help && !arguments->next_step;) {
        char *word = argv[optind];
        const int code = getopt_long(argc, argv, "-:o:h", options, NULL);
        if (code == -1)
            break;
        lk_flag *flag = find_flag(flags, code, word);
        if (code == POSITIONAL)
            result = take_input(arguments, word);
        else if (code == MISSING_VALUE)
            result = LK_WRONG_CALL("%s needs a value", word);
        else if (flag)
            result = take_flag(arguments, flag, optarg);
        else
            result =
                LK_WRONG_CALL("%s has no flag %s; see 'lumik help %s'", argv[0], word, argv[0]);
    }
    arguments->words_read = optind;
    if (arguments->wants_help || arguments->next_step)
        return LK_EXIT_OK;
    /* What follows a "--". */
    while (!result && optind < argc)
        result = take_input(arguments, argv[optind++]);
    arguments->inputs[arguments->input_count] = NULL;
    return result;
}
