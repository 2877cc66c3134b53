// The fastest exact count that the other strategies add up to, from the keys, their number and K alone.
//
// The host chooses by size, against the card's own limits:
//   the counters fit in shared memory               shared_atomic
//   they fit in two windows, with room to spare     shared_windows
//   too few events to pay for a second kernel       shared_cache
//   narrow fields fit                               shared_packed
//   otherwise                                       partition
// For the last three, the kernel that zeroes the totals also samples the keys. If they come in runs, the next kernel
// counts as run_length does instead. Each is exact on every input, so a misleading sample only costs time.
#include "auto.h"
#include "partition.cuh"
#include "run_length.cuh"
#include "shared_cache.cuh"
#include "shared_packed.cuh"

extern "C" const strategy strategy_shared_atomic, strategy_shared_windows;

constexpr uint32_t SAMPLES = 512;
constexpr size_t VERDICT_BYTES = 256; // at the start of the scratch

// Runs pay when neighbouring keys are nearly always equal or adjacent, and distant ones seldom are: a stream of a few
// keys would pile the runs' atomics onto a few addresses.
template <class Source>
__device__ bool comes_in_runs(const Source &source)
{
    __shared__ uint32_t sampled[SAMPLES];
    uint64_t stretch = source.quads / SAMPLES;
    uint4 quad =
        padded_quad(source, threadIdx.x * stretch + __umul64hi(u64(generator_random(threadIdx.x)) << 32, stretch));
    sampled[threadIdx.x] = quad.x;
    auto near = [](uint32_t a, uint32_t b) { return a - b + 1 <= 2; };
    int jumps = __syncthreads_count(!near(quad.x, quad.y) || !near(quad.y, quad.z) || !near(quad.z, quad.w));
    int repeats = __syncthreads_count(quad.x == sampled[(threadIdx.x * 149 + 1) % SAMPLES]);
    return jumps < SAMPLES / 8 && repeats < SAMPLES / 8;
}

__device__ void zero_words(void *memory, size_t words, team zeroers)
{
    for (size_t i = zeroers.rank; i < words / 4; i += zeroers.size)
        static_cast<uint4 *>(memory)[i] = {};
    if (zeroers.rank < words % 4)
        static_cast<uint32_t *>(memory)[words - 1 - zeroers.rank] = 0;
}

// Block 0 samples while the others zero.
template <class Source>
__global__ void auto_prepare(Source source, bool *in_runs, void *totals, size_t total_words, void *scratch,
                             size_t scratch_words)
{
    if (blockIdx.x == 0) {
        bool verdict = comes_in_runs(source);
        if (threadIdx.x == 0)
            *in_runs = verdict;
        return;
    }
    team zeroers = {whole_grid().rank - SAMPLES, whole_grid().size - SAMPLES};
    zero_words(totals, total_words, zeroers);
    zero_words(scratch, scratch_words, zeroers);
}

template <class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX)
    auto_cache(Source source, const bool *in_runs, uint32_t counters, uint32_t slots, Counter *totals)
{
    if (*in_runs)
        count_runs(source, counters, totals);
    else
        cache_count(source, counters, slots, totals);
}

template <uint32_t BITS, class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX)
    auto_packed(Source source, const bool *in_runs, packed_layout layout, Counter *totals)
{
    if (*in_runs)
        count_runs(source, layout.counters, totals);
    else
        packed_count<BITS>(source, layout, totals);
}

template <uint32_t BITS, class Counter>
__global__ void auto_packed_sum(const bool *in_runs, packed_layout layout, Counter *totals)
{
    if (!*in_runs)
        packed_sum<BITS>(layout, totals);
}

template <class Source, class Counter>
__global__ void __launch_bounds__(SPLIT_BLOCK)
    auto_split(Source source, const bool *in_runs, partition_layout layout, Counter *totals)
{
    if (*in_runs)
        count_runs(source, layout.counters, totals);
    else
        partition_split(source, layout, totals);
}

template <class Counter>
__global__ void __launch_bounds__(BLOCK_MAX)
    auto_split_count(const bool *in_runs, partition_layout layout, Counter *totals)
{
    if (!*in_runs)
        partition_count(layout, totals);
}

