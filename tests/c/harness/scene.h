/* One call of lumik_render(), as data, and the way to make it on the back end under test. */
#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include "image.h"

enum { COLUMN_X, COLUMN_Y, COLUMN_Z, SIGMA_X, SIGMA_Y, SIGMA_Z, INTENSITY, COLUMN_COUNT };

/* A column from a list of numbers. */
#define COLUMN(...) column_of(COUNT(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__})

typedef struct Scene {
    Image columns[COLUMN_COUNT];  /* one of rank 0 is left out */
    Image canvas;                 /* the shape of the output, and what it holds before the call */
    lumik_render_options options; /* but for its size and columns */
} Scene;

typedef struct Rendering {
    Image image;
    lumik_render_counts counts;
} Rendering;

Image column_of(int64_t rows, const double *values);
Image random_column(int64_t type, int64_t rows, double lowest, double highest);

/* Points with any model and options, in and round a canvas of up to `side` pixels a side. */
Scene random_scene(int64_t rows, int64_t side);

/* Hands the scene's views to the library as they are. */
lumik_status invoke_scene(lumik_context *context, const Scene *scene, const lumik_view *out,
                          lumik_render_counts *counts);

/* Both fail if the call does, or if it writes to anything but the output's pixels. */
Rendering render(const Scene *scene);
Rendering render_in_random_layouts(const Scene *scene);

#endif
