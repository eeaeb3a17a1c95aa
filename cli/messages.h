/* What the program says on standard error, and how it exits. */
#ifndef LK_CLI_MESSAGES_H
#define LK_CLI_MESSAGES_H

#include <lumik/lumik.h>

#include "io/file.h"

typedef enum lk_exit { LK_EXIT_OK = 0, LK_EXIT_FAILURE = 1, LK_EXIT_WRONG_CALL = 2 } lk_exit;

/* One line after "lumik: ", in place of any progress bar. Any thread may say one. */
LK_FORMAT(1) void lk_say(const char *format, ...);

/* Until it is cleared, every message starts with this. */
LK_FORMAT(1) void lk_set_place(const char *format, ...);
void lk_clear_place(void);

#define LK_FAILURE(...) (lk_say(__VA_ARGS__), LK_EXIT_FAILURE)
#define LK_WRONG_CALL(...) (lk_say(__VA_ARGS__), LK_EXIT_WRONG_CALL)

#define LK_TRY_EXIT(call)                                                                          \
    do {                                                                                           \
        const lk_exit tried = (call);                                                              \
        if (tried)                                                                                 \
            return tried;                                                                          \
    } while (0)

/* A message that is put together in parts. What does not fit is left out. */
typedef struct lk_message {
    char text[1024];
} lk_message;

LK_FORMAT(2) void lk_append(lk_message *message, const char *format, ...);

/* These keep quiet about a failure that Ctrl-C caused. */
lk_exit lk_report_file(const lk_file *file);
lk_exit lk_report_status(const lumik_context *context, lumik_status status);

/* After a failure, says so if Ctrl-C caused it. */
void lk_report_interrupt(const char *output);

/* Says the file's notice, if it has a new one. */
void lk_report_notice(lk_file *file);

#endif
