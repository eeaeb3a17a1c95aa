/* A frame with its matches drawn over it, as a PNG. */
#ifndef LK_CLI_MATCH_OVERLAY_H
#define LK_CLI_MATCH_OVERLAY_H

#include "patterns.h"

lk_exit lk_overlay_save(lumik_context *context, const lk_match_request *request,
                        const lumik_view *frame, const lk_patterns *patterns,
                        const lumik_match *matches);

#endif
