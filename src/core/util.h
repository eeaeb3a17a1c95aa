/* Small arithmetic that C and CUDA code share. */
#ifndef LK_CORE_UTIL_H
#define LK_CORE_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define LK_INLINE static inline __host__ __device__
#else
#define LK_INLINE static inline
#endif

#ifdef __cplusplus
#define LK_EXTERN extern "C"
#else
#define LK_EXTERN extern
#endif

/* For a function of a type that is a template's parameter in CUDA, and a typedef in C. */
#ifdef __CUDACC__
#define LK_GENERIC(type)                                                                           \
    template <class type>                                                                          \
    static __device__ __forceinline__
#else
#define LK_GENERIC(type) static inline __attribute__((always_inline))
#endif

/* For functions whose constant arguments must shape the code. */
#define LK_ALWAYS_INLINE static inline __attribute__((always_inline))

#define LK_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A cache line, and the widest vector. */
#define LK_LINE ((int64_t)64)

LK_INLINE int64_t lk_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

LK_INLINE int64_t lk_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

LK_INLINE int64_t lk_clamp(int64_t value, int64_t lowest, int64_t highest) {
    return lk_min(lk_max(value, lowest), highest);
}

LK_INLINE int64_t lk_divide_up(int64_t value, int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

LK_INLINE int64_t lk_round_up(int64_t value, int64_t multiple) {
    return lk_divide_up(value, multiple) * multiple;
}

#ifndef __CUDACC__
/* The place need not exist. */
static inline void lk_prefetch_past(const void *pointer, uintptr_t bytes) {
    __builtin_prefetch((const void *)((uintptr_t)pointer + bytes));
}
#endif

/* Bytes since the start of the cache line. */
LK_INLINE int64_t lk_line_offset(const void *pointer) {
    return (int64_t)((uintptr_t)pointer % LK_LINE);
}

#endif
