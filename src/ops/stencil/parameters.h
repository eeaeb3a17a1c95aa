/* The parameters that the descriptions of all stencils share. */
#ifndef LK_OPS_STENCIL_PARAMETERS_H
#define LK_OPS_STENCIL_PARAMETERS_H

#include "core/operation.h"

/* Their places. */
enum { LK_AT_IMAGE, LK_AT_WINDOW, LK_AT_OUT, LK_AT_BORDER, LK_AT_CONSTANT, LK_AT_OWN_OPTIONS };

#define LK_BORDER_NAMES "nearest", "reflect", "mirror", "wrap", "constant"

#define LK_STENCIL_PARAMETERS(borders, border_help)                                                \
    LK_SHIFTED_STENCIL_PARAMETERS(0, borders, border_help)

/* With room for `shift` more arguments before the options. */
#define LK_SHIFTED_STENCIL_PARAMETERS(shift, borders, border_help)                                 \
    [LK_AT_IMAGE] = {"image", LK_IMAGE, true, .help = "the image, or a batch of them"},            \
    [LK_AT_OUT] = {"out", LK_OUTPUT, true, .help = "where the result goes"},                       \
    [LK_AT_BORDER + (shift)] = {"border", LK_CHOICE, .help = (border_help), .choices = (borders)}, \
    [LK_AT_CONSTANT + (shift)] = {"constant", LK_REAL,                                             \
                                  .help = "the value outside for the constant border (default 0)"}

#endif
