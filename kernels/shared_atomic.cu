// Each block counts into its own copy in shared memory and adds that to the totals at the end.
//
// Wins whenever the counters fit in shared memory, at any contention: adding a literal 1 and ignoring the result
// compiles to ATOMS.POPC.INC, in which lanes with one address combine for free. Bound by reading the keys.
// Exact because every update is atomic and the plan refuses a block that could see 2^32 events.
#include "block.cuh"

template <class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX) shared_atomic(Source source, uint32_t counters, Counter *totals)
{
    uint32_t *counts = zeroed_shared_words(counters);
    for_each_key<4>(source, [&](uint32_t key) {
        if (key < counters)
            atomicAdd(&counts[key], 1);
    });
    merge_block(counts, counters, totals);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_count(job, plan, INSTANCE_OF(shared_atomic));
}

extern "C" const strategy strategy_shared_atomic = {
    .name = "shared_atomic",
    .family = "shared",
    .summary = "a copy for each block in shared memory, merged at the end",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = plan_shared_copy,
    .launch = launch,
};
