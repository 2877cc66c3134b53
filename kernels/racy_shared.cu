// WRONG ON PURPOSE: shared_atomic with a plain ++. Shared memory is private to a block, not to a thread, so lanes and
// warps with the same key overwrite each other. The merge is atomic: all the loss is in the ++.
#include "block.cuh"

template <class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX) racy_shared(Source source, uint32_t counters, Counter *totals)
{
    volatile uint32_t *counts = zeroed_shared_words(counters);
    for_each_key(source, [&](uint32_t key) {
        if (key < counters)
            counts[key] = counts[key] + 1;
    });
    merge_block(shared_words(), counters, totals);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_count(job, plan, INSTANCE_OF(racy_shared));
}

extern "C" const strategy strategy_racy_shared = {
    .name = "racy_shared",
    .family = "racy",
    .summary = "plain ++ in shared memory; loses events",
    .exactness = RACY,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_shared_copy, &strategy_racy_shared>,
    .launch = launch,
};