// Also fills in the route's own plan.
static route choose(const count_job *job, count_plan *plan)
{
    auto fits = [&](auto plan_route) { return !plan_route(job, &(*plan = {})); };
    uint64_t events_an_sm = job->events / job->device.sm_count;
    if (fits(strategy_shared_atomic.plan))
        return BY_SHARED_ATOMIC;
    // L2 can feed two windows at the speed of DRAM, so long as they leave L1 room for the loads in flight.
    if (fits(strategy_shared_windows.plan) && window_count(job) == 2 &&
        plan->shared_bytes <= job->device.shared_bytes_per_block / 8 * 5)
        return BY_WINDOWS;
    // Packing saves and sums every word of shared memory, which pays once an SM has a key for every second word.
    if (fits(plan_packed) && packed_lay_out(job, nullptr).windows <= 2 && events_an_sm >= plan->shared_bytes / 8)
        return BY_PACKED;
    if (fits(plan_partition) && events_an_sm >= TILE_KEYS)
        return BY_PARTITION;
    fits(plan_cache);
    return BY_CACHE;
}

route auto_route(const count_job *job)
{
    count_plan plan;
    return choose(job, &plan);
}

static const char *plan_route(const count_job *job, count_plan *plan)
{
    route chosen = choose(job, plan);
    if (chosen >= BY_CACHE)
        plan->scratch_bytes += VERDICT_BYTES;
    const char *unfit = unless_shape_given(job);
    return unfit || chosen != BY_CACHE ? unfit : unless_block_wraps(job, plan->blocks);
}

template <class Source, class Counter>
static int launch_route(const count_job *job, const count_plan &plan, route chosen, Source source, Counter *totals)
{
    bool *in_runs = static_cast<bool *>(job->scratch);
    void *scratch = static_cast<char *>(job->scratch) + VERDICT_BYTES;
    auto prepare = [&](size_t zeroed_bytes) {
        uint32_t blocks =
            std::min<size_t>(divide_up(totals_bytes(job) + zeroed_bytes, 64 * SAMPLES), 4 * job->device.sm_count - 1);
        return launch_kernel(auto_prepare<Source>, job, {1 + blocks, SAMPLES}, source, in_runs, job->totals,
                             totals_bytes(job) / sizeof(uint32_t), scratch, zeroed_bytes / sizeof(uint32_t));
    };
    if (chosen == BY_CACHE) {
        RETURN_IF_ERROR(prepare(0));
        return launch_kernel(auto_cache<Source, Counter>, job, plan, source, in_runs, job->counters,
                             uint32_t(plan.shared_bytes / CACHE_SLOT_BYTES), totals);
    }
    if (chosen == BY_PACKED) {
        packed_layout layout = packed_lay_out(job, scratch);
        RETURN_IF_ERROR(prepare(layout.carries_bytes()));
        return with_field_bits(layout, [&](auto bits) {
            RETURN_IF_ERROR(
                launch_kernel(auto_packed<bits, Source, Counter>, job, plan, source, in_runs, layout, totals));
            return launch_kernel(auto_packed_sum<bits, Counter>, job, packed_sum_shape(layout), in_runs, layout,
                                 totals);
        });
    }
    partition_layout layout = partition_lay_out(job, scratch);
    RETURN_IF_ERROR(prepare(layout.buckets * sizeof(u64)));
    RETURN_IF_ERROR(launch_kernel(auto_split<Source, Counter>, job, layout.split, source, in_runs, layout, totals));
    return launch_kernel(auto_split_count<Counter>, job, layout.count, in_runs, layout, totals);
}

static int launch(const count_job *job, const count_plan *)
{
    count_plan plan;
    route chosen = choose(job, &plan);
    if (chosen == BY_SHARED_ATOMIC)
        return strategy_shared_atomic.launch(job, &plan);
    if (chosen == BY_WINDOWS)
        return strategy_shared_windows.launch(job, &plan);
    return with_job_types(job,
                          [&](auto source, auto *totals) { return launch_route(job, plan, chosen, source, totals); });
}

extern "C" const strategy strategy_auto = {
    .name = "auto",
    .family = "auto",
    .summary = "chooses among the others by size, and by sampling the keys on the device",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = plan_route,
    .launch = launch,
};
