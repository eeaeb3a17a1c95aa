/* The images of all cycles, as one stack. A file's header needs their number, so those from a pipe
 * wait in a spool beside it until the end. */
#ifndef LK_CLI_DEMODULATE_RECORDING_H
#define LK_CLI_DEMODULATE_RECORDING_H

#include "request.h"

typedef struct lk_recording {
    const lk_cycle_request *request;
    const lk_layout *frames;
    const char *names[LK_QUANTITIES];
    lk_writer writer;
    lk_file spool;
    int64_t cycles; /* so far */
} lk_recording;

/* `cycles` may be LK_ENDLESS. Call lk_recording_close() whether or not these succeed. */
lk_exit lk_recording_open(lk_recording *recording, const lk_cycle_request *request,
                          const lk_layout *frames, int64_t cycles);
lk_exit lk_recording_add(lk_recording *recording, const lumik_view *images);

/* Overwrites `images`. */
lk_exit lk_recording_commit(lk_recording *recording, const lumik_view *images);

/* Accepts one that is all zeros. */
void lk_recording_close(lk_recording *recording);

#endif
