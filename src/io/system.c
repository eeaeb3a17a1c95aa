#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIPE_BYTES (1 << 20)
#define POLL_MILLISECONDS 100

static bool fail_with_errno(lk_file *file, const char *action) {
    return LK_FILE_FAIL(file, "cannot %s: %s", action, strerror(errno));
}

static bool check_regular(lk_file *file, const struct stat *status) {
    if (S_ISREG(status->st_mode))
        return true;
    return LK_FILE_FAIL(file, "is a %s, not a file",
                        S_ISDIR(status->st_mode) ? "folder" : "pipe or device");
}

bool lk_file_open(lk_file *file, const char *path) {
    *file = (lk_file){.path = path};
    struct stat status;
    if (stat(path, &status))
        return fail_with_errno(file, "open");
    if (!check_regular(file, &status))
        return false;
    file->size = status.st_size;
    file->stream = fopen(path, "rb");
    return file->stream || fail_with_errno(file, "open");
}

bool lk_file_open_stream(lk_file *file, const char *path) {
    const bool standard = strcmp(path, "-") == 0;
    *file = (lk_file){.path = standard ? "standard input" : path};
    const int descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    struct stat status;
    if (!file->stream || fstat(fileno(file->stream), &status))
        return fail_with_errno(file, "open");
    if (S_ISDIR(status.st_mode))
        return check_regular(file, &status);
    if (lk_is_terminal(file->stream))
        return LK_FILE_FAIL(file, "is a terminal, not a file or a pipe");
    file->size = S_ISREG(status.st_mode) ? status.st_size - lk_file_tell(file) : -1;
    /* Lets a camera run ahead by a cycle or two. Fails harmlessly on what is no pipe. */
    (void)fcntl(fileno(file->stream), F_SETPIPE_SZ, PIPE_BYTES);
    return true;
}

bool lk_file_read_stream(lk_file *file, void *bytes, int64_t count, int64_t *done) {
    struct pollfd source = {.fd = fileno(file->stream), .events = POLLIN};
    /* With a time limit, as a signal may go to another thread. */
    for (*done = 0; *done < count && !lk_asked_to_finish();) {
        if (poll(&source, 1, POLL_MILLISECONDS) <= 0)
            continue;
        const int64_t got = read(source.fd, (char *)bytes + *done, (size_t)(count - *done));
        if (got <= 0)
            return got == 0 || fail_with_errno(file, "read");
        *done += got;
    }
    return true;
}

static mode_t mode_of_new_files(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Only within one folder is a rename sure to be atomic. */
static bool open_temporary(lk_file *file, mode_t mode) {
    static const char pattern[] = ".lumik-XXXXXX";
    const char *slash = strrchr(file->target, '/');
    const int folder_length = slash ? (int)(slash + 1 - file->target) : 0;
    const size_t size = folder_length + sizeof pattern;
    char *name = lk_file_allocate(file, (int64_t)size);
    if (!name)
        return false;
    snprintf(name, size, "%.*s%s", folder_length, file->target, pattern);

    const int descriptor = mkstemp(name);
    if (descriptor < 0) {
        fail_with_errno(file, "create");
        free(name);
        return false;
    }
    file->temporary = name;
    /* May fail on FAT and on network shares, which have no modes to keep. */
    (void)fchmod(descriptor, mode);
    file->stream = fdopen(descriptor, "w+b");
    if (!file->stream) {
        fail_with_errno(file, "create");
        close(descriptor);
    }
    return file->stream != NULL;
}

bool lk_file_create(lk_file *file, const char *path) {
    *file = (lk_file){.path = path};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !check_regular(file, &status))
        return false;
    /* A rename would replace a write-protected file without complaint. */
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return fail_with_errno(file, "write");
    /* Replace what a symbolic link points to, not the link. */
    file->target = exists ? realpath(path, NULL) : strdup(path);
    if (!file->target)
        return fail_with_errno(file, "create");
    return open_temporary(file, exists ? status.st_mode & 0777 : mode_of_new_files());
}

bool lk_file_commit(lk_file *file) {
    const bool flushed = fclose(file->stream) == 0;
    file->stream = NULL;
    if (!flushed)
        return fail_with_errno(file, "write");
    if (lk_interrupted())
        return LK_FILE_FAIL(file, "interrupted");
    /* An error that a codec swallowed still spoils the file. */
    if (file->error[0])
        return false;
    if (rename(file->temporary, file->target))
        return fail_with_errno(file, "write");
    free(file->temporary);
    file->temporary = NULL;
    return true;
}

void lk_file_close(lk_file *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        remove(file->temporary);
    free(file->temporary);
    free(file->target);
    file->stream = NULL;
    file->temporary = file->target = NULL;
}

bool lk_file_seek(lk_file *file, int64_t offset, int origin) {
    if (fseeko(file->stream, offset, origin) == 0)
        return true;
    /* Seeking flushes, so this is where a full disk may show. */
    return file->temporary ? fail_with_errno(file, "write")
                           : LK_FILE_FAIL(file, "the file is damaged: it points past its end");
}

int64_t lk_file_tell(const lk_file *file) {
    return ftello(file->stream);
}

bool lk_file_read_at(const lk_file *file, int64_t offset, void *bytes, int64_t count) {
    errno = 0;
    for (int64_t done = 0, got; done < count; done += got) {
        got = pread(fileno(file->stream), (char *)bytes + done, count - done, offset + done);
        if (got <= 0)
            return false;
    }
    return true;
}

bool lk_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool lk_same_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

int lk_compare_numbered(const char *name, const char *other) {
    return strverscmp(name, other);
}

/* Atomic, as the handler may run on any thread. */
static atomic_int caught_signal, finishing_signal;
static atomic_bool may_finish;
static lumik_context *_Atomic context_to_cancel;

static void on_interrupt(int number) {
    if (may_finish && !atomic_exchange(&finishing_signal, number))
        return;
    caught_signal = number;
    lumik_context *context = context_to_cancel;
    if (context)
        lumik_context_cancel(context);
}

void lk_catch_interrupts(lumik_context *context) {
    context_to_cancel = context;
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, hangup;
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup, a hangup must stay ignored. */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool lk_interrupted(void) {
    return caught_signal != 0;
}

void lk_allow_finishing(void) {
    may_finish = true;
}

bool lk_asked_to_finish(void) {
    return finishing_signal != 0;
}

void lk_resume_interrupt(void) {
    const int number = caught_signal ? caught_signal : finishing_signal;
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

bool lk_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}
