/* The table that lists templates. Most of its cells are text or empty, so unlike a table of points
 * it is known by the names in its header. */
#ifndef LK_CLI_MATCH_LISTING_H
#define LK_CLI_MATCH_LISTING_H

#include "io/table/cells.h"
#include "messages.h"

/* Text, then pairs of whole numbers with y first, then the rest. */
typedef enum lk_field {
    LK_FIELD_NAME,
    LK_FIELD_FILE,
    LK_FIELD_MASK,
    LK_FIELD_Y,
    LK_FIELD_X,
    LK_FIELD_HEIGHT,
    LK_FIELD_WIDTH,
    LK_FIELD_WINDOW_Y,
    LK_FIELD_WINDOW_X,
    LK_FIELD_WINDOW_HEIGHT,
    LK_FIELD_WINDOW_WIDTH,
    LK_FIELD_SEARCH,
    LK_FIELD_THRESHOLD,
    LK_FIELD_COUNT
} lk_field;

#define LK_FIELD_SIZE 1024

typedef struct lk_listed {
    char texts[LK_FIELD_Y][LK_FIELD_SIZE]; /* empty where there is none */
    double numbers[LK_FIELD_COUNT];        /* NaN where there is none */
} lk_listed;

/* Calls `take` with each row. Meanwhile every message names the table and the line. */
lk_exit lk_read_listing(const char *path, lk_exit (*take)(void *user, const lk_listed *row),
                        void *user);

#endif
