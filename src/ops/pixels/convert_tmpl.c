/* Plain loops, which the compiler vectorises. */
#include "ops/pixels/convert.h"

#include <math.h>

#include "ops/pixels/round.h"

#define IMPORT(function, type, real, word)                                                         \
    static void function(void *restrict to, const void *restrict from, int64_t count,              \
                         uint64_t flip) {                                                          \
        for (int64_t i = 0; i < count; i++) {                                                      \
            union {                                                                                \
                real value;                                                                        \
                word bits;                                                                         \
            } pixel = {(real)((const type *)from)[i]};                                             \
            pixel.bits ^= (word)flip;                                                              \
            ((real *)to)[i] = pixel.value;                                                         \
        }                                                                                          \
    }

#define EXPORT(function, type, real, convert)                                                      \
    static void function(void *restrict to, const void *restrict from, int64_t count) {            \
        for (int64_t i = 0; i < count; i++)                                                        \
            ((type *)to)[i] = convert(((const real *)from)[i]);                                    \
    }

#define CONVERTERS(name, type, lowest, highest)                                                    \
    IMPORT(name##_to_f32, type, float, uint32_t)                                                   \
    IMPORT(name##_to_f64, type, double, uint64_t)                                                  \
    EXPORT(name##_from_f32, type, float, lk_f32_to_##name)                                         \
    EXPORT(name##_from_f64, type, double, lk_f64_to_##name)

LK_FOR_TYPES(CONVERTERS)

#define SUBTRACT(name, type, difference)                                                           \
    static void name##_subtract(void *restrict to, const void *restrict minuends,                  \
                                const void *restrict subtrahends, int64_t count) {                 \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const type a = ((const type *)minuends)[i], b = ((const type *)subtrahends)[i];        \
            ((type *)to)[i] = (type)(difference);                                                  \
        }                                                                                          \
    }

SUBTRACT(U8, uint8_t, (a > b ? a : b) - b)
SUBTRACT(U16, uint16_t, (a > b ? a : b) - b)
SUBTRACT(U32, uint32_t, (a > b ? a : b) - b)
SUBTRACT(I8, int8_t, lk_clamp(a - b, INT8_MIN, INT8_MAX))
SUBTRACT(I16, int16_t, lk_clamp(a - b, INT16_MIN, INT16_MAX))
SUBTRACT(I32, int32_t, lk_clamp((int64_t)a - b, INT32_MIN, INT32_MAX))
SUBTRACT(F32, float, a - b)
SUBTRACT(F64, double, a - b)

#define ENTRIES(name, type, lowest, highest)                                                       \
    .to_f32[LUMIK_##name] = name##_to_f32, .to_f64[LUMIK_##name] = name##_to_f64,                  \
    .from_f32[LUMIK_##name] = name##_from_f32, .from_f64[LUMIK_##name] = name##_from_f64,          \
    .subtract[LUMIK_##name] = name##_subtract,

const lk_converters LK_TABLE(lk_converters) = {LK_FOR_TYPES(ENTRIES)};
