#include "report.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "listing.h"

static const char *const columns[] = {
    "frame",      "template", "name", "found", "x",         "y",      "subpixel_x",
    "subpixel_y", "dx",       "dy",   "score", "runner_up", "status",
};

/* The bits of lumik_match_status. */
static const char *const status_names[] = {"flat", "edge", "clipped", "no-score"};

typedef struct row {
    FILE *stream;
    bool as_json;
    int column;
} row;

static void start_cell(row *line) {
    if (line->as_json)
        fprintf(line->stream, "%s\"%s\": ", line->column ? ", " : "  {", columns[line->column]);
    else if (line->column)
        fputc(',', line->stream);
    line->column++;
}

static void put_number(row *line, const char *format, double value) {
    start_cell(line);
    if (!isnan(value))
        fprintf(line->stream, format, value);
    else if (line->as_json)
        fputs("null", line->stream);
}

static void put_whole(row *line, int64_t value) {
    start_cell(line);
    fprintf(line->stream, "%lld", (long long)value);
}

/* In CSV, an apostrophe keeps a spreadsheet from taking the text for a formula. */
static void put_text(row *line, const char *text) {
    start_cell(line);
    if (line->as_json) {
        lk_print_json_text(line->stream, text);
        return;
    }
    const bool is_formula = *text && strchr("=+-@\t", *text);
    const bool quoted = is_formula || strpbrk(text, ",;\"\t");
    fprintf(line->stream, "%s%s", quoted ? "\"" : "", is_formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', line->stream);
        fputc(*text, line->stream);
    }
    fputs(quoted ? "\"" : "", line->stream);
}

static void put_row(row *line, int64_t frame, int64_t index, const lk_pattern *pattern,
                    const lumik_match *match) {
    put_whole(line, frame);
    put_whole(line, index);
    put_text(line, pattern->name ? pattern->name : "");
    start_cell(line);
    fputs(line->as_json ? match->found ? "true" : "false" : match->found ? "1" : "0", line->stream);
    put_whole(line, match->x);
    put_whole(line, match->y);
    put_number(line, "%.4f", match->subpixel_x);
    put_number(line, "%.4f", match->subpixel_y);
    put_number(line, "%.4f", match->subpixel_x - pattern->place[1]);
    put_number(line, "%.4f", match->subpixel_y - pattern->place[0]);
    put_number(line, "%.16g", match->score);
    put_number(line, "%.16g", match->runner_up);
    char status[64] = "ok";
    for (int bit = 0, length = 0; bit < LK_COUNT(status_names); bit++)
        if (match->status >> bit & 1)
            length += snprintf(status + length, sizeof status - length, "%s%s", length ? " " : "",
                               status_names[bit]);
    put_text(line, status);
    fputc(line->as_json ? '}' : '\n', line->stream);
}

static lk_exit check_names(const lk_patterns *patterns, const char *table) {
    for (int64_t i = 0; i < patterns->count; i++)
        if (!lk_is_utf8(patterns->list[i].name))
            return LK_FAILURE("%s: for JSON, save the table as UTF-8", table);
    return LK_EXIT_OK;
}

lk_exit lk_report_open(lk_report *report, const lk_match_request *request,
                       const lk_patterns *patterns, bool live) {
    *report = (lk_report){.as_json = request->format == LK_JSON};
    if (report->as_json && request->templates)
        LK_TRY_EXIT(check_names(patterns, request->templates));
    LK_TRY_EXIT(lk_lines_open(&report->lines, request->output, live));
    for (int i = 0; !report->as_json && i < LK_COUNT(columns); i++)
        fprintf(report->lines.stream, "%s%c", columns[i], i + 1 < LK_COUNT(columns) ? ',' : '\n');
    fputs(report->as_json ? "[\n" : "", report->lines.stream);
    return LK_EXIT_OK;
}

lk_exit lk_report_frame(lk_report *report, const lk_patterns *patterns, int64_t frame,
                        const lumik_match *matches) {
    for (int64_t i = 0; i < patterns->count; i++) {
        if (report->rows++ && report->as_json)
            fputs(",\n", report->lines.stream);
        put_row(&(row){report->lines.stream, report->as_json, 0}, frame, i, &patterns->list[i],
                &matches[i]);
    }
    return lk_lines_flush(&report->lines);
}

lk_exit lk_report_finish(lk_report *report) {
    fputs(report->as_json ? "\n]\n" : "", report->lines.stream);
    return lk_lines_commit(&report->lines);
}
