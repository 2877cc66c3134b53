// Weighted events one at a time, for a strategy that stands for a kernel of your own.
#pragma once

#include "../launch.cuh"

// u32 keys and their weights, in memory.
template <class Weight>
struct stored_events {
    const uint32_t *keys;
    const Weight *weights;
    uint64_t events;

    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
        for (uint64_t i = whole_grid().rank; i < events; i += whole_grid().size)
            visit(keys[i], weights[i]);
    }
};

template <class Weight>
struct simulated_events {
    simulated_source source;

    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
        countbench::for_each_event(
            source, [&](uint32_t key, uint64_t index) { visit(key, countbench::weight_of_event<Weight>(index)); });
    }
};

// Calls body(events, totals), for a job with u32 or f32 weights.
template <class Body>
int with_weighted_events(const count_job *job, Body body)
{
    auto with = [&]<class Weight>(const Weight *weights, auto *totals) -> int {
        if (job->simulated)
            return body(simulated_events<Weight>{{*job->generator, job->events}}, totals);
        return body(stored_events<Weight>{job->keys, weights, job->events}, totals);
    };
    if (job->weight_type == WEIGHTS_F32)
        return with(static_cast<const float *>(job->weights), static_cast<double *>(job->totals));
    return with(static_cast<const uint32_t *>(job->weights), static_cast<u64 *>(job->totals));
}
