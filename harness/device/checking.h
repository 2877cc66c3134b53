/* When a total or a rank is right, and what a ceiling must find, on every device. Valid C11 and C++. */
#pragma once

#include "contents.h"

/* The reference for one count, with an element for each counter. */
struct expectation {
    const void *sums; /* doubles for f64 totals, and otherwise u64 */
    /* Only where float weights may round: a counter's events, and the sum of its weights' magnitudes. */
    const uint64_t *events;
    const double *magnitudes;
    uint32_t counts; /* how many times the stream was added to the totals */
    /* Only for ranks: the events on lower counters, and room for the index of each event. */
    const uint64_t *before;
    uint32_t *order;
};

/* How a set of totals differs from the reference. For ranks, counters and keys stand for events. */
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

/* Ranks are checked by sorting the events with them. First each event writes its index where its key and rank say. Then
 * it must find it still there, or another has the same rank; and for stable ranks, an earlier event before it. */
enum rank_step { RANKS_WRITE, RANKS_READ };

HOST_DEVICE bool checking_rank_is_right(const struct count_job *job, const struct expectation *expected,
                                        enum rank_step step, uint64_t index)
{
    uint64_t key = values_extended(job->key_type, values_load(job->typed_keys, key_bytes(job->key_type), index));
    uint64_t rank = values_load(job->ranks, counter_bytes(job->counter_type), index);
    uint64_t all_ones = job->counter_type == COUNTER_U64 ? UINT64_MAX : UINT32_MAX;
    if (key >= job->counters)
        return rank == all_ones;
    uint64_t total = ((const uint64_t *)expected->sums)[key];
    if (job->accumulate)
        rank = (rank - contents_whole_start(job->counter_type, key) - (expected->counts - 1) * total) & all_ones;
    if (rank >= total)
        return false;
    uint32_t *place = expected->order + expected->before[key] + rank;
    if (step == RANKS_WRITE)
        *place = (uint32_t)index;
    return step == RANKS_WRITE || (*place == index && (job->rank_order != RANKS_STABLE || !rank || place[-1] < index));
}

/* Call it with ascending indexes. */
HOST_DEVICE void checking_compare_rank(const struct count_job *job, const struct expectation *expected,
                                       enum rank_step step, uint64_t index, struct difference *difference)
{
    if (!checking_rank_is_right(job, expected, step, index) && step == RANKS_READ) {
        difference->wrong_counters++;
        difference->wrong_key = index;
    }
}

/* An element's part of the ceiling's checksum: the sum of its words, plus 1. */
HOST_DEVICE uint32_t checking_part(uint64_t bits)
{
    return (uint32_t)bits + (uint32_t)(bits >> 32) + 1;
}

HOST_DEVICE uint64_t checking_weight(const struct count_job *job, uint64_t index)
{
    if (!job->simulated)
        return values_load(job->weights, weight_bytes(job->weight_type), contents_weight_place(job, index));
    uint32_t units = simulated_weight(index);
    return job->weight_type == WEIGHTS_F32 ? values_nearest(KEY_F32, units * (double)SIMULATED_WEIGHT_UNIT) : units;
}

/* The parts of every value and weight of the events from `first` to `end`, a step apart. */
HOST_DEVICE uint32_t checking_sum(const struct count_job *job, const struct key_generator *generator, uint64_t first,
                                  uint64_t end, uint64_t step)
{
    uint32_t sum = 0;
    for (uint32_t which = 0; which < job_dimension_count(job); which++) {
        const struct dimension of = job_dimension(job, which);
        size_t bytes = key_bytes(of.type);
        for (uint64_t i = first; i < end; i += step)
            sum += checking_part(job->generator
                                     ? stream_key(generator, i)
                                     : values_load(of.values, bytes, contents_place(job, of.stride, of.row_stride, i)));
    }
    for (uint64_t i = first; job->weight_type && i < end; i += step)
        sum += checking_part(checking_weight(job, i));
    return sum;
}
