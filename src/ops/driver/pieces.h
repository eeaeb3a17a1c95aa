/* Cuts a stack into pieces that can be worked on apart.
 *
 * A piece holds its interior and a halo as deep as the job reaches. Taken as an image of its own,
 * it gives the right results in its interior: its border is wrong only at the far side of the halo.
 * Where the border wraps, so does the halo. Its pixels then keep the order that they have in the
 * image, so that the piece's two ends are the image's, with a gap between them. */
#ifndef LK_OPS_DRIVER_PIECES_H
#define LK_OPS_DRIVER_PIECES_H

#include "ops/driver/job.h"

/* Along one axis. */
typedef struct lk_cut {
    int64_t length, reach;
    int64_t step; /* the length of an interior */
} lk_cut;

typedef struct lk_pieces {
    lk_cut cuts[LK_AXES];
    bool wraps;
} lk_pieces;

/* Pixels that follow one another along an axis, both in the image and in a piece. */
typedef struct lk_span {
    int64_t in_image, in_piece, length;
} lk_span;

typedef struct lk_piece {
    lk_span held[LK_AXES][2]; /* the second is empty unless there is a gap */
    lk_span interior[LK_AXES];
} lk_piece;

/* How far to go for smaller pieces. */
typedef enum lk_urge {
    LK_WITHOUT_HALOS,
    LK_WITH_THIN_HALOS,
    LK_AT_ANY_COST,
} lk_urge;

/* One piece, the whole. */
lk_pieces lk_uncut(const lk_job *job, const lk_stack *stack);

/* Cuts further until a piece has at most that many pixels, or the urge allows no more. */
void lk_cut_down(lk_pieces *pieces, int64_t pixels, lk_urge urge);

/* Of the first piece. None is longer along any axis. */
int64_t lk_piece_pixels(const lk_pieces *pieces);

int64_t lk_piece_count(const lk_pieces *pieces);
bool lk_have_halos(const lk_pieces *pieces);
lk_piece lk_piece_at(const lk_pieces *pieces, int64_t index);

#endif
