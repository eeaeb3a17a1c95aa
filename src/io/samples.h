/* Samples as files store them, and their lossless conversion to pixel types. */
#ifndef LK_IO_SAMPLES_H
#define LK_IO_SAMPLES_H

#include <lumik/lumik.h>

#include "io/file.h"

/* The values are NumPy's letters. */
typedef enum lk_number { LK_UNSIGNED = 'u', LK_SIGNED = 'i', LK_FLOAT = 'f' } lk_number;

typedef struct lk_sample {
    lk_number number;
    int bits;
} lk_sample;

/* The type that such samples are read as, or 0 where there is none. */
lumik_type lk_sample_type(lk_sample sample);
lk_sample lk_sample_of_type(lumik_type type);

/* Whether samples are stored just as their type holds them. */
bool lk_sample_is_native(lk_sample sample);

/* Converts to lk_sample_type(). Samples of whole bytes are in the machine's order; others are
 * packed, high bit first. Fails on a 64-bit integer that f64 might round. */
bool lk_unpack_samples(lk_file *file, lk_sample sample, const void *stored, int64_t count,
                       void *pixels);

bool lk_is_little_endian(void);
void lk_swap_bytes(void *samples, int64_t count, int64_t sample_bytes);

#endif
