// A copy of the counters in global memory for each SM, found by %smid.
//
// Divides global_atomic's contention by the number of SMs, and helps while all the copies together fit in L2. Bound by
// L2 atomics. Exact because the updates are atomic: a block that moves to another SM only adds to a shared copy.
#include "families/slots.cuh"

template <class Source, class Counter>
__global__ void sm_slots(Source source, uint32_t counters, Counter *copies, size_t stride)
{
    Counter *mine = copies + read_smid() * stride;
    for_each_key(source, [&](uint32_t key) {
        if (key < counters)
            atomicAdd(&mine[key], Counter(1));
    });
}

static uint32_t slots(const count_job *job)
{
    return job->device.sm_ids;
}

static const char *plan_copies(const count_job *job, count_plan *plan)
{
    return plan_slots(job, plan, slots(job), CACHE_LINE_BYTES);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return count_in_slots<true>(job, plan, slots(job), INSTANCE_OF(sm_slots));
}

static const short_stream short_streams[] = {{ON_SORTED, 256, 1 << 24},
                                             {ON_UNSORTED, 4096, 1 << 23},
                                             {ON_ZIPF | ON_HOT, 60000, 1 << 25},
                                             {ON_HOT, 1 << 20, 1 << 26},
                                             {}};

extern "C" const strategy strategy_sm_slots = {
    .name = "sm_slots",
    .family = "slots",
    .summary = "a copy for each SM (%smid), updated with atomics",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = true,
    .plan = checked<plan_copies, &strategy_sm_slots>,
    .launch = launch,
    .short_streams = short_streams,
    .takes = TAKES_SIMULATED,
};
