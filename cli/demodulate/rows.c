#include "rows.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "ops/demodulate/demodulate.h"
#include "progress.h"

static int column_count(const lk_rows *rows) {
    return rows->with_frequency ? LUMIK_QUANTITY_MODULATION_LIFETIME : LUMIK_QUANTITY_S;
}

static lk_exit refuse(const lk_rows *rows) {
    return LK_FAILURE("%s: cannot write: %s", rows->name, strerror(errno));
}

/* In one write, so that a reader never sees half a row. */
static lk_exit put_line(const lk_rows *rows, const lk_message *line) {
    if (rows->stream == stdout)
        lk_progress_erase();
    if (fprintf(rows->stream, "%s\n", line->text) >= 0 && !fflush(rows->stream))
        return LK_EXIT_OK;
    clearerr(rows->stream); /* or it would be reported again at exit */
    return refuse(rows);
}

lk_exit lk_rows_open(lk_rows *rows, const char *path, bool with_frequency) {
    const bool standard = strcmp(path, "-") == 0;
    *rows = (lk_rows){standard ? "standard output" : path, standard ? stdout : fopen(path, "w"),
                      with_frequency};
    if (!rows->stream)
        return refuse(rows);
    lk_message header = {"cycle"};
    for (int i = 0; i < column_count(rows); i++)
        lk_append(&header, ",%s", lk_quantity_names[i]);
    lk_append(&header, ",valid,saturated,weak");
    return put_line(rows, &header);
}

lk_exit lk_rows_write(const lk_rows *rows, int64_t cycle, const lumik_averages *averages) {
    const double values[] = {
        averages->mean,
        averages->amplitude,
        averages->phase,
        averages->modulation,
        averages->real,
        averages->imaginary,
        averages->g,
        averages->s,
        averages->distance,
        averages->lifetime,
        averages->modulation_lifetime,
    };
    lk_message row = {""};
    lk_append(&row, "%lld", (long long)cycle);
    for (int i = 0; i < column_count(rows); i++)
        lk_append(&row, ",%.9g", isnan(values[i]) ? NAN : values[i]); /* never -nan */
    lk_append(&row, ",%lld,%lld,%lld", (long long)averages->valid, (long long)averages->saturated,
              (long long)averages->weak);
    return put_line(rows, &row);
}

void lk_rows_close(lk_rows *rows) {
    if (rows->stream && rows->stream != stdout)
        fclose(rows->stream);
    rows->stream = NULL;
}
