/* A progress bar on standard error, shown only on a terminal and only for long work. */
#ifndef LK_CLI_PROGRESS_H
#define LK_CLI_PROGRESS_H

void lk_progress_start(void);

/* `done` runs from 0 to 1. */
void lk_progress_show(double done);

void lk_progress_erase(void);

#endif
