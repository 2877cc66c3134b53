// thread_slots with a plain ++, which L1 can serve.
//
// NOT GUARANTEED. It is right only while no two live threads share a slot and no thread moves, and the PTX ISA promises
// neither. Its totals are checked like any others, but a pass says nothing about the next run.
#include "families/slots.cuh"

template <class Source, class Counter>
__global__ void thread_slots_plain(Source source, uint32_t counters, Counter *copies, size_t stride)
{
    Counter *mine = copies + thread_slot() * stride;
    for_each_key(source, [&](uint32_t key) {
        if (key < counters)
            mine[key]++;
    });
}

static int launch(const count_job *job, const count_plan *plan)
{
    return count_in_slots(job, plan, thread_slot_count(job), INSTANCE_OF(thread_slots_plain));
}

extern "C" const strategy strategy_thread_slots_plain = {
    .name = "thread_slots_plain",
    .family = "slots",
    .summary = "thread_slots with plain stores; right only while slots stay private",
    .exactness = UNGUARANTEED,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_thread_slots, &strategy_thread_slots_plain>,
    .launch = launch,
};
