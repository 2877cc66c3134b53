/* The key streams. Key i is a pure function of i in integer arithmetic, so every device and run sees the same events.
 * The parameters arrive at run time, which keeps the compiler from proving anything about a key. */
#pragma once

#include "types.h"

#define KEY_MISS 0xFFFFFFFFu

enum distribution {
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_ZIPF,
    DISTRIBUTION_HOT,
    DISTRIBUTION_SORTED,
    /* These are only ever stored, never generated inside a strategy: see streams.h. */
    DISTRIBUTION_ROUND_ROBIN,
    DISTRIBUTION_SMOOTH,
    DISTRIBUTION_SORTED_ZEROS,
    DISTRIBUTION_ZIPF_RUNS,
    DISTRIBUTION_SORTED_MISSES,
    DISTRIBUTION_IMAGES,
    DISTRIBUTION_STRIDED,
    DISTRIBUTION_STEEP_ZIPF,
    DISTRIBUTION_PADDED,
    DISTRIBUTION_LONG_RUNS,
    DISTRIBUTION_SHORT_RUNS,
    DISTRIBUTION_WALK, /* which can also be simulated */
    DISTRIBUTION_FILE
};

enum { ZIPF_FRACTION_BITS = 27, ZIPF_RANKS_MAX = (1 << ZIPF_FRACTION_BITS) - 1 };

struct key_generator {
    enum distribution distribution;
    uint32_t counters;
    uint32_t hot_key;
    uint32_t zipf_octaves; /* log2(ranks + 1) in fixed point, linear between powers of two */
    uint32_t miss_below;   /* share of misses, times 2^32 */
    uint32_t sorted_shift; /* the bits after the point of sorted_step, less 32 */
    uint64_t sorted_step;  /* counters / events in fixed point */
};

static inline struct key_generator generator_make(enum distribution distribution, uint32_t counters, uint64_t events,
                                                  double hit_rate)
{
    uint32_t ranks = counters < ZIPF_RANKS_MAX ? counters : (uint32_t)ZIPF_RANKS_MAX;
    uint32_t octave = 31 - (uint32_t)__builtin_clz(ranks + 1);
    struct key_generator made;
    made.distribution = distribution;
    made.counters = counters;
    made.hot_key = (uint32_t)(counters * 0.618);
    made.zipf_octaves = ((octave - 1) << ZIPF_FRACTION_BITS) + ((ranks + 1) << (ZIPF_FRACTION_BITS - octave));
    made.miss_below = (uint32_t)((1 - hit_rate) * UINT32_MAX);
    made.sorted_shift = counters <= 1 << 26 ? 5 : 1;
    made.sorted_step = ((uint64_t)counters << 32 << made.sorted_shift) / (events ? events : 1);
    return made;
}

/* Maps a 32-bit fraction onto 0..range-1. */
HOST_DEVICE uint32_t generator_scale(uint32_t fraction, uint32_t range)
{
#ifdef __CUDA_ARCH__
    return __umulhi(fraction, range);
#else
    return (uint32_t)(((uint64_t)fraction * range) >> 32);
#endif
}

HOST_DEVICE uint32_t generator_random(uint64_t index)
{
    uint32_t x = ((uint32_t)index + 1) * 0x9E3779B1u;
    x = (x ^ (x >> 15)) * 0x85EBCA6Bu;
    return (x ^ (x >> 13)) * 0xC2B2AE35u;
}

/* `place` is the index times sorted_step. */
HOST_DEVICE uint32_t generator_sorted(const struct key_generator *g, uint64_t place)
{
    return (uint32_t)(place >> 32) >> g->sorted_shift;
}

/* The distribution is an argument so that a caller can hoist the choice out of its loop. */
HOST_DEVICE uint32_t generator_hit(const struct key_generator *g, enum distribution distribution, uint64_t index)
{
    uint32_t random = generator_random(index);
    if (distribution == DISTRIBUTION_SORTED)
        return generator_sorted(g, index * g->sorted_step);
    if (distribution == DISTRIBUTION_ZIPF) {
        /* Each octave of ranks is equally likely; a golden-ratio multiple scatters the ranks over the counters. */
        uint32_t exponent = generator_scale(random, g->zipf_octaves);
        uint64_t mantissa = 1ull << 32 | exponent << (32 - ZIPF_FRACTION_BITS);
        uint32_t rank = (uint32_t)(mantissa << (exponent >> ZIPF_FRACTION_BITS) >> 32);
        return generator_scale(rank * 0x9E3779B1u, g->counters);
    }
    if (distribution == DISTRIBUTION_HOT && random * 0x2C1B3C6Du < UINT32_MAX / 10 * 9)
        return g->hot_key;
    return generator_scale(random, g->counters);
}

HOST_DEVICE int generator_misses(const struct key_generator *g, uint64_t index)
{
    return generator_random(index) * 0x297A2D39u < g->miss_below;
}

HOST_DEVICE uint32_t generator_key(const struct key_generator *g, uint64_t index)
{
    return g->miss_below && generator_misses(g, index) ? KEY_MISS : generator_hit(g, g->distribution, index);
}
