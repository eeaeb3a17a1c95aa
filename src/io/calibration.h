/* The sizes of pixels in space and time, and their units. */
#ifndef LK_IO_CALIBRATION_H
#define LK_IO_CALIBRATION_H

#include "core/stack.h"
#include "io/layout.h"

#define LK_UNIT_BYTES 32

/* A size is 0 where the file does not say. Units are in UTF-8, and those that lumik knows have
 * their usual symbol. */
typedef struct lk_calibration {
    double size[LK_AXES];
    char unit[LK_UNIT_BYTES];
    double interval;
    char time_unit[LK_UNIT_BYTES];
} lk_calibration;

lk_calibration lk_calibration_of(const lk_metadata *metadata);

/* Sets the resolution, and adds to `imagej_lines`. */
void lk_set_calibration(lk_metadata *metadata, const lk_calibration *calibration);

typedef struct lk_known_unit {
    const char *symbol; /* as OME has it */
    const char *in_imagej;
    double size; /* in metres or seconds */
} lk_known_unit;

/* Each takes any usual spelling, and gives NULL for another. */
const lk_known_unit *lk_length_unit(const char *spelling);
const lk_known_unit *lk_time_unit(const char *spelling);

#endif
