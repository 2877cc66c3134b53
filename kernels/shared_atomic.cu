// Each block counts into its own copy in shared memory and adds that to the totals at the end.
//
// Wins whenever the counters fit in shared memory. From sm_80 on that holds at any contention: adding a literal 1 and
// ignoring the result compiles to ATOMS.POPC.INC, in which lanes with one address combine for free. Bound by reading
// the keys, unless they crowd one bank, or on sm_75 one counter; routes/windows.cuh deals with both.
// Exact because every update is atomic and the plan refuses a block that could see 2^32 events.
#include "block.cuh"

// An atomic under a condition compiles to a branch, so misses go to a spare counter where there is room for one.
template <bool HAS_SPARE, class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX) shared_atomic(Source source, uint32_t counters, Counter *totals)
{
    uint32_t *counts = zeroed_shared_words(counters);
    for_each_key<4>(source, [&](uint32_t key) {
        if (HAS_SPARE || key < counters)
            atomicAdd(&counts[min(key, counters)], 1);
    });
    merge_block(counts, counters, totals);
}

static const char *plan_with_spare(const count_job *job, count_plan *plan)
{
    const char *unfit = plan_shared_copy(job, plan);
    plan->shared_bytes = std::min<size_t>(plan->shared_bytes + sizeof(uint32_t), job->device.shared_bytes_per_block);
    return unfit;
}

static int launch(const count_job *job, const count_plan *plan)
{
    bool has_spare = plan->shared_bytes > job->counters * sizeof(uint32_t);
    auto pick = [&]<class Source, class Counter>(Source, Counter *) {
        if constexpr (std::is_same_v<Source, decoded_source<>>) // which is slow to compile, and branches anyway
            return shared_atomic<false, Source, Counter>;
        else
            return has_spare ? shared_atomic<true, Source, Counter> : shared_atomic<false, Source, Counter>;
    };
    return with_any_source(job, [&](auto source) { return zero_and_count(job, plan, source, pick); });
}

extern "C" const strategy strategy_shared_atomic = {
    .name = "shared_atomic",
    .family = "shared",
    .summary = "a copy for each block in shared memory, merged at the end",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_with_spare, &strategy_shared_atomic>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_KEY_TYPES | TAKES_ACCUMULATE | TAKES_SIMULATED | TAKES_ANY_VALUES | TAKES_DIMENSIONS,
};
