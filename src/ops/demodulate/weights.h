/* The phasor is linear in the samples. These functions find the factors. */
#ifndef LK_OPS_DEMODULATE_WEIGHTS_H
#define LK_OPS_DEMODULATE_WEIGHTS_H

#include "ops/demodulate/pixel.h"

/* A linear map of the phasor: (real, imaginary) times each row. */
typedef struct lk_turn {
    double rows[2][2];
} lk_turn;

/* The convention, then the sign, then a rotation and a gain. */
lk_turn lk_make_turn(bool four_bucket, double sign, double angle, double gain);

void lk_equal_weights(int64_t count, int64_t harmonic, lk_weights *weights);

/* By least squares; `bias` is that of lk_pixel_rules. False where the angles leave the fit open. */
bool lk_fit_weights(const double *angles, int64_t count, int64_t harmonic, lk_weights *weights,
                    lk_weights *bias);

/* Also turns the rules' bias, and finds their noise. */
void lk_turn_weights(const lk_turn *turn, lk_weights *weights, int64_t count,
                     lk_pixel_rules *rules);

/* The `matrix` of lk_pixel_rules. */
void lk_difference_matrix(const lk_turn *turn, int64_t count, float matrix[2][2]);

#endif
