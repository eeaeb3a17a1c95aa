#include "lines.h"

#include <errno.h>
#include <string.h>

#include "io/system.h"
#include "progress.h"

static lk_exit refuse(const lk_lines *lines) {
    return LK_FAILURE("%s: cannot write: %s", lines->file.path, strerror(errno));
}

lk_exit lk_lines_open(lk_lines *lines, const char *path, bool live) {
    if (strcmp(path, "-") == 0) {
        *lines = (lk_lines){stdout, {.path = "standard output"}};
        /* On a terminal too, so that rows go out only when the progress bar has made way. */
        setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
        return LK_EXIT_OK;
    }
    *lines = (lk_lines){.file.path = path};
    if (live)
        lines->file.stream = fopen(path, "w");
    else if (!lk_file_create(&lines->file, path))
        return lk_report_file(&lines->file);
    lines->stream = lines->file.stream;
    return lines->stream ? LK_EXIT_OK : refuse(lines);
}

lk_exit lk_lines_flush(lk_lines *lines) {
    if (lines->stream == stdout && lk_is_terminal(stdout))
        lk_progress_erase();
    if (!fflush(lines->stream) && !ferror(lines->stream))
        return LK_EXIT_OK;
    clearerr(lines->stream); /* or it would be reported again at exit */
    return refuse(lines);
}

lk_exit lk_lines_commit(lk_lines *lines) {
    LK_TRY_EXIT(lk_lines_flush(lines));
    return !lines->file.temporary || lk_file_commit(&lines->file) ? LK_EXIT_OK
                                                                  : lk_report_file(&lines->file);
}

void lk_lines_close(lk_lines *lines) {
    lk_file_close(&lines->file);
    lines->stream = NULL;
}
