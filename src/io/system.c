#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "io/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIPE_BYTES (1 << 20)
#define WORTH_RESERVING (1 << 20)
#define POLL_MILLISECONDS 100
#define TEMPORARY_NAME ".lumik-XXXXXX"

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
        if (lk_interrupted())
            return LK_FILE_FAIL(file, "interrupted");
        if (poll(&source, 1, POLL_MILLISECONDS) <= 0)
            continue;
        const int64_t got = read(source.fd, (char *)bytes + *done, (size_t)(count - *done));
        if (got <= 0)
            return got == 0 || fail_with_errno(file, "read");
        *done += got;
    }
    return true;
}

const char *lk_scratch_folder(void) {
    /* /tmp is often memory. */
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

bool lk_file_create_scratch(lk_file *file) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/" TEMPORARY_NAME, lk_scratch_folder());
    *file = (lk_file){.path = lk_scratch_folder(), .is_written = true};
    const int descriptor = mkstemp(name);
    if (descriptor >= 0 && unlink(name) == 0)
        file->stream = fdopen(descriptor, "w+b");
    return file->stream || fail_with_errno(file, "create");
}

bool lk_file_rewind(lk_file *file, const char *start, int64_t length) {
    if (file->size >= 0 && lseek(fileno(file->stream), 0, SEEK_CUR) == length)
        return lk_file_seek(file, 0, SEEK_SET);
    lk_file copy = {0};
    char *bytes = lk_file_allocate(file, PIPE_BYTES);
    bool done = bytes && lk_file_create_scratch(&copy) && lk_file_write(&copy, start, length);
    file->size = length;
    for (int64_t got = PIPE_BYTES; done && got == PIPE_BYTES; file->size += got)
        done =
            lk_file_read_stream(file, bytes, PIPE_BYTES, &got) && lk_file_write(&copy, bytes, got);
    free(bytes);
    done = done && lk_file_seek(&copy, 0, SEEK_SET);
    fclose(file->stream);
    file->stream = copy.stream;
    return done || LK_FILE_FAIL(file, "its temporary copy in %s: %s", copy.path, copy.error);
}

static mode_t mode_of_new_files(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Only within one folder is a rename sure to be atomic. */
static bool open_temporary(lk_file *file, mode_t mode) {
    static const char pattern[] = TEMPORARY_NAME;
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

static bool open_standard_output(lk_file *file) {
    *file = (lk_file){.path = "standard output", .is_written = true};
    if (lk_is_terminal(stdout))
        return LK_FILE_FAIL(file, "is a terminal, not a file or a pipe");
    const int descriptor = dup(STDOUT_FILENO);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    return file->stream || fail_with_errno(file, "write");
}

bool lk_file_create(lk_file *file, const char *path) {
    if (strcmp(path, "-") == 0)
        return open_standard_output(file);
    *file = (lk_file){.path = path, .is_written = true};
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
    if (file->temporary && rename(file->temporary, file->target))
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
    return file->is_written ? fail_with_errno(file, "write")
                            : LK_FILE_FAIL(file, "the file is damaged: it points past its end");
}

void lk_file_reserve(const lk_file *file, int64_t bytes) {
    /* Where this fails, so will the write, or else it was not needed. */
    if (bytes >= WORTH_RESERVING)
        (void)fallocate(fileno(file->stream), FALLOC_FL_KEEP_SIZE, lk_file_tell(file), bytes);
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

bool lk_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool lk_is_pipe(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool lk_make_folder(const char *path) {
    return lk_is_folder(path) || mkdir(path, 0777) == 0;
}

int lk_list_folder(const char *folder, char ***paths) {
    struct dirent **entries;
    const int found = scandir(folder, &entries, NULL, versionsort);
    if (found < 0)
        return -1;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    int count = 0;
    bool failed = !(*paths = (char **)calloc((size_t)found + 1, sizeof(**paths)));
    for (int i = 0; i < found; free(entries[i++])) {
        char *path;
        if (failed || entries[i]->d_name[0] == '.' ||
            (failed = asprintf(&path, "%s%s%s", folder, slash, entries[i]->d_name) < 0))
            continue;
        if (lk_is_folder(path))
            free(path);
        else
            (*paths)[count++] = path;
    }
    free((void *)entries);
    return failed ? -1 : count;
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
}

void lk_ignore_write_signals(void) {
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
