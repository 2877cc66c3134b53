// What the slot strategies share: an array of copies of the counters, zeroed before and summed after the count.
// The card bounds the number of copies, however many threads are launched.
#pragma once

#include "../launch.cuh"
#include "special_registers.cuh"

// Copies that different warps use are padded to this, or they would contend for one line of L2 after all.
constexpr size_t CACHE_LINE_BYTES = 128;

// `groups` threads share each counter, and each sums every groups-th copy.
template <class Counter>
__global__ void sum_slots(const Counter *copies, uint32_t slots, size_t stride, uint32_t counters, uint32_t groups,
                          Counter *totals)
{
    uint32_t counter = whole_grid().rank % counters, group = whole_grid().rank / counters;
    if (group >= groups)
        return;
    Counter sum = 0;
#pragma unroll 8
    for (uint32_t slot = group; slot < slots; slot += groups)
        sum += copies[slot * stride + counter];
    if (sum)
        atomicAdd(&totals[counter], sum);
}

inline const char *plan_slots(const count_job *job, count_plan *plan, uint32_t slots, size_t padding_bytes)
{
    plan->scratch_bytes = slots * round_up(totals_bytes(job), padding_bytes);
    return plan_without_memory(job, plan);
}

inline uint32_t thread_slot_count(const count_job *job)
{
    return job->device.sm_ids * job->device.warp_ids * WARP;
}

inline const char *plan_thread_slots(const count_job *job, count_plan *plan)
{
    return plan_slots(job, plan, thread_slot_count(job), 1);
}

// Runs kernel(source, counters, copies, stride) between zeroing and summing the copies.
template <bool SIMULATED = false, class Pick>
int count_in_slots(const count_job *job, const count_plan *plan, uint32_t slots, Pick pick)
{
    RETURN_IF_ERROR(zero_totals(job));
    RETURN_IF_ERROR(cudaMemsetAsync(job->scratch, 0, plan->scratch_bytes, stream_of(job)));
    auto count = [&](auto source, auto *totals) {
        auto *copies = static_cast<decltype(totals)>(job->scratch);
        size_t stride = plan->scratch_bytes / slots / sizeof *copies;
        RETURN_IF_ERROR(launch_kernel(pick(source, totals), job, *plan, source, job->counters, copies, stride));
        uint32_t card_threads = job->device.sm_count * job->device.threads_per_sm;
        uint32_t groups = std::clamp(card_threads / job->counters, 1u, std::min<uint32_t>(divide_up(slots, 8), 2048));
        return launch_kernel(sum_slots<std::remove_pointer_t<decltype(totals)>>, job,
                             {uint32_t(divide_up(groups * job->counters, 256)), 256}, copies, slots, stride,
                             job->counters, groups, totals);
    };
    if constexpr (SIMULATED)
        return with_any_events(job, count);
    else
        return with_job_types(job, count);
}
