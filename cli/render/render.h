/* `lumik render`: from a table to an image file. */
#ifndef LK_CLI_RENDER_RENDER_H
#define LK_CLI_RENDER_RENDER_H

#include "request.h"

lk_exit lk_render_table(lk_request *request, lumik_context *context);

#endif
