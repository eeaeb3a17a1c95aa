/* One cycle's images side by side, as a PNG. */
#ifndef LK_CLI_DEMODULATE_PREVIEW_H
#define LK_CLI_DEMODULATE_PREVIEW_H

#include "request.h"

/* Also says what the colours stand for. */
lk_exit lk_preview_save(const lk_cycle_request *request, const lumik_view *images);

#endif
