// A copy of the counters in global memory for each thread slot, found by %smid, %warpid and %laneid.
//
// Nothing contends, at the price of a copy for every thread that the card can hold: only for very few counters. Bound
// by L2 atomics, then DRAM. Exact because the updates are atomic, whoever shares a slot.
#include "families/slots.cuh"

template <class Source, class Counter>
__global__ void thread_slots(Source source, uint32_t counters, Counter *copies, size_t stride)
{
    Counter *mine = copies + thread_slot() * stride;
    for_each_key(source, [&](uint32_t key) {
        if (key < counters)
            atomicAdd(&mine[key], Counter(1));
    });
}

static int launch(const count_job *job, const count_plan *plan)
{
    return count_in_slots(job, plan, thread_slot_count(job), INSTANCE_OF(thread_slots));
}

extern "C" const strategy strategy_thread_slots = {
    .name = "thread_slots",
    .family = "slots",
    .summary = "a copy for each thread slot (%smid, %warpid, %laneid), updated with atomics",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_thread_slots, &strategy_thread_slots>,
    .launch = launch,
};
