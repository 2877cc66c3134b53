/* When a total is right, and what a ceiling must find, on every device. Valid C11 and C++. */
#pragma once

#include "contents.h"

/* The reference for one count, with an element for each counter. */
struct expectation {
    const void *sums; /* doubles for f64 totals, and otherwise u64 */
    /* Only where float weights may round: a counter's events, and the sum of its weights' magnitudes. */
    const uint64_t *events;
    const double *magnitudes;
    uint32_t counts; /* how many times the stream was added to the totals */
};

/* How a set of totals differs from the reference. */
struct difference {
    unsigned long long wrong_counters;
    unsigned long long wrong_key; /* one of them, the highest */
    unsigned long long sum;       /* of what was added to integer totals */
};

/* In any order, n adds in double precision are within half of this bound. */
HOST_DEVICE bool checking_float_is_right(const struct count_job *job, const struct expectation *expected, uint64_t key)
{
    double total = ((const double *)job->totals)[key], start = job->accumulate ? contents_float_start(key) : 0;
    double right = start + expected->counts * ((const double *)expected->sums)[key];
    if (!expected->magnitudes || !isfinite(right))
        return total == right || (isnan(total) && isnan(right));
    double magnitude = expected->counts * expected->magnitudes[key] + fabs(start);
    return fabs(total - right) <= ((double)(expected->counts * expected->events[key]) + 2) * 0x1p-52 * magnitude;
}

/* Call it with ascending keys. */
HOST_DEVICE void checking_compare(const struct count_job *job, const struct expectation *expected, uint64_t key,
                                  struct difference *difference)
{
    bool right;
    if (job->counter_type == COUNTER_F64)
        right = checking_float_is_right(job, expected, key);
    else {
        bool wide = job->counter_type == COUNTER_U64;
        uint64_t total = wide ? ((const uint64_t *)job->totals)[key] : ((const uint32_t *)job->totals)[key];
        uint64_t start = job->accumulate ? contents_whole_start(job->counter_type, key) : 0;
        uint64_t mask = wide ? UINT64_MAX : UINT32_MAX, added = (total - start) & mask;
        right = added == (expected->counts * ((const uint64_t *)expected->sums)[key] & mask);
        difference->sum += added;
    }
    if (!right) {
        difference->wrong_counters++;
        difference->wrong_key = key;
    }
}

/* An event's part of the ceiling's checksum: word + 1 for its key, and for its weight. An i64's word is the sum of its
 * halves. */
HOST_DEVICE uint32_t checking_word(const struct count_job *job, const struct key_generator *generator, uint64_t index)
{
    uint32_t key = job->generator             ? generator_key(generator, index)
                   : job->key_type == KEY_U8  ? ((const uint8_t *)job->typed_keys)[index]
                   : job->key_type == KEY_U16 ? ((const uint16_t *)job->typed_keys)[index]
                   : job->key_type == KEY_I64 ? job->keys[2 * index] + job->keys[2 * index + 1]
                                              : job->keys[index];
    return key + 1 + (job->weight_type ? ((const uint32_t *)job->weights)[index] + 1 : 0);
}
