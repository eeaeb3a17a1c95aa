/* The flags of `lumik demodulate`, and what they ask for. */
#ifndef LK_CLI_DEMODULATE_REQUEST_H
#define LK_CLI_DEMODULATE_REQUEST_H

#include "arguments.h"
#include "frames.h"
#include "ops/demodulate/pixel.h"

/* A file, or else a number for every pixel. */
typedef struct lk_map_source {
    const char *path;
    bool is_number;
    double number;
} lk_map_source;

typedef enum lk_reference_use { LK_GLOBAL = 1, LK_PER_PIXEL } lk_reference_use;

/* Zero or NULL where a flag is not given. */
typedef struct lk_cycle_request {
    const char *const *inputs;
    int input_count;
    lk_raw_format raw;

    const char *output, *averages, *preview;
    int64_t outputs[LK_QUANTITIES + 1]; /* never empty once read, unless no image is wanted */
    int output_count;

    int64_t phases;
    lumik_view steps;
    lk_map_source maps[LK_MAPS];
    const char *reference;
    int64_t calibration;
    bool calibrates_modulation;
    lumik_demodulate_options options; /* its numbers alone */
} lk_cycle_request;

void lk_list_demodulate_flags(lk_flags *flags);

/* Finds bad values without opening a file, and sets the context's device and threads. Call
 * lk_cycle_request_free() whether or not this succeeds. */
lk_exit lk_cycle_request_read(lk_cycle_request *request, lumik_context *context,
                              const lk_arguments *arguments);
void lk_cycle_request_free(lk_cycle_request *request);

#endif
