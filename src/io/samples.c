#include "io/samples.h"

#include <math.h>
#include <string.h>

static const lk_sample native_samples[] = {
    [LUMIK_U8] = {LK_UNSIGNED, 8}, [LUMIK_I8] = {LK_SIGNED, 8},     [LUMIK_U16] = {LK_UNSIGNED, 16},
    [LUMIK_I16] = {LK_SIGNED, 16}, [LUMIK_U32] = {LK_UNSIGNED, 32}, [LUMIK_I32] = {LK_SIGNED, 32},
    [LUMIK_F32] = {LK_FLOAT, 32},  [LUMIK_F64] = {LK_FLOAT, 64},
};

lk_sample lk_sample_of_type(lumik_type type) {
    return native_samples[type];
}

lumik_type lk_sample_type(lk_sample sample) {
    for (lumik_type type = LUMIK_U8; type <= LUMIK_F64; type++)
        if (native_samples[type].number == sample.number &&
            native_samples[type].bits == sample.bits)
            return type;
    if (sample.number == LK_FLOAT)
        return sample.bits == 16 ? LUMIK_F32 : 0;
    if (sample.bits == 64)
        return LUMIK_F64;
    if (sample.number == LK_UNSIGNED && sample.bits > 0 && sample.bits < 16)
        return sample.bits < 8 ? LUMIK_U8 : LUMIK_U16;
    return 0;
}

bool lk_sample_is_native(lk_sample sample) {
    const lk_sample native = native_samples[lk_sample_type(sample)];
    return native.number == sample.number && native.bits == sample.bits;
}

static void unpack_bits(const uint8_t *stored, int bits, int64_t count, void *pixels) {
    uint32_t window = 0;
    int available = 0;
    for (int64_t i = 0; i < count; i++) {
        for (; available < bits; available += 8)
            window = window << 8 | *stored++;
        available -= bits;
        const uint32_t value = window >> available & ((1U << bits) - 1);
        if (bits < 8)
            ((uint8_t *)pixels)[i] = (uint8_t)value;
        else
            ((uint16_t *)pixels)[i] = (uint16_t)value;
    }
}

static float half_to_float(uint16_t half) {
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    float magnitude;
    if (exponent == 31)
        magnitude = fraction ? NAN : INFINITY;
    else if (exponent == 0)
        magnitude = ldexpf((float)fraction, -24);
    else
        magnitude = ldexpf((float)(1024 + fraction), exponent - 25);
    return half >> 15 ? -magnitude : magnitude;
}

static bool unpack_64_bit(lk_file *file, bool is_signed, const uint64_t *stored, int64_t count,
                          double *pixels) {
    for (int64_t i = 0; i < count; i++) {
        const bool negative = is_signed && stored[i] >> 63;
        const uint64_t magnitude = negative ? 0 - stored[i] : stored[i];
        if (magnitude > UINT64_C(1) << 53)
            return LK_FILE_FAIL(file,
                                "%sint64 samples are read as f64, which is exact up to 2^53, and "
                                "one is %s%llu",
                                is_signed ? "" : "u", negative ? "-" : "",
                                (unsigned long long)magnitude);
        pixels[i] = negative ? -(double)magnitude : (double)magnitude;
    }
    return true;
}

bool lk_unpack_samples(lk_file *file, lk_sample sample, const void *stored, int64_t count,
                       void *pixels) {
    if (lk_sample_is_native(sample))
        memcpy(pixels, stored, (size_t)(count * sample.bits / 8));
    else if (sample.bits == 64)
        return unpack_64_bit(file, sample.number == LK_SIGNED, stored, count, pixels);
    else if (sample.number == LK_FLOAT)
        for (int64_t i = 0; i < count; i++)
            ((float *)pixels)[i] = half_to_float(((const uint16_t *)stored)[i]);
    else
        unpack_bits(stored, sample.bits, count, pixels);
    return true;
}

bool lk_is_little_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one;
}

static inline void reverse_each(uint8_t *bytes, int64_t count, int size) {
    for (int64_t i = 0; i < count; i++, bytes += size)
        for (int low = 0; low < size / 2; low++) {
            const uint8_t byte = bytes[low];
            bytes[low] = bytes[size - 1 - low];
            bytes[size - 1 - low] = byte;
        }
}

void lk_swap_bytes(void *samples, int64_t count, int64_t sample_bytes) {
    /* Constant sizes let the compiler vectorise. */
    if (sample_bytes == 2)
        reverse_each(samples, count, 2);
    else if (sample_bytes == 4)
        reverse_each(samples, count, 4);
    else if (sample_bytes == 8)
        reverse_each(samples, count, 8);
}
