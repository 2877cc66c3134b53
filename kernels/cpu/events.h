/* From an event of any job to its total and its weight. */
#pragma once

#include "kernels/input/streams.h"
#include "kernels/strategy.h"

struct cpu_events {
    struct count_job job;
    bool is_plain; /* u32 keys that name their counters, in one row */
    uint64_t row_length;
    struct dimension dimensions[DIMENSIONS_MAX];
    struct even_edges edges[DIMENSIONS_MAX];
};

struct cpu_events cpu_events_of(const struct count_job *job);

uint32_t cpu_decode(const struct cpu_events *events, uint64_t index);

/* The total that event `index` adds to, among those of all the rows, or KEY_MISS. */
static inline uint32_t cpu_key(const struct cpu_events *events, uint64_t index)
{
    const struct count_job *job = &events->job;
    if (!events->is_plain)
        return cpu_decode(events, index);
    uint32_t key = job->generator ? generator_key(job->generator, index) : job->keys[index];
    return key < job->counters ? key : KEY_MISS;
}

/* Where the weight of event `index` lies. */
static inline uint64_t cpu_weight_place(const struct cpu_events *events, uint64_t index)
{
    return events->job.weight_row_gap ? index + index / events->row_length * events->job.weight_row_gap : index;
}

/* What the event adds to integer totals, and to f64 ones. */
static inline uint64_t cpu_whole_weight(const struct cpu_events *events, uint64_t index)
{
    const struct count_job *job = &events->job;
    if (!job->weight_type || job->simulated)
        return job->weight_type ? simulated_weight(index) : 1;
    index = cpu_weight_place(events, index);
    return job->weight_type == WEIGHTS_U32 ? ((const uint32_t *)job->weights)[index]
                                           : ((const uint64_t *)job->weights)[index];
}

static inline double cpu_float_weight(const struct cpu_events *events, uint64_t index)
{
    const struct count_job *job = &events->job;
    if (job->simulated)
        return (float)simulated_weight(index) * SIMULATED_WEIGHT_UNIT;
    index = cpu_weight_place(events, index);
    return job->weight_type == WEIGHTS_F32 ? ((const float *)job->weights)[index]
                                           : ((const double *)job->weights)[index];
}
