/* The part of the DLPack ABI that a reader needs. */
#ifndef LK_PYTHON_DLPACK_H
#define LK_PYTHON_DLPACK_H

#include <stdint.h>

/* A capsule of this name points at a struct that starts with a dlpack_tensor. As long as nobody
 * renames it, the capsule owns that struct and a reference to the memory. */
#define DLPACK_CAPSULE "dltensor"

enum { DLPACK_CPU = 1, DLPACK_CUDA = 2, DLPACK_CUDA_HOST = 3, DLPACK_CUDA_MANAGED = 13 };
enum { DLPACK_INT = 0, DLPACK_UINT = 1, DLPACK_FLOAT = 2, DLPACK_BOOL = 6 };

typedef struct dlpack_tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t rank;
    uint8_t type_code, bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* in elements; NULL for compact rows */
    uint64_t byte_offset;
} dlpack_tensor;

#endif
