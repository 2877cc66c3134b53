#include "edge_patterns.h"

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "kernels/generator.h"

static uint32_t random_below(uint64_t index, uint32_t limit)
{
    return (uint32_t)(random_mix(limit, index) % limit);
}

uint32_t pattern_ascending(struct pattern_place at)
{
    return (uint32_t)(at.index % at.counters);
}

/* Beside K and 0xFFFFFFFF: keys that look valid once scaled to a byte offset, or read as signed. */
uint32_t pattern_invalid_keys(struct pattern_place at)
{
    uint32_t valid = random_below(at.index, at.counters);
    uint32_t keys[] = {valid,
                       valid,
                       at.counters - 1,
                       at.counters,
                       KEY_MISS,
                       valid + (1u << 30),
                       valid + (1u << 31),
                       at.counters + valid};
    return keys[random_below(~at.index, LENGTH(keys))];
}

/* Hot keys in field `variant` of a packed word. There are three, since a kernel may keep one in a register. */
uint32_t pattern_one_field(struct pattern_place at)
{
    uint32_t words = at.counters / 8;
    return (const uint32_t[]){0, words / 2, words - 1}[random_below(at.index, 3)] * 8 + at.variant;
}

/* All the fields of the last words fill together, so that carries run through them and off the last counter. */
uint32_t pattern_whole_word(struct pattern_place at)
{
    return at.counters - 1 - random_below(at.index, 11);
}

/* Each half is sorted, uniform or two hot keys; the variants are the nine pairs. */
uint32_t pattern_changing(struct pattern_place at)
{
    uint32_t kind = at.index < at.length / 2 ? at.variant % 3 : at.variant / 3;
    if (kind == 0)
        return (uint32_t)(at.index * at.counters / at.length);
    return kind == 1 ? random_below(at.index, at.counters) : at.counters / 3 * (1 + random_below(at.index, 2));
}

/* Keys that share a bank of 32-, 16- or 4-bit counters, their low bits, a bucket, or a golden-ratio hash slot
 * (multiples of a Fibonacci number). */
uint32_t pattern_strided(struct pattern_place at)
{
    const uint32_t strides[] = {32, 64, 256, 32768, 1, 46368};
    uint32_t stride = strides[at.variant % LENGTH(strides)];
    return random_below(at.index, stride == 1 ? 1024 : (at.counters - 1) / stride + 1) * stride;
}

/* Ascending runs of every length up to a few hundred, with stray misses. */
uint32_t pattern_ragged_runs(struct pattern_place at)
{
    uint64_t group = at.index / 1000, key = group * 7 + at.index % 1000 / (1 + random_below(group, 300));
    return random_below(at.index, 500) ? (uint32_t)(key % at.counters) : KEY_MISS;
}
