// What the textbook weighted strategies share: the loop over the pairs, and the launch of a kernel that has it.
//
//     for_each_pair(source, [&](uint32_t key, auto weight) { ... });
#pragma once

#include "../families/weighted_events.cuh"
#include "../routes/weight_route.cuh"

using countbench::sum_of, countbench::TAKES_ANY_PAIRS, countbench::with_pairs;

// u32 or f32 weights that arise with their keys, in a divergent loop.
template <class Weight>
struct simulated_pairs : simulated_events<Weight> {
    using weight = Weight;
};

// Misses are passed on too.
template <class Source, class Visit>
__device__ __forceinline__ void for_each_pair(const Source &source, Visit visit)
{
    countbench::pair_reader(source).for_each_quad([&](const auto &quad) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            visit(quad.keys[i], quad.weights[i]);
            __syncwarp(); // or a loop that only some lanes run could leave the warp split
        }
    });
}

template <class Weight, class Visit>
__device__ __forceinline__ void for_each_pair(const simulated_pairs<Weight> &source, Visit visit)
{
    source.for_each(visit);
}

// Calls body(source), for a simulated job.
template <class Body>
int with_simulated_pairs(const count_job *job, Body body)
{
    if (job->weight_type == WEIGHTS_F32)
        return body(simulated_pairs<float>{{{*job->generator, job->events}}});
    return body(simulated_pairs<uint32_t>{{{*job->generator, job->events}}});
}

// The whole of a one-kernel strategy: zero the totals, then kernel(source, counters, totals, more...).
// `pick` is INSTANCE_OF(kernel).
template <bool SIMULATED_TOO = false, class Pick, class... More>
int zero_and_sum(const count_job *job, const count_plan *plan, Pick pick, More... more)
{
    auto sum = [&](const auto &source) {
        auto *totals = countbench::totals_for(job, source);
        return launch_kernel(pick(source, totals), job, *plan, source, job->counters, totals, more...);
    };
    RETURN_IF_ERROR(zero_totals(job));
    if constexpr (SIMULATED_TOO)
        if (job->simulated)
            return with_simulated_pairs(job, sum);
    return with_pairs(job, sum);
}
