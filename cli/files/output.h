/* Where a result's planes go: to a file, to a preview, or to both. */
#ifndef LK_CLI_FILES_OUTPUT_H
#define LK_CLI_FILES_OUTPUT_H

#include "preview.h"

typedef struct lk_output {
    lk_writer writer; /* without an encoder where there is only a preview */
    lk_preview preview;
} lk_output;

/* Either name may be NULL. Call lk_output_close() whether or not these succeed; it also accepts one
 * that is all zeros. */
lk_exit lk_output_open(lk_output *output, const char *path, const lk_look *look,
                       const lk_layout *layout);

/* It prints nothing, so any thread may. An error is in the writer's file. */
bool lk_output_write(lk_output *output, const void *pixels);

lk_exit lk_output_commit(lk_output *output);
void lk_output_close(lk_output *output);

#endif
