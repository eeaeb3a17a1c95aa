/* A call of lumik_demodulate(), with its images compact in host memory. */
#ifndef TESTS_CYCLE_H
#define TESTS_CYCLE_H

#include "image.h"

#define QUANTITY_COUNT LUMIK_QUANTITY_VALID
#define PI 3.14159265358979323846

enum { MAP_DARK, MAP_MASK, MAP_PHASE, MAP_MODULATION, MAP_COUNT };

/* An image of rank 0 is not given. */
typedef struct Cycle {
    Image frames; /* (N, y, x) */
    Image steps, maps[MAP_COUNT];
    int64_t outputs[QUANTITY_COUNT + 1]; /* none for the usual three */
    lumik_demodulate_options options;    /* but for its size and pointers */
} Cycle;

typedef struct Demodulation {
    Image images; /* (outputs, y, x) */
    lumik_averages averages;
} Demodulation;

/* A cycle of one pixel. */
#define SAMPLES(type, ...) cycle_of(ROW(type, __VA_ARGS__))
Cycle cycle_of(Image samples);

/* Waves, noise, flat pixels and extremes, with no options. */
Cycle random_frames(int64_t type, int64_t steps, int64_t height, int64_t width);
void add_random_options(Cycle *cycle);

const int64_t *outputs_of(const Cycle *cycle);
int64_t output_count(const Cycle *cycle);

/* It points into the cycle. */
lumik_demodulate_options options_of(const Cycle *cycle);

/* The first is plain: stacks, on the back end under test. The second also draws between stacks and
 * lists, and between one call and a prepared demodulator. */
Demodulation demodulate(const Cycle *cycle);
Demodulation demodulate_in_random_ways(const Cycle *cycle);

#endif
