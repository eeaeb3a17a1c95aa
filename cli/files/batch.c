#include "batch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/system.h"
#include "progress.h"

static lk_exit run_once(lk_files files, lk_file_job job, void *user) {
    if (files.only_looks)
        files.look.path = files.output, files.output = NULL;
    LK_TRY_EXIT(lk_protect_inputs(&files, files.output));
    LK_TRY_EXIT(lk_protect_inputs(&files, files.look.path));
    lk_progress_start();
    const lk_exit result = job(&files, user);
    lk_progress_erase();
    if (result)
        lk_report_interrupt(files.output ? files.output : files.look.path);
    return result;
}

typedef struct entry {
    const char *input;
    char *output;
    const char *rival; /* an earlier input with that output */
    bool has_failed;
} entry;

static char *name_output(const lk_files *files, const char *input) {
    const char *slash = strrchr(input, '/'), *name = slash ? slash + 1 : input;
    const char *format = files->only_looks ? "png"
                         : files->format   ? lk_batch_formats[files->format - 1]
                         : lk_is_output_name(name) && !files->raw.type ? NULL
                                                                       : "tif";
    const char *dot = format ? strrchr(name, '.') : NULL, *folder = files->output;
    const size_t size = strlen(folder) + strlen(name) + sizeof "/.tif";
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s%s%.*s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                 (int)(dot ? (size_t)(dot - name) : strlen(name)), name, format ? "." : "",
                 format ? format : "");
    return path;
}

static int compare_outputs(const void *a, const void *b) {
    const entry *first = *(entry *const *)a, *second = *(entry *const *)b;
    const int order = strcmp(first->output, second->output);
    return order ? order : (first > second) - (first < second);
}

static lk_exit plan(const lk_files *files, entry *entries, entry **sorted) {
    for (int i = 0; i < files->input_count; i++) {
        const char *input = files->inputs[i], *slash = strrchr(input, '/');
        lk_message folder = {""};
        lk_append(&folder, "%.*s.", slash ? (int)(slash + 1 - input) : 0, input);
        if (lk_is_pipe(input))
            return LK_WRONG_CALL("%s: a pipe has no name for the folder %s", input, files->output);
        if (lk_same_file(folder.text, files->output))
            return LK_FAILURE("%s: the outputs would replace the inputs; give another folder",
                              files->output);
        entries[i] = (entry){input, name_output(files, input), NULL, false};
        sorted[i] = &entries[i];
        if (!entries[i].output)
            return LK_FAILURE("out of memory");
    }
    qsort((void *)sorted, (size_t)files->input_count, sizeof(*sorted), compare_outputs);
    for (int i = 1; i < files->input_count; i++)
        if (!strcmp(sorted[i]->output, sorted[i - 1]->output))
            sorted[i]->rival = sorted[i - 1]->rival ? sorted[i - 1]->rival : sorted[i - 1]->input;
    return lk_make_folder(files->output)
               ? LK_EXIT_OK
               : LK_FAILURE("%s: cannot create: %s", files->output, strerror(errno));
}

static lk_exit run_each(const lk_files *files, entry *entries, lk_file_job job, void *user) {
    int failures = 0;
    for (entry *each = entries; each < entries + files->input_count; each++) {
        lk_files one = *files;
        one.inputs = &each->input;
        one.input_count = 1;
        one.output = each->output;
        failures += each->has_failed = each->rival
                                           ? LK_FAILURE("%s: its output %s is that of %s too",
                                                        each->input, each->output, each->rival)
                                           : run_once(one, job, user);
        if (lk_interrupted())
            return LK_EXIT_FAILURE;
    }
    if (!failures)
        return LK_EXIT_OK;
    lk_say("%d of %d files failed:", failures, files->input_count);
    for (int i = 0; i < files->input_count; i++)
        if (entries[i].has_failed)
            lk_say("  %s", entries[i].input);
    return LK_EXIT_FAILURE;
}

static lk_exit run_batch(const lk_files *files, lk_file_job job, void *user) {
    entry *entries = calloc((size_t)files->input_count, sizeof(*entries));
    entry **sorted = (entry **)calloc((size_t)files->input_count, sizeof(*sorted));
    lk_exit result = entries && sorted ? plan(files, entries, sorted) : LK_FAILURE("out of memory");
    if (!result)
        result = run_each(files, entries, job, user);
    for (int i = 0; entries && i < files->input_count; i++)
        free(entries[i].output);
    free(entries);
    free((void *)sorted);
    return result;
}

lk_exit lk_run_on_files(const lk_files *files, lumik_context *context, lk_file_job job,
                        void *user) {
    lk_catch_interrupts(context);
    const lk_exit result =
        files->is_batch ? run_batch(files, job, user) : run_once(*files, job, user);
    lumik_context_set_progress(context, NULL, NULL);
    lk_catch_interrupts(NULL);
    return result;
}
