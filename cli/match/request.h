/* The flags of `lumik match`, and what they ask for. */
#ifndef LK_CLI_MATCH_REQUEST_H
#define LK_CLI_MATCH_REQUEST_H

#include "arguments.h"
#include "frames.h"

typedef enum lk_text_format { LK_CSV = 1, LK_JSON } lk_text_format;

/* Pairs are y first. */
typedef struct lk_match_request {
    const char *const *inputs;
    int input_count;
    lk_raw_format raw;

    const char *templates, *reference;
    int64_t grid[2], step[2], origin[2], search[2]; /* `origin` is -1 where it is not given */
    double threshold;                               /* NaN for none */
    lumik_match_options options;                    /* its numbers alone */
    bool tracks;

    const char *output, *overlay;
    int64_t format;
    double arrows; /* how many times longer than the displacement; 0 for none */
} lk_match_request;

void lk_list_match_flags(lk_flags *flags);

/* Finds bad values without opening a file, and sets the context's device and threads. */
lk_exit lk_match_request_read(lk_match_request *request, lumik_context *context,
                              const lk_arguments *arguments);

/* Refuses to write over a file that is read. */
lk_exit lk_protect_from_match(const lk_match_request *request, const char *input);

#endif
