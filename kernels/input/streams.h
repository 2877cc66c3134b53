/* Shapes of real data that defeat a strategy tuned on the four plain distributions. Like those, key i is a pure
 * function of i. They are kept out of generator_key, which is compiled into every strategy. */
#pragma once

#include "particles.h"

/* 1024 sin(pi position / half_period), by Bhaskara's formula, which is within 0.2%. It divides floats, which every
 * device rounds alike, and a CPU takes several at a time. */
HOST_DEVICE int32_t stream_sine(uint32_t position, uint32_t half_period)
{
    uint32_t x = position % half_period * 1024 / half_period, arch = x * (1024 - x) / 16;
    int32_t size = (int32_t)((float)(16 * 1024 * (int32_t)arch) / (float)(5 * 65536 - 4 * (int32_t)arch));
    return position / half_period % 2 ? -size : size;
}

/* A batch of smooth pictures, 64 pixels wide, each with 256 counters of its own. */
HOST_DEVICE uint32_t stream_images(const struct key_generator *g, uint64_t index)
{
    uint32_t image = generator_hit(g, DISTRIBUTION_SORTED, index) / 256, phase = generator_random(image) >> 20;
    int32_t wave = stream_sine((uint32_t)index % 64 + phase, 150) + stream_sine((uint32_t)(index / 64) + phase, 45);
    return image * 256 + (uint32_t)(126 + wave / 17) + (generator_random(index) >> 30);
}

/* Zipf's law with exponent 1.5: the chance of a rank past r is 1 / sqrt(r). */
HOST_DEVICE uint32_t stream_steep_zipf(const struct key_generator *g, uint64_t index)
{
    double root = 65536.0 / ((generator_random(index) >> 8) / 256.0 + 1);
    return generator_scale((uint32_t)(uint64_t)(root * root) * 0x9E3779B1u, g->counters);
}

HOST_DEVICE uint32_t stream_hit(const struct key_generator *g, uint64_t index)
{
    uint32_t random = generator_random(index), percent = generator_scale(random, 100);
    switch (g->distribution) {
    case DISTRIBUTION_ROUND_ROBIN:
        return (uint32_t)index % 64;
    case DISTRIBUTION_SMOOTH:
        return g->counters / 2 + (uint32_t)(100 * stream_sine((uint32_t)index, 5000) / 1024) + (random >> 31);
    case DISTRIBUTION_SORTED_ZEROS:
        return percent < 2 ? 0 : generator_hit(g, DISTRIBUTION_SORTED, index);
    case DISTRIBUTION_ZIPF_RUNS:
        return generator_hit(g, DISTRIBUTION_ZIPF, index / 8);
    case DISTRIBUTION_SORTED_MISSES:
        return percent < 5 ? KEY_MISS : generator_hit(g, DISTRIBUTION_SORTED, index);
    case DISTRIBUTION_IMAGES:
        return stream_images(g, index);
    case DISTRIBUTION_STRIDED:
        return generator_scale(random, (g->counters + 31) / 32) * 32;
    case DISTRIBUTION_STEEP_ZIPF:
        return stream_steep_zipf(g, index);
    case DISTRIBUTION_PADDED: /* sentences of 512: up to 256 zipf tokens, then key 0 */
        return index % 512 < generator_random(~(index / 512)) >> 24 ? generator_hit(g, DISTRIBUTION_ZIPF, index) : 0;
    case DISTRIBUTION_LONG_RUNS:
        return generator_hit(g, DISTRIBUTION_UNIFORM, index / 100);
    case DISTRIBUTION_SHORT_RUNS:
        return generator_hit(g, DISTRIBUTION_UNIFORM, index / 4);
    case DISTRIBUTION_WALK:
        return walk_key(g, index);
    default:
        return generator_hit(g, g->distribution, index);
    }
}

/* For any distribution but a file. On too few counters for its shape, some of a stream's keys are misses. */
HOST_DEVICE uint32_t stream_key(const struct key_generator *g, uint64_t index)
{
    if (g->distribution <= DISTRIBUTION_SORTED)
        return generator_key(g, index);
    uint32_t key = stream_hit(g, index);
    return key >= g->counters || generator_misses(g, index) ? KEY_MISS : key;
}
