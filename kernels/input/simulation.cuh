// Events as a simulation makes them. Each thread follows its particles in a loop of its own length, and in most steps
// makes a few events inside a branch. So the lanes of a warp cannot count on being together.
#pragma once

#include "particles.h"
#include "reading.cuh"

namespace countbench
{

struct simulated_source {
    key_generator generator;
    uint64_t events;
};

constexpr uint32_t EVENTS_A_STEP = 4, IDLE_STEPS_IN_16 = 1;

__device__ __forceinline__ uint32_t on_grid(const simulated_source &source, uint32_t cell)
{
    return cell < source.generator.counters ? cell : KEY_MISS;
}

// Calls visit(key, index) for the events of this thread's whole particles.
template <distribution DISTRIBUTION, class Visit>
__device__ __forceinline__ void follow_particles(const simulated_source &source, Visit visit)
{
    team threads = whole_grid();
    uint64_t index = uint64_t(threads.rank) * PARTICLE_EVENTS, end = source.events / PARTICLE_EVENTS * PARTICLE_EVENTS;
    uint32_t chance = generator_random(threads.rank);
    walk path = {};
    while (index < end) {
        chance = chance * 1664525u + 1013904223u;
        if (chance < IDLE_STEPS_IN_16 << 28)
            continue;
        if (DISTRIBUTION == DISTRIBUTION_WALK && index % PARTICLE_EVENTS == 0)
            path = walk_start(&source.generator, index / PARTICLE_EVENTS);
#pragma unroll
        for (uint32_t i = 0; i < EVENTS_A_STEP; i++)
            visit(DISTRIBUTION == DISTRIBUTION_WALK ? on_grid(source, walk_step(&path))
                                                    : generator_hit(&source.generator, DISTRIBUTION, index + i),
                  index + i);
        index += EVENTS_A_STEP;
        if (index % PARTICLE_EVENTS == 0)
            index += uint64_t(threads.size - 1) * PARTICLE_EVENTS;
    }
}

// Calls visit(key, index) for every event. The common streams get a loop each,
// so that making an event takes few instructions; a general one takes the others, and a last particle that is cut
// short.
template <class Visit>
__device__ __forceinline__ void for_each_event(const simulated_source &source, Visit visit)
{
    const key_generator &g = source.generator;
    distribution kind = g.miss_below ? DISTRIBUTION_SORTED : g.distribution;
    if (kind == DISTRIBUTION_UNIFORM)
        follow_particles<DISTRIBUTION_UNIFORM>(source, visit);
    else if (kind == DISTRIBUTION_ZIPF)
        follow_particles<DISTRIBUTION_ZIPF>(source, visit);
    else if (kind == DISTRIBUTION_HOT)
        follow_particles<DISTRIBUTION_HOT>(source, visit);
    else if (kind == DISTRIBUTION_WALK)
        follow_particles<DISTRIBUTION_WALK>(source, visit);
    team threads = whole_grid();
    uint64_t first = kind == DISTRIBUTION_SORTED ? 0 : source.events / PARTICLE_EVENTS;
    for (uint64_t particle = first + threads.rank; particle * PARTICLE_EVENTS < source.events; particle += threads.size)
#pragma unroll 1
        for (uint64_t i = particle * PARTICLE_EVENTS; i < min((particle + 1) * PARTICLE_EVENTS, source.events); i++)
            if (!generator_misses(&g, i))
                visit(g.distribution == DISTRIBUTION_WALK ? on_grid(source, walk_key(&g, i))
                                                          : generator_hit(&g, g.distribution, i),
                      i);
            else
                visit(KEY_MISS, i);
}

template <int = 0, class Visit>
__device__ __forceinline__ void for_each_key(const simulated_source &source, Visit visit)
{
    for_each_event(source, [&](uint32_t key, uint64_t) { visit(key); });
}

// The weight of event `index`, as a uint32_t or a float.
template <class Weight>
__device__ __forceinline__ Weight weight_of_event(uint64_t index)
{
    return std::is_integral_v<Weight> ? Weight(simulated_weight(index))
                                      : Weight(simulated_weight(index) * SIMULATED_WEIGHT_UNIT);
}

} // namespace countbench
