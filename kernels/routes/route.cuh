// What the routes share. A route is one of `auto`'s algorithms: a kernel or two, a layout that dispatch/ fills in, and
// count_by(job, layout, source), which queues it. One that adds to the totals after a kernel of ours has add_by.
#pragma once

#include "../block.cuh"
#include "../countbench/shared.cuh"

namespace countbench
{

// ROW(enum, the name by which a test can force it)
#define ROUTE_TABLE(ROW)                                                                                               \
    ROW(ONE_BLOCK, "one_block")                                                                                        \
    ROW(ONE_CLUSTER, "one_cluster")                                                                                    \
    ROW(LONE_WINDOWS, "lone_windows")                                                                                  \
    ROW(AGGREGATED, "aggregated")                                                                                      \
    ROW(STRETCHES, "stretches")                                                                                        \
    ROW(WINDOWS, "windows")                                                                                            \
    ROW(LANE_COPIES, "lane_copies")                                                                                    \
    ROW(QUEUED_WINDOWS, "queued_windows")                                                                              \
    ROW(DECODED_WINDOWS, "decoded_windows")                                                                            \
    ROW(PATTERNS, "patterns")                                                                                          \
    ROW(VOTED, "voted")                                                                                                \
    ROW(VOTED_WINDOWS, "voted_windows")                                                                                \
    ROW(VOTED_STRETCHES, "voted_stretches")                                                                            \
    ROW(SAMPLED, "sampled")                                                                                            \
    ROW(CACHED, "cached")                                                                                              \
    ROW(PACKED, "packed")                                                                                              \
    ROW(PARTITION, "partition")
#define ROUTE_NAME(route, name) name,

enum class route : uint32_t { NONE, ROUTE_TABLE(TYPE_ENUM) };

// Whether the sample on the device chose another route. A kernel that is launched on its own has no `chosen`.
__device__ __forceinline__ bool passed_over(const route *chosen, route mine)
{
    return chosen && *chosen != mine;
}

// As shared_at, but the start of shared memory stays in a register. From sm_90 on, the compiler would work it out again
// after each branch.
template <class Element = uint32_t>
__device__ __forceinline__ Element *held_shared_at(uint32_t offset_bytes)
{
    uint32_t start = shared_address(shared_words());
    asm("" : "+r"(start));
    return reinterpret_cast<Element *>(shared_pointer<char>(start) + offset_bytes);
}

__device__ __forceinline__ uint32_t block_salt()
{
    return generator_random(blockIdx.x);
}

struct key_range {
    uint32_t first, size;

    __device__ bool holds(uint32_t key) const { return key - first < size; }
    __device__ key_range part(uint32_t offset, uint32_t most) const
    {
        return {first + offset, min(most, size - min(offset, size))};
    }
};

// The counts of a range of keys, of either width: for a kernel that adds too seldom to be worth compiling twice.
struct total_range : key_range {
    void *totals;
    bool wide;

    // The keys from `first` on, and at most `most` of them.
    explicit total_range(const count_job *job, uint32_t first = 0, uint32_t most = COUNTERS_MAX)
        : key_range{first, std::min(most, job->counters - first)}, totals(job->totals),
          wide(job->counter_type == COUNTER_U64)
    {
    }
    __device__ total_range part(uint32_t offset, uint32_t most) const
    {
        total_range part = *this;
        static_cast<key_range &>(part) = key_range::part(offset, most);
        return part;
    }
    __device__ void add(uint32_t key, u64 count) const
    {
        __builtin_assume(__isGlobal(totals));
        if (holds(key) && wide)
            atomicAdd(static_cast<u64 *>(totals) + key, count);
        else if (holds(key))
            atomicAdd(static_cast<uint32_t *>(totals) + key, uint32_t(count));
    }
    __device__ void operator()(uint32_t key, uint32_t count) const { add(key, count); }
    __device__ u64 load(uint32_t key) const
    {
        return !holds(key) ? 0
               : wide      ? __ldcg(static_cast<u64 *>(totals) + key)
                           : __ldcg(static_cast<uint32_t *>(totals) + key);
    }
    __device__ void store(uint32_t key, uint32_t count) const
    {
        if (holds(key) && wide)
            static_cast<u64 *>(totals)[key] = count;
        else if (holds(key))
            static_cast<uint32_t *>(totals)[key] = count;
    }
};

} // namespace countbench
