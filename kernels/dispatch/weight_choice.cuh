// Which route sums a weighted job, from its sizes and the card's limits. docs/weights.md has the table.
#pragma once

#include "../routes/weight_blocks.cuh"
#include "../routes/weight_direct.cuh"
#include "row_choice.cuh"
#include "weight_partition.cuh"

namespace countbench
{

// Each window costs another reading of the pairs; with more than this, global atomics behind a cache win.
constexpr uint32_t WEIGHT_WINDOWS_MAX = 4;

inline uint32_t weight_windows(const count_job *job)
{
    return divide_up(job->counters, slots_fitting(shared_room(job), limbs_for(job).least));
}

// L2 is two halves, each with its own copy of what its SMs use, and the pairs stream through it too.
inline bool totals_outgrow_l2(const count_job *job)
{
    return totals_bytes(job) > job->device.l2_bytes / 2;
}

inline uint32_t totals_kept_by_l2(const count_job *job)
{
    return job->device.l2_bytes / 5 * 2 / counter_bytes(job->counter_type);
}

inline bool partition_pays(const count_job *job)
{
    // It takes some 30 us to start, and as long for a total as for a pair. Then it gains a little on atomics that hit
    // L2, and much on those that miss. Where it is passed over, its empty launches take 5 us.
    uint64_t events_an_sm = totals_outgrow_l2(job) ? 1 << 14 : 100000;
    return keys_an_sm(job) >= events_an_sm && job->events >= job->counters / 4 &&
           !weight_partition_obstacle(job, weight_partition_lay_out(job, nullptr));
}

// If the events come back to the totals, and reading them so many times costs less than missing L2.
inline bool passes_pay(const count_job *job)
{
    constexpr uint32_t PASSES_MAX = 16;
    return totals_outgrow_l2(job) && job->counters / PASSES_MAX <= totals_kept_by_l2(job) &&
           job->events >= job->counters;
}

inline weight_route choose_weight_route(const count_job *job, bool has_scratch)
{
    // Each sample, window and pass would decode every dimension again. That pays only if most atomics would miss L2.
    if (job->dimension_count > 1) {
        bool partitions = has_scratch && totals_bytes(job) > job->device.l2_bytes / 6 * 5 && partition_pays(job);
        return partitions ? weight_route::CACHED_OR_PARTITION : weight_route::TILES;
    }
    // A table repays clearing and merging from about 16 events a counter.
    uint64_t windows = weight_windows(job);
    if (windows <= WEIGHT_WINDOWS_MAX && job->events >= 2048 + 16 * windows * job->counters)
        return weight_route::WINDOWS;
    // So few are done before a sample would be.
    if (job->events <= 1 << 17)
        return weight_route::DIRECT;
    if (has_scratch && partition_pays(job))
        return weight_route::CACHED_OR_PARTITION;
    return passes_pay(job) ? weight_route::CACHED_OR_PASSES : weight_route::CACHED;
}

// Whether a route that a test asks for can sum the job at all, however slowly.
inline bool weight_route_fits(const count_job *job, weight_route forced)
{
    bool floats = job->counter_type == COUNTER_F64;
    switch (forced) {
    case weight_route::DIRECT:
    case weight_route::TILES:
    case weight_route::CACHED:
    case weight_route::CACHED_OR_PASSES:
    case weight_route::PASSES:
        return true;
    case weight_route::WINDOWS:
        return weight_windows(job) <= WEIGHT_WINDOWS_MAX;
    case weight_route::CACHED_OR_PARTITION:
    case weight_route::PARTITION:
        return !weight_partition_obstacle(job, weight_partition_lay_out(job, nullptr));
    case weight_route::SPANNING_WINDOWS:
    case weight_route::WINDOWS_OF_DOUBLES:
        return floats && weight_windows(job) <= WEIGHT_WINDOWS_MAX;
    case weight_route::SPANNING_CACHE:
    case weight_route::CACHED_DOUBLES:
        return floats;
    case weight_route::NONE:
        break;
    }
    return false;
}

// Small blocks spread few events over more SMs.
inline weight_direct_layout weight_direct_lay_out(const count_job *job)
{
    weight_direct_layout layout = {};
    plan_shape(job, &layout.shape, 128);
    return layout;
}

// What both ways of routes/weight_blocks.cuh need, for a grid and a table of so many bytes.
inline weight_blocks_layout weight_blocks_lay_out(const count_job *job, count_plan shape, limb_shape table,
                                                  size_t bytes)
{
    // Every float, and doubles as far as 2^224 apart.
    constexpr uint32_t SPANNING_LIMBS = limb_format<float>::LIMBS_MAX;
    weight_blocks_layout layout = {shape, table, table_of_cache(job, SPANNING_LIMBS)};
    bool may_be_poor = job->counter_type == COUNTER_F64 && (table.limbs < limbs_for(job).most || job->route);
    layout.shape.shared_bytes = std::max(bytes, may_be_poor ? sampled_slots::bytes_with(layout.spanning) : 0);
    layout.seed = next_sample_seed();
    return layout;
}

inline weight_blocks_layout weight_windows_lay_out(const count_job *job, weight_route chosen)
{
    uint32_t windows = weight_windows(job);
    limb_shape table = table_of_slots(job, divide_up(job->counters, windows));
    count_plan shape = table_grid(job, table.slots);
    shape.blocks = std::max(shape.blocks / windows, 1u) * windows;
    weight_blocks_layout layout = weight_blocks_lay_out(job, shape, table, table.bytes());
    layout.windows = windows;
    // Doubles are slow on frequent keys, so they are only for where the cache would miss most.
    layout.test = {0, 0.5f / windows};
    if (chosen == weight_route::SPANNING_WINDOWS)
        layout.spread = weight_spread::TOO_WIDE_IN_SOME_BLOCKS, layout.test = NEVER_SCATTERED;
    if (chosen == weight_route::WINDOWS_OF_DOUBLES)
        layout.spread = weight_spread::TOO_WIDE_FOR_TABLE, layout.test = ALWAYS_SCATTERED;
    return layout;
}

inline weight_blocks_layout weight_cached_lay_out(const count_job *job, weight_route chosen)
{
    limb_shape table = table_of_cache(job, limbs_for(job).enough);
    weight_blocks_layout layout =
        weight_blocks_lay_out(job, table_grid(job, 0, job->device.sm_count), table, sampled_slots::bytes_with(table));
    layout.cached = true, layout.windows = layout.passes = 1;
    if (chosen == weight_route::CACHED_OR_PASSES || chosen == weight_route::PASSES) {
        // Passes are about twice as fast as atomics that miss L2, so most keys must be making those.
        layout.passes = std::max<uint64_t>(divide_up(job->counters, totals_kept_by_l2(job)), 2);
        layout.test =
            chosen == weight_route::PASSES ? ALWAYS_SCATTERED : scatter_test{job->counters / layout.passes / 4, 0.6f};
    }
    if (chosen == weight_route::SPANNING_CACHE)
        layout.spread = weight_spread::TOO_WIDE_FOR_TABLE;
    if (chosen == weight_route::CACHED_DOUBLES)
        layout.spread = weight_spread::TOO_WIDE_FOR_ANY;
    return layout;
}

// The share of the keys at which their global atomics take as long as partitioning all. It is larger where those hit
// L2, where the pairs are wide, and where segments have under ten pairs.
inline scatter_test test_for_partition(const count_job *job, const weight_partition_layout &layout)
{
    float hits = std::min(1.0f, float(totals_kept_by_l2(job)) / job->counters);
    float bytes_moved = event_bytes(job) + 3 * weight_bytes(job->weight_type) + 2 * sizeof(uint16_t);
    float cost = (bytes_moved + 20) / 40 * std::max(1.0f, 10.0f * layout.buckets / layout.tile_pairs);
    return {std::min(job->counters / 64, totals_kept_by_l2(job) / 8), (0.14f + 0.5f * hits) * cost};
}

inline weight_sampled_layout weight_sampled_lay_out(const count_job *job)
{
    weight_sampled_layout layout = {
        {}, weight_cached_lay_out(job, weight_route::CACHED), weight_partition_lay_out(job, job->scratch)};
    layout.shape = layout.partition.shape;
    layout.cached.test = test_for_partition(job, layout.partition);
    layout.cached.passes = 0, layout.cached.summed = layout.partition.summed;
    layout.cached.first_verdict = layout.partition.first_verdict;
    return layout;
}

// Calls use(layout).
template <class Use>
int with_weight_layout(const count_job *job, weight_route chosen, Use use)
{
    switch (chosen) {
    case weight_route::DIRECT:
        return use(weight_direct_lay_out(job));
    case weight_route::TILES:
        return use(choose_tiles(job).layout);
    case weight_route::WINDOWS:
    case weight_route::SPANNING_WINDOWS:
    case weight_route::WINDOWS_OF_DOUBLES:
        return use(weight_windows_lay_out(job, chosen));
    case weight_route::CACHED:
    case weight_route::CACHED_OR_PASSES:
    case weight_route::PASSES:
    case weight_route::SPANNING_CACHE:
    case weight_route::CACHED_DOUBLES:
        return use(weight_cached_lay_out(job, chosen));
    case weight_route::CACHED_OR_PARTITION:
        return use(weight_sampled_lay_out(job));
    case weight_route::PARTITION:
        return use(weight_partition_lay_out(job, job->scratch));
    case weight_route::NONE:
        break;
    }
    return cudaErrorInvalidValue;
}

} // namespace countbench
