/* Which columns of a table are drawn, and in what unit. */
#ifndef LK_CLI_RENDER_PLAN_H
#define LK_CLI_RENDER_PLAN_H

#include "request.h"

typedef struct lk_source {
    bool exists;
    int column;
    int place;     /* of its cell in a row */
    double factor; /* to the unit of x */
} lk_source;

typedef struct lk_plan {
    const lk_vendor *vendor;
    lk_scale scale;
    lumik_model model;
    lk_source sources[LK_POINT_ROLES];
} lk_plan;

/* Also selects the table's columns, binds the request's filters and converts its lengths. */
lk_exit lk_plan_make(lk_plan *plan, lk_table *table, lk_request *request);

/* Such as "x 'Xc'" or "x column 1". */
void lk_describe_source(const lk_plan *plan, const lk_table *table, lk_role role,
                        lk_message *message);

#endif
