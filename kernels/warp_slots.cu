// A copy of the counters in global memory for each warp slot, found by %smid and %warpid.
//
// Only the lanes of one warp contend, but there are thousands of copies: beyond a few hundred counters they fall out
// of L2, and DRAM bounds the count, the zeroing and the sum.
// Exact because the updates are atomic, whoever shares a slot.
#include "families/slots.cuh"

template <class Source, class Counter>
__global__ void warp_slots(Source source, uint32_t counters, Counter *copies, size_t stride)
{
    Counter *mine = copies + warp_slot() * stride;
    for_each_key(source, [&](uint32_t key) {
        if (key < counters)
            atomicAdd(&mine[key], Counter(1));
    });
}

static uint32_t slots(const count_job *job)
{
    return job->device.sm_ids * job->device.warp_ids;
}

static const char *plan_copies(const count_job *job, count_plan *plan)
{
    return plan_slots(job, plan, slots(job), CACHE_LINE_BYTES);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return count_in_slots(job, plan, slots(job), INSTANCE_OF(warp_slots));
}

static const short_stream short_streams[] = {{ON_UNSORTED | ON_SORTED, 32, 1 << 24}, {ON_UNSORTED, 256, 1 << 26}, {}};

extern "C" const strategy strategy_warp_slots = {
    .name = "warp_slots",
    .family = "slots",
    .summary = "a copy for each warp slot (%smid, %warpid), updated with atomics",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_copies, &strategy_warp_slots>,
    .launch = launch,
    .short_streams = short_streams,
};
