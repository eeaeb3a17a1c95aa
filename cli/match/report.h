/* The matches as CSV, or as a JSON array of objects with the same fields. */
#ifndef LK_CLI_MATCH_REPORT_H
#define LK_CLI_MATCH_REPORT_H

#include "lines.h"
#include "patterns.h"

typedef struct lk_report {
    lk_lines lines;
    bool as_json;
    int64_t rows;
} lk_report;

/* Call lk_lines_close() whether or not these succeed. */
lk_exit lk_report_open(lk_report *report, const lk_match_request *request,
                       const lk_patterns *patterns, bool live);
lk_exit lk_report_frame(lk_report *report, const lk_patterns *patterns, int64_t frame,
                        const lumik_match *matches);
lk_exit lk_report_finish(lk_report *report);

#endif
