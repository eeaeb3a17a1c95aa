/* All that the program needs of the operating system beyond C11. */
#ifndef LK_IO_SYSTEM_H
#define LK_IO_SYSTEM_H

#include <lumik/lumik.h>

#include "io/file.h"

/* Opens a regular file to read. Call lk_file_close() whether or not this succeeds. */
bool lk_file_open(lk_file *file, const char *path);

/* The same for a pipe or a device too, whose `size` is then -1. "-" is standard input. */
bool lk_file_open_stream(lk_file *file, const char *path);

/* Reads such a file without buffering. `done` falls short only at its end, or once
 * lk_asked_to_finish(). */
bool lk_file_read_stream(lk_file *file, void *bytes, int64_t count, int64_t *done);

/* Goes back before `start`, which is all that has been read of such a file. A temporary copy takes
 * the place of a pipe. */
bool lk_file_rewind(lk_file *file, const char *start, int64_t length);

/* A file without a name, in that folder, which TMPDIR chooses. */
bool lk_file_create_scratch(lk_file *file);
const char *lk_scratch_folder(void);

/* Starts a temporary file beside `path`, which stays as it is until lk_file_commit(). Call
 * lk_file_close() whether or not these succeed; it removes a file that was not committed. "-" is
 * standard output, which is written at once. */
bool lk_file_create(lk_file *file, const char *path);
bool lk_file_commit(lk_file *file);

void lk_file_close(lk_file *file);

/* As fseek and ftell, in 64 bits. */
bool lk_file_seek(lk_file *file, int64_t offset, int origin);
int64_t lk_file_tell(const lk_file *file);

/* Allots disk blocks for the next bytes in one step. Writing them is then a quarter faster. */
void lk_file_reserve(const lk_file *file, int64_t bytes);

/* All the bytes, on any thread, without moving the stream. A failure leaves its cause in errno,
 * which is 0 where the file ended. */
bool lk_file_read_at(const lk_file *file, int64_t offset, void *bytes, int64_t count);

bool lk_path_exists(const char *path);
bool lk_is_folder(const char *path);

/* Also true of "-", and of a device. */
bool lk_is_pipe(const char *path);

/* Also succeeds if it exists. A failure leaves its cause in errno. */
bool lk_make_folder(const char *path);

/* The paths of its files that are not hidden, in the order of lk_compare_numbered(). Free each, and
 * the list. A failure gives -1, and leaves its cause in errno. */
int lk_list_folder(const char *folder, char ***paths);

bool lk_same_file(const char *path, const char *other);

/* As strcmp, but 9 comes before 10. */
int lk_compare_numbered(const char *name, const char *other);

/* From now on a closed pipe or a file size limit is an ordinary write error. */
void lk_ignore_write_signals(void);

/* From now on Ctrl-C and other requests to stop cancel `context`, which may be NULL, and set
 * lk_interrupted(). */
void lk_catch_interrupts(lumik_context *context);
bool lk_interrupted(void);

/* From now on the first such request only sets lk_asked_to_finish(). */
void lk_allow_finishing(void);
bool lk_asked_to_finish(void);

/* Dies of the signal that was caught, if any, so that a shell loop round the program ends too. */
void lk_resume_interrupt(void);

bool lk_is_terminal(FILE *stream);

#endif
