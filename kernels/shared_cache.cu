// Frequent keys in shared memory, the rest in global memory. The block's first keys claim the slots of a cache, first
// come first served, which favours the frequent ones.
//
// Wins on skewed keys over any number of counters when events are too few to pay for partitioning them. Bound by the
// global atomics of the keys that miss. Exact because the tags do not change once counting starts.
#include "block.cuh"
#include "countbench/tag_table.cuh"

using key_cache = countbench::tagged_counts<2>;

template <class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX)
    shared_cache(Source source, uint32_t counters, uint32_t slots, Counter *totals)
{
    key_cache cache(shared_words(), slots, generator_random(blockIdx.x));
    cache.clear();
    zero_shared(shared_words() + slots, slots);
    team first_keys = whole_grid();
    first_keys.end = uint64_t(first_keys.size) * divide_up(slots, 4 * blockDim.x);
    auto claim = [&](uint32_t key) { cache.claim(key < counters ? key : KEY_MISS); };
    for_each_key<1>(source, claim, first_keys);
    __syncthreads();

    auto add = [&](uint32_t key, uint32_t count) {
        if (key < counters)
            atomicAdd(&totals[key], Counter(count));
    };
    for_each_quad<4>(source, [&](uint4 quad) {
        uint32_t keys[] = {quad.x, quad.y, quad.z, quad.w};
        cache.take_four(keys);
        for (uint32_t key : keys)
            add(key, 1);
    });
    __syncthreads();
    cache.drain(add);
}

// Up to two thirds of shared memory, or less if a block has too few keys to fill it.
static uint32_t slots_for(const count_job *job)
{
    uint32_t slots = BLOCK_MAX;
    while (4 * slots <= job->events / job->device.sm_count &&
           key_cache::bytes(2 * slots) <= job->device.shared_bytes_per_block * 2 / 3)
        slots *= 2;
    return slots;
}

static const char *plan_cache(const count_job *job, count_plan *plan)
{
    plan->shared_bytes = key_cache::bytes(slots_for(job));
    plan_shape(job, plan);
    return unless_block_wraps(job, plan->blocks);
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_job_types(job, [&]<class Source, class Counter>(Source source, Counter *totals) {
        return launch_kernel(shared_cache<Source, Counter>, job, *plan, source, job->counters, slots_for(job), totals);
    });
}

// It is for counters that do not fit in shared memory.
static const short_stream short_streams[] = {{ON_UNSORTED | ON_SORTED, 4096, 0}, {}};

extern "C" const strategy strategy_shared_cache = {
    .name = "shared_cache",
    .family = "shared",
    .summary = "frequent keys in a shared-memory cache, the rest in global memory",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = true,
    .plan = checked<plan_cache, &strategy_shared_cache>,
    .launch = launch,
    .short_streams = short_streams,
};
