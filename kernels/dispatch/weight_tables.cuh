// The sizes of the weighted strategies' tables in shared memory, and of the grids that sum in them.
#pragma once

#include "../routes/weight_slots.cuh"
#include "../routes/weight_table.cuh"
#include "costs.cuh"

namespace countbench
{

// The dynamic shared memory that a block can have, beside what its sums over the block take.
inline size_t shared_room(const count_job *job)
{
    return job->device.shared_bytes_per_block - 1024;
}

// As much of it as leaves L1, which shares the same storage, room for the loads in flight.
inline size_t shared_budget(const count_job *job)
{
    return std::min<size_t>(shared_room(job), 162 * 1024);
}

// One step more, for where slots are worth more than L1.
inline size_t large_shared_budget(const count_job *job)
{
    return std::min<size_t>(shared_room(job), 194 * 1024);
}

struct limb_counts {
    uint32_t least;  // that a weight falls across
    uint32_t enough; // where slots are scarce: for floats, 2^32 or more between the least and the greatest weight
    uint32_t useful; // every float; doubles as far as 2^128 apart, beyond which merging more limbs seldom pays
    uint32_t most;
};

inline limb_counts limbs_for(const count_job *job)
{
    return with_weight_type(job, []<class Weight>(Weight) -> limb_counts {
        using format = limb_format<Weight>;
        uint32_t useful = format::FLOATS && sizeof(Weight) == sizeof(double) ? 6 : format::LIMBS_MAX;
        return {format::LIMBS_MIN, format::FLOATS ? 3u : 2u, useful, format::LIMBS_MAX};
    });
}

inline uint32_t slots_fitting(size_t bytes, uint32_t words_a_slot)
{
    return bytes / (words_a_slot * sizeof(uint32_t)) / WARP * WARP;
}

// No more than a block's events repay clearing and merging.
inline size_t table_room(const count_job *job)
{
    return std::min<size_t>(16 * 1024 + keys_an_sm(job), shared_budget(job));
}

// Room goes to limbs first and then to copies.
inline limb_shape table_of_slots(const count_job *job, uint32_t slots, uint32_t limbs_least)
{
    constexpr uint32_t COPIES_MAX = 8; // twice as many as a hot key needs
    size_t room = table_room(job);
    limb_shape shape = {slots, limbs_for(job).useful, 1};
    while (shape.limbs > limbs_least && shape.bytes() > room)
        shape.limbs--;
    while (shape.copies < COPIES_MAX && 2 * shape.bytes() <= room / 2)
        shape.copies *= 2;
    return shape;
}

inline limb_shape table_of_slots(const count_job *job, uint32_t slots)
{
    return table_of_slots(job, slots, limbs_for(job).least);
}

// As many slots as fit with their tags, or fewer if a block has too few events to repay sampling for them.
inline limb_shape table_of_cache(const count_job *job, uint32_t limbs)
{
    uint64_t slots = std::min<uint64_t>(slots_fitting(large_shared_budget(job), limbs + 1), keys_an_sm(job) / 24 + 256);
    return {1u << (63 - __builtin_clzll(slots)), limbs, 1};
}

// For sums that must not be rounded. A weight outside the limbs costs global atomics, so there are as many as fit.
struct exact_table {
    limb_shape shape;
    size_t bytes;
    bool cached; // the counters do not all have a slot
};

inline exact_table exact_table_for(const count_job *job, uint32_t counters)
{
    limb_counts limbs = limbs_for(job);
    uint32_t fitting = shared_room(job) / limb_shape{counters, 1, 1}.bytes();
    if (fitting < limbs.enough) {
        limb_shape cache = table_of_cache(job, limbs.useful);
        return {cache, sampled_slots::bytes_with(cache), true};
    }
    limb_shape shape = table_of_slots(job, counters, std::min(fitting, limbs.useful));
    shape.limbs = std::clamp<uint64_t>(table_room(job) / (shape.bytes() / shape.limbs), shape.limbs, limbs.most);
    return {shape, shape.bytes(), false};
}

// One block an SM, since each has a table to clear and merge. With few events the blocks are smaller, but for a thread
// a slot, until there would be more than `blocks` of them.
inline count_plan table_grid(const count_job *job, uint32_t slots, uint32_t blocks = 32)
{
    uint64_t threads = std::max<uint64_t>(job->events / blocks / 4, slots);
    uint32_t block = std::clamp<uint64_t>(round_up(threads, 256), 256, TABLE_BLOCK);
    return {uint32_t(std::clamp<uint64_t>(divide_up(job->events, 4 * block), 1, job->device.sm_count)), block};
}

// For a strategy that also takes the launch shape that a job asks for.
inline const char *plan_table(const count_job *job, count_plan *plan, uint32_t slots, size_t shared_bytes)
{
    *plan = table_grid(job, slots);
    plan->shared_bytes = shared_bytes;
    if (job->threads || job->block)
        plan_shape(job, plan, TABLE_BLOCK);
    if (plan->block > TABLE_BLOCK)
        return "has too few registers for so large a block";
    return shared_bytes > shared_room(job) ? "the totals do not fit in shared memory" : nullptr;
}

} // namespace countbench
