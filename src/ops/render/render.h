#ifndef LK_OPS_RENDER_RENDER_H
#define LK_OPS_RENDER_RENDER_H

#include "core/operation.h"

extern const lk_operation lk_render;

#endif
