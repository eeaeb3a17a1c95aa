/* Turns the rows of a table that pass the filters into pieces to draw. */
#ifndef LK_CLI_RENDER_POINTS_H
#define LK_CLI_RENDER_POINTS_H

#include "plan.h"

/* Each piece but the last has this many points, so sums round the same way on any machine. */
#define LK_PIECE_POINTS (1 << 20)
#define LK_MAX_CHANNELS 32

typedef struct lk_piece {
    int64_t count;
    /* NULL for a role with no source. Lengths are in the unit of x, and a channel is its index. */
    double *columns[LK_POINT_ROLES];
    struct lk_piece *next;
} lk_piece;

/* It points into itself, so it must not move. */
typedef struct lk_channel {
    lk_label label;
    char spelling[LK_NAME_SIZE]; /* what `label` points to */
    char name[LK_NAME_SIZE];     /* to show */
} lk_channel;

typedef struct lk_points {
    lk_table *table;
    const lk_plan *plan;
    const lk_request *request;
    lk_rows rows; /* the run at hand */
    int64_t next_row, rows_read, rows_filtered;
    bool ended;
    lk_channel channels[LK_MAX_CHANNELS]; /* in the order that they turn up */
    int channel_count;
} lk_points;

/* NULL when out of memory. */
lk_piece *lk_piece_create(const lk_plan *plan);

/* Has all threads take the page faults of a new piece, which one thread then fills. */
lk_exit lk_piece_touch(const lk_piece *piece, lumik_context *context);

/* Frees the pieces that follow it too. */
void lk_piece_free(lk_piece *piece);

/* Overwrites the piece with the next points. */
lk_exit lk_points_read(lk_points *points, lumik_context *context, lk_piece *piece);

#endif
