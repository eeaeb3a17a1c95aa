/* The steps of a chain. */
#include "call.h"

#include <string.h>

#include "ops/chain/chain.h"

static void take_step(const mxArray *cell, lk_link *link) {
    const mwIndex length = mxIsCell(cell) ? (mwIndex)mxGetNumberOfElements(cell) : 0;
    if (length < 2 || length % 2)
        refuse(cell, "a step", "{operation, class, name, value, ...}");
    check(lk_find_step(session_context(), take_text(mxGetCell(cell, 0), "a step's filter"),
                       &link->operation));
    const mxArray *class = mxGetCell(cell, 1);
    link->type = is_default(class) ? 0 : type_of(take_class(class));

    /* It has no image, and so can make no output. */
    call step = {.operation = link->operation};
    for (mwIndex i = 2; i < length; i += 2)
        take_parameter(&step, take_text(mxGetCell(cell, i), "a name"), mxGetCell(cell, i + 1));
    memcpy(link->values, step.values, sizeof(link->values));
}

const lk_links *take_steps(const mxArray *steps) {
    if (!mxIsCell(steps))
        refuse(steps, "steps", "a cell");
    const int64_t count = (int64_t)mxGetNumberOfElements(steps);
    lk_link *list = mxCalloc(count + 1, sizeof(*list));
    for (int64_t i = 0; i < count; i++)
        take_step(mxGetCell(steps, (mwIndex)i), &list[i]);
    lk_links *links = mxMalloc(sizeof(*links));
    *links = (lk_links){list, count};
    return links;
}
