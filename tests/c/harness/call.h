/* One call of one operation, as data, and the way to make it on the back end under test. */
#ifndef TESTS_CALL_H
#define TESTS_CALL_H

#include "layout.h"

typedef enum Operation {
    CORRELATE = 1,
    CONVOLVE,
    GAUSSIAN,
    MEAN,
    ERODE,
    DILATE,
    OPENING,
    CLOSING,
    WHITE_TOPHAT,
    BLACK_TOPHAT,
    GRADIENT,
    MEDIAN,
    PERCENTILE,
    COPY,
} Operation;

/* The operations that look at a pixel's neighbours. */
#define FIRST_FILTER CORRELATE
#define LAST_FILTER PERCENTILE
#define FILTER_COUNT (LAST_FILTER - FIRST_FILTER + 1)

static inline bool is_morphology(Operation operation) {
    return operation >= ERODE && operation <= GRADIENT;
}

static inline bool is_rank(Operation operation) {
    return operation == MEDIAN || operation == PERCENTILE;
}

static inline bool takes_weights(Operation operation) {
    return operation == CORRELATE || operation == CONVOLVE;
}

static inline bool has_two_steps(Operation operation) {
    return operation >= OPENING && operation <= BLACK_TOPHAT;
}

/* A view of rank 0 is left out of the call. */
typedef struct Call {
    Operation operation;
    Image image;
    int64_t out_type; /* the image's, if 0 */
    Image kernel;     /* or footprint */
    Image structure;
    double sigma[3];
    int64_t axes; /* of sigma */
    lumik_border border;
    double constant;
    bool dyadic;    /* the weights are small multiples of a power of two */
    bool separable; /* the weights are rounded products of a column and a row */
    double percent;
    /* Makes the call the last step of a chain. Their images do not count. */
    const struct Call *earlier;
    int64_t earlier_count;
} Call;

typedef enum Overlap { OVERLAP_NONE, OVERLAP_IN_PLACE, OVERLAP_PARTLY } Overlap;

typedef struct Placement {
    Layout image, out, kernel, structure;
    Overlap overlap;
    int64_t shift; /* of an overlapping `out` from the image; bytes, a multiple of 8 */
} Placement;

const char *operation_name(Operation operation);

/* Hands the call's views to the library as they are. */
lumik_status invoke(lumik_context *context, const Call *call, const lumik_view *out);

/* Lays the arguments out, makes the call and returns its output. Fails if the call does, if it
 * runs on the wrong device, or if it writes to anything but the output's pixels. */
Image run_placed(const Call *call, const Placement *placement);

/* The same with plain layouts. */
Image run(const Call *call);

#endif
