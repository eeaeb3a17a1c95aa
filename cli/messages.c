#define _POSIX_C_SOURCE 200809L
#include "messages.h"

#include <stdarg.h>
#include <string.h>

#include "io/system.h"
#include "progress.h"

static lk_message place;

void lk_set_place(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place.text, sizeof place.text, format, arguments);
    va_end(arguments);
}

void lk_clear_place(void) {
    place.text[0] = '\0';
}

void lk_say(const char *format, ...) {
    flockfile(stderr);
    lk_progress_erase();
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "lumik: %s%s", place.text, place.text[0] ? ": " : "");
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}

void lk_append(lk_message *message, const char *format, ...) {
    const size_t length = strlen(message->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text + length, sizeof message->text - length, format, arguments);
    va_end(arguments);
}

lk_exit lk_report_file(const lk_file *file) {
    return lk_interrupted() ? LK_EXIT_FAILURE : LK_FAILURE("%s: %s", file->path, file->error);
}

lk_exit lk_report_status(const lumik_context *context, lumik_status status) {
    if (status == LUMIK_OK)
        return LK_EXIT_OK;
    if (status == LUMIK_ERROR_CANCELLED)
        return LK_EXIT_FAILURE;
    lk_say("%s", lumik_context_error(context));
    return status == LUMIK_ERROR_ARGUMENT ? LK_EXIT_WRONG_CALL : LK_EXIT_FAILURE;
}

void lk_report_interrupt(const char *output) {
    if (lk_interrupted())
        lk_say("interrupted; %s was not written", output);
}

void lk_report_notice(lk_file *file) {
    if (file->notice[0])
        lk_say("%s: %s", file->path, file->notice);
    file->notice[0] = '\0';
}
