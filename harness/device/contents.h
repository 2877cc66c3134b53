/* What the harness puts in a job's buffers. Element i is a pure function of i, the same on every device. No strategy
 * uses any of this. Valid C11 and C++. */
#pragma once

#include "binned_values.h"
#include "kernels/input/streams.h"
#include "kernels/strategy.h"

enum buffer { BUFFER_KEYS, BUFFER_WEIGHTS, BUFFER_TOTALS };

/* Unrelated to the random numbers that chose key `index`. */
HOST_DEVICE uint32_t contents_random(uint64_t index, enum buffer buffer)
{
    return generator_random(generator_random(index) ^ (0x5BD1E995u * (buffer + 1u)));
}

/* An integer that names no counter. Most of the signed and wide ones would name one if they were narrowed. */
HOST_DEVICE uint64_t contents_miss(const struct dimension *of, uint32_t random)
{
    uint64_t top = values_top_bit(of->type), valid = generator_scale(random, of->counters);
    if (of->type == KEY_U32)
        return KEY_MISS;
    if (key_bytes(of->type) < sizeof(uint32_t)) { /* any other value, and so every negative one */
        uint32_t named = of->counters <= values_greatest_integer(of->type) ? of->counters : (uint32_t)top;
        return named + generator_scale(random, (uint32_t)(2 * top) - named);
    }
    uint64_t wrap = key_bytes(of->type) > sizeof(uint32_t) ? UINT64_C(1) << 32 : 1 << 30;
    uint64_t misses[] = {UINT64_MAX, of->counters, wrap + 1, wrap + valid, valid - wrap, top + valid, top - 1};
    return misses[random % 7];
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

HOST_DEVICE uint64_t contents_wide_random(uint64_t index)
{
    uint32_t random = contents_random(index, BUFFER_WEIGHTS);
    return (uint64_t)random << 32 | generator_random(random);
}

/* Of either sign, and every length is as likely. */
HOST_DEVICE uint64_t contents_i64_weight(uint64_t index)
{
    uint64_t random = contents_wide_random(index);
    return (uint64_t)((int64_t)random >> (random >> 26 & 63));
}

/* Of either sign, from 2^-8 to 1, with all 53 bits in use, as real ones have. Their sums round. */
HOST_DEVICE double contents_f64_weight(uint64_t index)
{
    const uint64_t sign = UINT64_C(1) << 63, fraction_and_octave = (UINT64_C(8) << 52) - 1,
                   least = UINT64_C(1015) << 52;
    uint64_t random = contents_wide_random(index);
    return values_number(KEY_F64, (random & (sign | fraction_and_octave)) + least);
}

/* The bits of a stored weight. */
HOST_DEVICE uint64_t contents_weight(enum weight_type type, uint64_t index)
{
    switch (type) {
    case WEIGHTS_U32:
        return contents_u32_weight(index);
    case WEIGHTS_F32:
        return values_nearest(KEY_F32, contents_f32_weight(index));
    case WEIGHTS_I64:
        return contents_i64_weight(index);
    case WEIGHTS_F64:
        return values_nearest(KEY_F64, contents_f64_weight(index));
    case WEIGHTS_NONE:
        break;
    }
    return 0;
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

/* Where event `index` has its element, in an array whose rows start so many elements apart. */
HOST_DEVICE uint64_t contents_place(const struct count_job *job, uint64_t stride, uint64_t row_stride, uint64_t index)
{
    uint64_t length = job->rows > 1 ? job->events / job->rows : 0, row = length ? index / length : 0;
    return row * row_stride + (index - row * length) * stride;
}

HOST_DEVICE uint64_t contents_weight_place(const struct count_job *job, uint64_t index)
{
    return job->weight_row_gap ? contents_place(job, 1, job->events / job_rows(job) + job->weight_row_gap, index)
                               : index;
}

/* One array to fill. The keys have one for each dimension. */
struct filling {
    enum buffer buffer;
    uint64_t length;
    struct key_generator generator; /* of the cells */
    struct dimension of;
    uint32_t which, cells_a_step;
};

static inline uint32_t contents_arrays(enum buffer buffer, const struct count_job *job)
{
    return buffer == BUFFER_KEYS ? job_dimension_count(job) : 1;
}

static inline struct filling contents_filling(enum buffer buffer, const struct count_job *job,
                                              const struct key_generator *generator, uint32_t which)
{
    uint64_t length = buffer == BUFFER_TOTALS ? job_rows(job) * job->counters : job->events;
    struct filling filling = {buffer, length, *generator, job_dimension(job, which), which, 1};
    while (++which < job->dimension_count)
        filling.cells_a_step *= job->dimensions[which].counters;
    return filling;
}

/* An event that misses does so in one dimension, and has the values of some cell in the others. */
HOST_DEVICE uint64_t contents_key(const struct count_job *job, const struct filling *filling, uint64_t index)
{
    const struct dimension *of = &filling->of;
    uint32_t counter = stream_key(&filling->generator, index), random = contents_random(index, BUFFER_KEYS);
    if (job->dimension_count > 1) {
        bool misses = counter == KEY_MISS && (random >> 8) % job->dimension_count == filling->which;
        counter = misses ? KEY_MISS : (counter == KEY_MISS ? random : counter) / filling->cells_a_step % of->counters;
        random = generator_random(random + filling->which);
    }
    if (binned(of))
        return counter == KEY_MISS ? binned_miss(of, random) : binned_hit(of, counter, random);
    return counter == KEY_MISS ? contents_miss(of, random) : counter;
}

HOST_DEVICE void contents_store(const struct count_job *job, const struct filling *filling, uint64_t index)
{
    const struct dimension *of = &filling->of;
    if (filling->buffer == BUFFER_KEYS)
        values_store(of->values, key_bytes(of->type), contents_place(job, of->stride, of->row_stride, index),
                     contents_key(job, filling, index));
    else if (filling->buffer == BUFFER_WEIGHTS)
        values_store(job->weights, weight_bytes(job->weight_type), contents_weight_place(job, index),
                     contents_weight(job->weight_type, index));
    else if (job->counter_type == COUNTER_F64)
        ((double *)job->totals)[index] = contents_float_start(index);
    else
        values_store(job->totals, counter_bytes(job->counter_type), index,
                     contents_whole_start(job->counter_type, index));
}
