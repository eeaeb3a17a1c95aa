#include "random.h"

static uint64_t state;

/* SplitMix64 */
static uint64_t random_bits(void) {
    state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = state;
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static void mix_in(uint64_t value) {
    state = random_bits() ^ value;
}

void random_seed(int64_t seed, const char *test, int64_t trial) {
    state = (uint64_t)seed;
    for (; *test; test++)
        mix_in((uint8_t)*test);
    mix_in((uint64_t)trial);
}

int64_t random_int(int64_t lowest, int64_t highest) {
    return lowest + (int64_t)(random_bits() % (uint64_t)(highest - lowest + 1));
}

double random_real(double lowest, double highest) {
    return lowest + (highest - lowest) * ((double)(int64_t)(random_bits() >> 11) * 0x1p-53);
}

bool one_in(int64_t n) {
    return random_int(1, n) == 1;
}
