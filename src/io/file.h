/* An open file, and the first thing that went wrong with it. */
#ifndef LK_IO_FILE_H
#define LK_IO_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define LK_FORMAT(index) __attribute__((format(printf, (index), (index) + 1)))

typedef struct lk_file {
    const char *path; /* as the user gave it */
    FILE *stream;
    int64_t size; /* of a file being read */
    bool is_written;
    char *temporary, *target; /* of a file being written */
    char error[400];          /* without the path */
    char notice[200];         /* what the user should know, though nothing failed */
} lk_file;

/* The first error is kept: it is the cause, and later ones follow from it. */
LK_FORMAT(2) void lk_file_set_error(lk_file *file, const char *format, ...);
LK_FORMAT(2) void lk_file_set_notice(lk_file *file, const char *format, ...);

/* A macro, so that compilers and analysers see the false. */
#define LK_FILE_FAIL(file, ...) (lk_file_set_error(file, __VA_ARGS__), false)

/* All the bytes, or an error. Both fail after Ctrl-C, which stops any codec promptly. */
bool lk_file_read(lk_file *file, void *bytes, int64_t count);
bool lk_file_write(lk_file *file, const void *bytes, int64_t count);

/* Zeroed memory, or NULL and an error. */
void *lk_file_allocate(lk_file *file, int64_t bytes);

/* Refuses a header that claims more bytes of pixels than the file could hold, with a codec that
 * packs at best `ratio` to 1. A double, so that callers can multiply without overflow. */
bool lk_file_could_hold(lk_file *file, double bytes, double ratio);

#endif
