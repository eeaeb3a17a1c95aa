/* The averages as CSV. Each row is flushed, so that another program can follow them live. */
#ifndef LK_CLI_DEMODULATE_ROWS_H
#define LK_CLI_DEMODULATE_ROWS_H

#include "lines.h"

lk_exit lk_write_averages_header(lk_lines *rows, bool with_frequency);
lk_exit lk_write_averages(lk_lines *rows, bool with_frequency, int64_t cycle,
                          const lumik_averages *averages);

#endif
