#include "rows.h"

#include <math.h>

#include "ops/demodulate/demodulate.h"

static int column_count(bool with_frequency) {
    return with_frequency ? LUMIK_QUANTITY_MODULATION_LIFETIME : LUMIK_QUANTITY_S;
}

lk_exit lk_write_averages_header(lk_lines *rows, bool with_frequency) {
    fputs("cycle", rows->stream);
    for (int i = 0; i < column_count(with_frequency); i++)
        fprintf(rows->stream, ",%s", lk_quantity_names[i]);
    fputs(",valid,saturated,weak\n", rows->stream);
    return lk_lines_flush(rows);
}

lk_exit lk_write_averages(lk_lines *rows, bool with_frequency, int64_t cycle,
                          const lumik_averages *averages) {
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
    fprintf(rows->stream, "%lld", (long long)cycle);
    for (int i = 0; i < column_count(with_frequency); i++)
        fprintf(rows->stream, ",%.9g", isnan(values[i]) ? NAN : values[i]); /* never -nan */
    fprintf(rows->stream, ",%lld,%lld,%lld\n", (long long)averages->valid,
            (long long)averages->saturated, (long long)averages->weak);
    return lk_lines_flush(rows);
}
