/* A picture of a stack, made as its planes go by. */
#ifndef LK_CLI_FILES_PREVIEW_H
#define LK_CLI_FILES_PREVIEW_H

#include "request.h"

#define LK_MAX_PREVIEW_CHANNELS 16

typedef struct lk_preview {
    lk_look look;
    lk_layout layout;
    int64_t channels, pitch; /* of the hyperstack; each has the samples of a pixel */
    int64_t planes_done;
    float *values; /* the projection of each sample of each channel */
} lk_preview;

/* Call lk_preview_close() whether or not this succeeds. */
lk_exit lk_preview_open(lk_preview *preview, const lk_look *look, const lk_layout *layout);
void lk_preview_add(lk_preview *preview, const void *pixels);

/* Also says which values the colours stand for. */
lk_exit lk_preview_commit(const lk_preview *preview);
void lk_preview_close(lk_preview *preview);

#endif
