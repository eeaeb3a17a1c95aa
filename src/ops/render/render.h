#ifndef LK_OPS_RENDER_RENDER_H
#define LK_OPS_RENDER_RENDER_H

#include "core/operation.h"

extern const lk_operation lk_render;

/* From LUMIK_MODEL_PEAK on, in the form of `choices`. */
extern const char *const lk_model_names[];

#endif
