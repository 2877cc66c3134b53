// Stable ranks on any number of counters, by CUB: sort the events by key, and scan each key's run.
//
// The sort looks only at the bits that a counter can have, so misses lie among the runs and the scan passes over them.
// Exact because a radix sort is stable.
#pragma once

#include "rank_arrays.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace countbench
{

// The events in the order of their keys. The scan's input is 1 for a hit, and RUN_START where a key's run starts.
struct sorted_events {
    static constexpr uint32_t RUN_START = 1u << 31;
    rank_arrays arrays;
    const uint32_t *keys, *events;
    uint32_t sorted_bits; // as a mask

    __host__ __device__ bool differ(uint32_t a, uint32_t b) const { return (keys[a] ^ keys[b]) & sorted_bits; }
    __host__ __device__ uint32_t operator()(uint32_t place) const
    {
        return (keys[place] < arrays.counters) | (differ(place, place - (place > 0)) ? RUN_START : 0);
    }
};

struct add_within_runs {
    __host__ __device__ uint32_t operator()(uint32_t a, uint32_t b) const
    {
        return b & sorted_events::RUN_START ? b : a + b;
    }
};

struct sort_layout {
    count_plan shape;
    uint32_t piece; // fewer than 2^31 events
    size_t cub_bytes;
    char *for_cub;
    uint32_t *keys[2], *events[2];
};

// Makes the pairs to sort. A miss gets its rank now; so does any event the total that its rank goes on from.
template <int KEYS>
__global__ void pair_keys(rank_arrays arrays, uint32_t *keys, uint32_t *events)
{
    uint32_t first = first_of_thread<KEYS>(), loaded[KEYS];
    arrays.load(first, loaded);
#pragma unroll
    for (uint32_t i = 0, event = first; i < KEYS && event < arrays.events; i++, event += WARP) {
        keys[event] = loaded[i], events[event] = event;
        if (bool miss = loaded[i] >= arrays.counters; miss || arrays.accumulate)
            arrays.ranks.set(event, miss ? ~u64(0) : arrays.totals.get(loaded[i]));
    }
}

template <int = 0>
__global__ void place_ranks(sorted_events sorted, const uint32_t *scanned)
{
    const rank_arrays &arrays = sorted.arrays;
    uint32_t place = whole_grid().rank;
    if (place >= arrays.events)
        return;
    uint32_t key = sorted.keys[place], event = sorted.events[place], hits = scanned[place] & ~sorted.RUN_START;
    bool ends_run = place + 1 == arrays.events || sorted.differ(place, place + 1);
    if (key < arrays.counters)
        arrays.ranks.set(event, (arrays.accumulate ? arrays.ranks.get(event) : 0) + hits - 1);
    if (uint32_t counter = key & sorted.sorted_bits; hits && ends_run)
        arrays.totals.set(counter, (arrays.accumulate ? arrays.totals.get(counter) : 0) + hits);
}

inline int rank_by(const count_job *job, const sort_layout &layout)
{
    constexpr int KEYS = 4;
    RETURN_IF_ERROR(zero_totals(job));
    return in_pieces(job, layout.piece, [&](const count_job *piece) {
        rank_arrays arrays(piece);
        int bits = 32 - __builtin_clz((arrays.counters - 1) | 1), count = piece->events;
        size_t cub_bytes = layout.cub_bytes;
        cub::DoubleBuffer<uint32_t> keys(layout.keys[0], layout.keys[1]), events(layout.events[0], layout.events[1]);
        RETURN_IF_ERROR(launch_kernel(pair_keys<KEYS>, job, tile_shape(piece, 256, KEYS), arrays, keys.Current(),
                                      events.Current()));
        RETURN_IF_ERROR(
            cub::DeviceRadixSort::SortPairs(layout.for_cub, cub_bytes, keys, events, count, 0, bits, stream_of(job)));
        sorted_events sorted = {arrays, keys.Current(), events.Current(), (1u << bits) - 1};
        auto hits = thrust::make_transform_iterator(thrust::counting_iterator<uint32_t>(0), sorted);
        RETURN_IF_ERROR(cub::DeviceScan::InclusiveScan(layout.for_cub, cub_bytes, hits, keys.Alternate(),
                                                       add_within_runs(), count, stream_of(job)));
        return launch_kernel(place_ranks<>, job, tile_shape(piece, 256, 1), sorted, keys.Alternate());
    });
}

} // namespace countbench
