/* Seeded random data. A value depends only on its seed and index, so an array can be filled in
 * parallel, and checked later without being kept. */
#ifndef WORKLOADS_RANDOM_H
#define WORKLOADS_RANDOM_H

#include <stdint.h>

/* SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t random_u64(uint64_t seed, uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U + seed * 0xd1342543de82ef95U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline uint32_t random_u32(uint64_t seed, uint64_t index) {
    return (uint32_t)(random_u64(seed, index) >> 32);
}

/* In [0, 1). */
static inline float random_unit(uint64_t seed, uint64_t index) {
    return (float)(random_u32(seed, index) >> 8) * 0x1p-24F;
}

/* In [-1, 1). */
static inline float random_signed(uint64_t seed, uint64_t index) {
    return 2 * random_unit(seed, index) - 1;
}

#endif
