/* Grey frames, one after another, from image files, raw files or a pipe. */
#ifndef LK_CLI_FRAMES_H
#define LK_CLI_FRAMES_H

#include "files/input.h"
#include "own_flags.h"

typedef struct lk_frames {
    /* Of the first file, but grey, and with the planes of all the files, or LK_ENDLESS for a pipe.
     * Colour becomes f32 brightness. */
    lk_layout layout;
    int64_t stray_bytes; /* of a raw frame that the input ended in */

    lk_input stored;
    int64_t done;
    lumik_view colours; /* a stored plane, where that has channels */
} lk_frames;

/* Checks that all the files match. Call lk_frames_close() whether or not this succeeds. */
lk_exit lk_frames_open(lk_frames *frames, lumik_context *context, const char *const *paths,
                       int count, lk_raw_format raw);

void lk_frames_mention_colour(const lk_frames *frames);

/* Reads up to `count` frames, and fewer only at the end. */
lk_exit lk_frames_read(lk_frames *frames, void *pixels, int64_t count, int64_t *done);

void lk_frames_close(lk_frames *frames);

#endif
