/* What the harness puts in a job's buffers. Element i is a pure function of i, the same on every device. No strategy
 * uses any of this. Valid C11 and C++. */
#pragma once

#include "kernels/input/streams.h"
#include "kernels/strategy.h"

enum buffer { BUFFER_KEYS, BUFFER_WEIGHTS, BUFFER_TOTALS };

/* Unrelated to the random numbers that chose key `index`. */
HOST_DEVICE uint32_t contents_random(uint64_t index, enum buffer buffer)
{
    return generator_random(generator_random(index) ^ (0x5BD1E995u * (buffer + 1u)));
}

/* Edge 0 to `bins`, as struct bin_range defines them. Volatile keeps a product from being fused with its sum. */
HOST_DEVICE float contents_edge(struct bin_range range, uint32_t bins, uint32_t edge)
{
    if (edge == bins)
        return (float)range.high;
    if (range.float_edges) {
        volatile float offset = (float)edge * (((float)range.high - (float)range.low) / (float)bins);
        return offset + (float)range.low;
    }
    volatile double offset = edge * ((range.high - range.low) / bins);
    return (float)(offset + range.low);
}

/* Somewhere in the bin; or for a miss, a NaN, an infinity or the nearest float outside the range. */
HOST_DEVICE float contents_float_key(const struct count_job *job, uint32_t bin, uint32_t random)
{
    if (bin >= job->counters) {
        float outwards = random & 0x80000000u ? INFINITY : -INFINITY;
        float beside = nextafterf((float)(outwards > 0 ? job->range.high : job->range.low), outwards);
        return random % 3 == 0 ? NAN : random % 3 == 1 ? outwards : beside;
    }
    float low = contents_edge(job->range, job->counters, bin), high = contents_edge(job->range, job->counters, bin + 1);
    float inside = (float)(low + ((double)high - low) * (random >> 16) / 65536);
    return inside < high ? inside : low;
}

/* A miss in an integer type other than u32. Most of the signed ones would name a counter if they were narrowed. */
HOST_DEVICE int64_t contents_miss(const struct count_job *job, uint32_t random)
{
    if (job->key_type == KEY_U8 || job->key_type == KEY_U16)
        return job->counters + generator_scale(random, (job->key_type == KEY_U8 ? 256 : 65536) - job->counters);
    int64_t valid = generator_scale(random, job->counters), wrap = (int64_t)1 << (job->key_type == KEY_I64 ? 32 : 30);
    int64_t least = job->key_type == KEY_I64 ? INT64_MIN : INT32_MIN;
    int64_t misses[] = {-1, job->counters, wrap + 1, wrap + valid, valid - wrap, least + valid, -(least + 1)};
    return misses[random % 7];
}

HOST_DEVICE void contents_store_key(const struct count_job *job, const struct key_generator *generator, uint64_t index)
{
    void *keys = (void *)job->typed_keys;
    uint32_t counter = stream_key(generator, index), random = contents_random(index, BUFFER_KEYS);
    int64_t key = counter == KEY_MISS ? contents_miss(job, random) : counter;
    if (job->key_type == KEY_U32)
        ((uint32_t *)keys)[index] = counter;
    else if (job->key_type == KEY_U8)
        ((uint8_t *)keys)[index] = (uint8_t)key;
    else if (job->key_type == KEY_U16)
        ((uint16_t *)keys)[index] = (uint16_t)key;
    else if (job->key_type == KEY_I32)
        ((int32_t *)keys)[index] = (int32_t)key;
    else if (job->key_type == KEY_I64)
        ((int64_t *)keys)[index] = key;
    else
        ((float *)keys)[index] = contents_float_key(job, counter, random);
}

/* Every length from 1 to 32 bits is as likely. */
HOST_DEVICE uint32_t contents_u32_weight(uint64_t index)
{
    uint32_t random = contents_random(index, BUFFER_WEIGHTS);
    return (random | 0x80000000u) >> (random >> 8 & 31);
}

/* +-(1 to 256) * 2^(-12 to -5). That spans 16 bits, so a double holds any sum of 2^36 of them exactly. */
#define F32_WEIGHT_UNIT 0x1p-12f

HOST_DEVICE int32_t contents_f32_weight_units(uint64_t index)
{
    uint32_t random = contents_random(index, BUFFER_WEIGHTS);
    return (int32_t)((1 + (random >> 24)) << (random >> 21 & 7)) * (1 - (int32_t)(random >> 19 & 2));
}

HOST_DEVICE float contents_f32_weight(uint64_t index)
{
    return (float)contents_f32_weight_units(index) * F32_WEIGHT_UNIT;
}

/* What an accumulating job finds in a total: never 0. The low word of a u64 is about to carry. */
HOST_DEVICE uint64_t contents_whole_start(enum counter_type type, uint64_t key)
{
    uint32_t random = contents_random(key, BUFFER_TOTALS);
    return type == COUNTER_U32 ? 1 + (random >> 2) : ((uint64_t)(random >> 2) << 32) + UINT32_MAX - random % 3;
}

HOST_DEVICE double contents_float_start(uint64_t key)
{
    return (contents_random(key, BUFFER_TOTALS) >> 22) / 4.0 - 127.875;
}

HOST_DEVICE uint64_t contents_length(enum buffer buffer, const struct count_job *job)
{
    return buffer == BUFFER_TOTALS ? job->counters : job->events;
}

HOST_DEVICE void contents_store(enum buffer buffer, const struct count_job *job, const struct key_generator *generator,
                                uint64_t index)
{
    if (buffer == BUFFER_KEYS)
        contents_store_key(job, generator, index);
    else if (buffer == BUFFER_WEIGHTS && job->weight_type == WEIGHTS_U32)
        ((uint32_t *)job->weights)[index] = contents_u32_weight(index);
    else if (buffer == BUFFER_WEIGHTS)
        ((float *)job->weights)[index] = contents_f32_weight(index);
    else if (job->counter_type == COUNTER_U32)
        ((uint32_t *)job->totals)[index] = (uint32_t)contents_whole_start(COUNTER_U32, index);
    else if (job->counter_type == COUNTER_U64)
        ((uint64_t *)job->totals)[index] = contents_whole_start(COUNTER_U64, index);
    else
        ((double *)job->totals)[index] = contents_float_start(index);
}
