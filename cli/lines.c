#include "lines.h"

#include <errno.h>
#include <iconv.h>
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

bool lk_is_utf8(const char *text) {
    const iconv_t converter = iconv_open("UTF-8", "UTF-8");
    if (converter == (iconv_t)-1)
        return false;
    size_t left = strlen(text), done;
    do {
        char copy[256], *to = copy;
        size_t room = sizeof copy;
        done = iconv(converter, (char **)&text, &left, &to, &room);
    } while (done == (size_t)-1 && errno == E2BIG);
    iconv_close(converter);
    return !left;
}

void lk_print_json_text(FILE *stream, const char *text) {
    bool is_ascii = true;
    for (const char *letter = text; *letter; letter++)
        is_ascii &= !(*letter & 0x80);
    const bool is_latin = !is_ascii && !lk_is_utf8(text);
    fputc('"', stream);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte == '"' || *byte == '\\' || *byte < ' ' || (is_latin && *byte & 0x80))
            fprintf(stream, "\\u%04x", *byte);
        else
            fputc(*byte, stream);
    }
    fputc('"', stream);
}
