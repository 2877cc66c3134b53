#include "edge_patterns.h"

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/device/contents.h"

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

/* Hot keys, which each variant moves to the next field of their packed words. There are three, since a kernel may keep
 * one in a register. */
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

/* Uniform to a sample, yet the last words fill all the same. */
uint32_t pattern_rare_carries(struct pattern_place at)
{
    return random_below(at.index, 2000) ? random_below(at.index, at.counters) : pattern_whole_word(at);
}

/* Each half is sorted, uniform or two hot keys; the variants are the nine pairs. */
uint32_t pattern_changing(struct pattern_place at)
{
    uint32_t kind = at.index < at.length / 2 ? at.variant % 3 : at.variant / 3;
    if (kind == 0)
        return (uint32_t)(at.index * at.counters / at.length);
    return kind == 1 ? random_below(at.index, at.counters) : at.counters / 3 * (1 + random_below(at.index, 2));
}

/* The stream changes its character again and again: within a tile of keys, at its ends or after several, by the
 * variant. Phases come back with other keys, so whatever a block remembers goes stale. */
uint32_t pattern_phases(struct pattern_place at)
{
    const uint32_t lengths[] = {20011, 32768, 150001, 1000};
    uint64_t phase = at.index / lengths[at.variant % LENGTH(lengths)], base = random_below(phase, at.counters);
    uint32_t any = random_below(at.index, at.counters);
    const uint64_t keys[] = {
        any,
        any,
        random_mix(0, random_below(at.index, 3000)),   /* scattered, but they repeat, and fill narrow fields */
        random_mix(base, random_below(at.index, 900)), /* as many as a cache holds, for this phase alone */
        base + at.index / 700,                         /* long runs */
        base + random_below(at.index, 200),            /* a narrow range */
        base + at.index % 64,                          /* a short period */
        random_below(at.index, 100) ? base : any,      /* a hot key, with a few others */
        random_below(at.index, 2) ? at.counters - 1 : any,
    };
    uint32_t kind = random_below(phase, LENGTH(keys) + 1);
    return kind < LENGTH(keys) ? (uint32_t)(keys[kind] % at.counters) : KEY_MISS;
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

/* Runs of keys that lie anywhere, by the variant so long that a warp's row has some dozens, about 32, a few or one.
 * Some are misses, and some are neighbours of the run before. */
uint32_t pattern_scattered_runs(struct pattern_place at)
{
    const uint32_t lengths[] = {14, 33, 200, 3001};
    uint32_t length = lengths[at.variant % LENGTH(lengths)];
    uint64_t run = at.index / length + (at.index % length > random_below(at.index / length, length));
    uint32_t kind = random_below(run, 100);
    return kind < 5 ? KEY_MISS : kind < 7 ? random_below(run - 1, at.counters) ^ 1 : random_below(run, at.counters);
}

/* A few round amounts, or thousands, and a code in the last counter. Among them are strays, invalid keys, and runs of a
 * key that is otherwise unknown. */
uint32_t pattern_amounts(struct pattern_place at)
{
    uint32_t kind = random_below(at.index, 1000), kinds = at.variant % 2 ? 7 : 2000;
    if (!random_below(at.index / 50, 300))
        return random_below(at.index / 50, at.counters);
    if (kind < 8)
        return pattern_invalid_keys(at);
    return kind < 200 ? at.counters - 1 : random_below(at.index, kinds) * 50 % at.counters;
}

/* Four bands of keys, of which two touch the ends of the counters. Most keys lie close together, and a few at a band's
 * edges, which are a power of two apart, from 2^9 by the variant, or one more or less. */
uint32_t pattern_bands(struct pattern_place at)
{
    uint32_t band = (uint32_t)(at.index * 4 / at.length), width = (512u << at.variant) + (band + 1) % 3 - 1;
    uint32_t lowest = (uint32_t)((uint64_t)(at.counters - 1 - width) * band / 3), kind = random_below(at.index, 400);
    if (kind < 2)
        return lowest + kind * width;
    return kind < 6 ? (kind % 2 ? KEY_MISS : at.counters) : lowest + kind / 2;
}

enum { SPECIAL_VALUES = 11 };

/* NaNs, infinities, zeroes, and the greatest and least floats. For integers, those at both ends and around 0. */
static uint64_t special_value(enum key_type type, uint64_t which)
{
    uint64_t top = values_top_bit(type), end = key_kind(type) == KIND_FLOAT ? values_infinity(type) : top - 1;
    const uint64_t sizes[] = {0, 1, end - 1, end, top - 1, 0};
    return sizes[which / 2] | (which % 2 ? 0 : top);
}

uint64_t pattern_bin_edges_length(uint32_t bins)
{
    return 4 * ((uint64_t)bins + 1) + SPECIAL_VALUES;
}

/* The value below an edge, the nearest to it, the one above, and one of them again, so that errors at neighbouring
 * edges do not cancel. A prime step scatters them over the stream. */
uint64_t pattern_bin_edges(const struct dimension *of, uint64_t index)
{
    uint64_t place = index * 2147483647 % pattern_bin_edges_length(of->counters);
    if (place < SPECIAL_VALUES)
        return special_value(of->type, place);
    place -= SPECIAL_VALUES;
    uint64_t edge = values_nearest(of->type, binned_edge(of, (uint32_t)(place / 4)));
    uint32_t side = place % 4 < 3 ? place % 4 : random_below(place, 3);
    return side == 1 ? edge : values_beside(of->type, edge, side);
}

/* Of a signed type, near both ends. */
uint64_t weights_near_the_top(struct pattern_place at, uint32_t key)
{
    (void)key;
    uint64_t top = values_greatest_integer(at.weights) - random_below(at.index, 3);
    return key_kind(at.weights) == KIND_SIGNED && !random_below(at.index, 4) ? ~top : top;
}

/* Of either sign, with all its bits in use, from 2^exponent to twice that. */
static double random_float(struct pattern_place at, int exponent)
{
    int fraction = values_fraction_bits(at.weights);
    double size =
        ldexp((double)((random_mix(1, at.index) | UINT64_C(1) << 63) >> (63 - fraction)), exponent - fraction);
    return random_below(at.index, 2) ? size : -size;
}

/* Of every eight counters, one gets NaNs, one each infinity, and one both. Misses have NaNs, which must go nowhere. */
static double poisonous_weight(struct pattern_place at, uint32_t key)
{
    double ordinary = random_float(at, 0);
    if (key >= at.counters)
        return NAN;
    if (random_below(at.index, 4))
        return ordinary;
    const double poisons[] = {NAN, INFINITY, -INFINITY, ordinary * INFINITY};
    return key % 8 < LENGTH(poisons) ? poisons[key % 8] : ordinary;
}

static double hard_float(struct pattern_place at, uint32_t key)
{
    uint64_t i = at.index;
    int least = values_least_exponent(at.weights), reach = at.weights == KEY_F32 ? 50 : 500;
    switch (at.variant) {
    case 0: /* all negative */
        return -fabs(random_float(at, (int)random_below(i, 8)));
    case 1: /* large ones that cancel, around small ones */
        return i % 3 == 2 ? random_float(at, -10) : i % 3 ? -1e7 : 1e7;
    case 2: /* denormal */
        return random_float(at, least - (int)random_below(i, 1 + (uint32_t)values_fraction_bits(at.weights)));
    case 3: /* 30 or 300 orders of magnitude apart within a counter */
        return random_float(at, (int)random_below(i, 2 * (uint32_t)reach + 1) - reach);
    case 4: /* and between counters, each of which must keep its own precision */
        return random_float(at, (int)(key % 5) * reach / 2 - reach);
    case 5: /* sums past the largest of the type */
        return fabs(random_float(at, 1 - least));
    case 6: /* one outlier, too late for a sample to see */
        return random_float(at, i + 2 == at.length ? 60 : -20);
    default:
        return poisonous_weight(at, key);
    }
}

uint64_t weights_hard_floats(struct pattern_place at, uint32_t key)
{
    return values_nearest(at.weights, hard_float(at, key));
}
