// A thread counts its whole share of the keys in registers, then makes one shared atomic for each counter.
//
// Wins on one counter or a handful. Registers cannot be indexed, so every key is compared with every counter: bound by
// reading the keys at first, and by those comparisons as counters are added. Exact because registers are private and
// both merges are atomic.
#include "block.cuh"

constexpr uint32_t REGISTERS_MAX = 32;

template <uint32_t REGISTERS, class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX) thread_tile(Source source, uint32_t counters, Counter *totals)
{
    uint32_t *counts = zeroed_shared_words(counters);
    uint32_t mine[REGISTERS] = {};
    for_each_key(source, [&](uint32_t key) {
#pragma unroll
        for (uint32_t i = 0; i < REGISTERS; i++)
            mine[i] += key == i;
    });
#pragma unroll
    for (uint32_t i = 0; i < REGISTERS; i++)
        if (i < counters && mine[i])
            atomicAdd(&counts[i], mine[i]);
    merge_block(counts, counters, totals);
}

static const char *plan_tile(const count_job *job, count_plan *plan)
{
    return job->counters > REGISTERS_MAX ? "more than 32 counters do not fit in registers"
                                         : plan_shared_copy(job, plan);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_count(job, plan, [&](auto source, auto *totals) {
        using Source = decltype(source);
        using Counter = std::remove_pointer_t<decltype(totals)>;
        return job->counters == 1   ? thread_tile<1, Source, Counter>
               : job->counters <= 8 ? thread_tile<8, Source, Counter>
                                    : thread_tile<REGISTERS_MAX, Source, Counter>;
    });
}

extern "C" const strategy strategy_thread_tile = {
    .name = "thread_tile",
    .family = "private",
    .summary = "a thread counts in registers, then makes one shared atomic a counter",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_tile, &strategy_thread_tile>,
    .launch = launch,
};
