/* The lumik program. It knows no image operation by name: see core/operation.h. */
#include <errno.h>
#include <string.h>

#include "help.h"
#include "io/system.h"
#include "own_commands.h"
#include "page.h"
#include "stream.h"

static bool is_help(const char *word) {
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool is_word(const char *command) {
    const lk_word *word = lk_words;
    while (word->usage && (strcspn(word->usage, " ") != strlen(command) ||
                           strncmp(word->usage, command, strlen(command)) != 0))
        word++;
    return word->usage;
}

static lk_exit refuse_command(const char *word) {
    return LK_WRONG_CALL("there is no command '%s'; 'lumik help' lists them", word);
}

static lk_exit show_help(const char *topic) {
    const lk_operation *operation = topic ? lk_find_command(topic) : NULL;
    if (operation)
        lk_print_help(operation);
    else if (!topic || is_help(topic) || is_word(topic))
        lk_print_overview(stdout);
    else
        return refuse_command(topic);
    return LK_EXIT_OK;
}

static lk_exit list_devices(lumik_context *context) {
    const long long threads = lumik_context_threads(context);
    printf("cpu: %s, %lld thread%s\n", lumik_context_isa(context), threads,
           threads == 1 ? "" : "s");
    const int64_t count = lumik_gpu_count(context);
    if (count == 0)
        printf("cuda: none (%s)\n", lumik_context_error(context));
    for (int index = 0; index < count; index++) {
        lumik_gpu_info gpu = {.size = sizeof gpu};
        const lumik_status status = lumik_gpu_describe(context, index, &gpu);
        if (status)
            return lk_report_status(context, status);
        printf("cuda %d: %s, %.1f GiB, %d multiprocessors, compute capability %d.%d\n", index,
               gpu.name, (double)gpu.memory / (1 << 30), (int)gpu.multiprocessors,
               (int)gpu.compute_capability / 10, (int)gpu.compute_capability % 10);
    }
    return LK_EXIT_OK;
}

static lk_exit run_operation(lumik_context *context, const lk_operation *operation, int argc,
                             char **argv) {
    lk_recipe recipe;
    lk_exit result = lk_recipe_read(&recipe, context, operation, argc, argv);
    if (recipe.wants_help_on) {
        lk_print_help(recipe.wants_help_on);
    } else if (!result) {
        result = lk_stream_recipe(&recipe, context);
    }
    lk_recipe_free(&recipe);
    return result;
}

static lk_exit run_own_command(lumik_context *context, const lk_own_command *command, int argc,
                               char **argv) {
    lk_arguments arguments = {.takes_many_inputs = command->file_flags};
    lk_list_command_flags(command, &arguments.flags);
    LK_TRY_EXIT(lk_sort_words(argc, argv, &arguments));
    if (arguments.wants_help)
        return show_help(argv[0]);
    lk_exit result = lk_take_file_flags(&arguments.files, context, &arguments.flags);
    if (!result && command->file_flags && !command->takes_inputs_apart)
        result = lk_take_inputs(&arguments.files, arguments.inputs, arguments.input_count);
    if (!result)
        result = command->run(context, &arguments);
    lk_files_free(&arguments.files);
    return result;
}

static lk_exit run_word(lumik_context *context, int argc, char **argv) {
    if (argc > 1 && is_help(argv[1]))
        return show_help(argv[0]);
    if (strcmp(argv[0], "completion") == 0) {
        if (argc != 2 || strcmp(argv[1], "bash") != 0)
            return LK_WRONG_CALL("completion takes the name of a shell, which must be bash");
        lk_print_completion();
    } else if (argc > 1) {
        return LK_WRONG_CALL("%s takes no arguments", argv[0]);
    } else if (strcmp(argv[0], "devices") == 0) {
        return list_devices(context);
    } else if (strcmp(argv[0], "manual") == 0) {
        lk_print_manual();
    } else {
        printf("lumik %s\n", lumik_version());
    }
    return LK_EXIT_OK;
}

/* argv[0] is the command. */
static lk_exit run_command(lumik_context *context, int argc, char **argv) {
    const lk_operation *operation = lk_find_command(argv[0]);
    const lk_own_command *own = lk_find_own_command(operation);
    if (own)
        return run_own_command(context, own, argc, argv);
    if (operation)
        return run_operation(context, operation, argc, argv);

    if (is_help(argv[0]))
        return show_help(argv[1]);
    return is_word(argv[0]) ? run_word(context, argc, argv) : refuse_command(argv[0]);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        lk_print_overview(stderr);
        return LK_EXIT_WRONG_CALL;
    }
    lk_ignore_write_signals();
    lumik_context *context = lumik_context_create();
    if (!context)
        return LK_FAILURE("out of memory");
    const lk_exit result = run_command(context, argc - 1, argv + 1);
    lumik_context_destroy(context);
    if (fflush(stdout) || ferror(stdout))
        return LK_FAILURE("cannot write to standard output: %s", strerror(errno));
    lk_resume_interrupt();
    return result;
}
