// What the two stored_keys strategies share: a kernel stores its simulated events, and `auto` counts them afterwards.
#pragma once

#include "../launch.cuh"

// Where a quad of the stream is stored. A warp's lanes follow neighbouring particles, whose quads of one step are put
// side by side, so that lanes in step write whole sectors. The order of the keys does not change the totals.
__device__ __forceinline__ uint64_t place_of_quad(uint64_t quad, uint64_t events)
{
    constexpr uint32_t STEPS = PARTICLE_EVENTS / 4, GROUP = WARP * STEPS;
    uint32_t within = quad % GROUP;
    return quad / GROUP < events / 4 / GROUP ? quad - within + within % STEPS * WARP + within / STEPS : quad;
}

template <class Weight>
__global__ void __launch_bounds__(BLOCK_MAX) store_events(simulated_source source, uint32_t *keys, Weight *weights)
{
    uint4 four = {};
    countbench::for_each_event(source, [&](uint32_t key, uint64_t index) {
        four = {four.y, four.z, four.w, key};
        if (index >= source.events / 4 * 4) {
            keys[index] = key;
            if (weights)
                weights[index] = countbench::weight_of_event<Weight>(index);
        } else if (index % 4 == 3) {
            uint64_t place = place_of_quad(index / 4, source.events);
            reinterpret_cast<uint4 *>(keys)[place] = four;
            struct alignas(16) quad {
                Weight of[4];
            } made;
            for (uint32_t i = 0; i < 4; i++)
                made.of[i] = countbench::weight_of_event<Weight>(index - 3 + i);
            if (weights)
                reinterpret_cast<quad *>(weights)[place] = made;
        }
    });
}

// The job on the stored events, and the scratch that they take.
inline count_job stored_job(const count_job *job, size_t &bytes)
{
    count_job stored = *job;
    scratch_carver carver = {job->scratch};
    uint32_t *keys, *weights;
    carver.take(keys, job->events);
    carver.take(weights, job->weight_type ? job->events : 0);
    stored.keys = keys, stored.weights = job->weight_type ? weights : nullptr;
    stored.generator = nullptr, stored.simulated = false;
    stored.threads = stored.block = stored.shared_limit = 0;
    stored.scratch = reinterpret_cast<void *>(uintptr_t(job->scratch) + (bytes = carver.bytes));
    return stored;
}

template <const strategy *COUNTER>
const char *plan_storing(const count_job *job, count_plan *plan)
{
    if (!job->simulated)
        return "is for simulated events; `auto` counts keys that are stored already";
    count_job stored = stored_job(job, plan->scratch_bytes);
    count_plan counting = {};
    const char *unfit = COUNTER->plan(&stored, &counting);
    plan->scratch_bytes += counting.scratch_bytes;
    plan_shape(job, plan);
    if (!job->threads) // a thread for each particle, since lanes that follow many drift out of step
        plan->blocks = std::clamp<uint64_t>(job->events / PARTICLE_EVENTS / plan->block, 1, INT32_MAX / plan->block);
    return unfit;
}

template <const strategy *COUNTER>
int store_and_count(const count_job *job, const count_plan *plan)
{
    size_t bytes;
    count_job stored = stored_job(job, bytes);
    count_plan counting = {};
    auto store = [&](auto *weights) {
        return launch_kernel(store_events<std::remove_pointer_t<decltype(weights)>>, job, *plan,
                             simulated_source{*job->generator, job->events}, const_cast<uint32_t *>(stored.keys),
                             weights);
    };
    void *weights = const_cast<void *>(stored.weights);
    RETURN_IF_ERROR(job->weight_type == WEIGHTS_F32 ? store(static_cast<float *>(weights))
                                                    : store(static_cast<uint32_t *>(weights)));
    return COUNTER->plan(&stored, &counting) ? cudaErrorInvalidValue : COUNTER->launch(&stored, &counting);
}
