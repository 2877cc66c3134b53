// Sorts a tile, a strip from every warp, into buckets by the keys' high bits, in shared memory, and stores the low bits
// as 16-bit values. A bucket has a cursor for each lane, or each few, so lanes hardly queue however the keys fall.
#pragma once

#include "layout.cuh"

namespace countbench
{

// A barrier stands between the steps.
class tile_sort
{
  public:
    __device__ tile_sort(const partition_layout &layout, uint32_t first_key)
        : layout(layout), first_bucket(first_key >> layout.low_bits),
          spare_bucket(layout.buckets + (threadIdx.x & ((WARP >> layout.copy_bits) - 1))),
          own(shared_address(held_shared_at(0) + (lane_rank() << layout.copy_bits) / WARP))
    {
    }

    __device__ uint32_t *size_for(uint32_t key) const { return cursor(layout.sizes_at, key >> layout.low_bits); }

    // Step 1: counts the keys for each cursor.
    template <class Keys>
    __device__ void measure(const Keys &keys) const
    {
#pragma unroll
        for (uint32_t key : keys)
            atomicAdd(size_for(key), 1);
    }

    // Step 2: turns the sizes into cursors. Segments take their room in any order, and each has its last
    // chunk full of padding. A thread takes eight of a bucket's cursors, if it has so many, and otherwise four.
    __device__ void lay_out(uint32_t warp) const
    {
        bool eight = layout.copy_bits > 2;
        uint32_t group_bits = layout.copy_bits - 2 - eight, group = 1u << group_bits;
        uint32_t in_group = threadIdx.x & (group - 1), end = layout.buckets << group_bits;
        for (uint32_t first = warp * WARP; first < end; first += blockDim.x) {
            uint32_t mine = first + lane_rank();
            uint4 *sizes = held_shared_at<uint4>(layout.sizes_at) + (mine << eight);
            uint4 front = mine < end ? sizes[0] : uint4{}, back = mine < end && eight ? sizes[1] : uint4{};
            uint32_t keys = sum_of(front) + sum_of(back), through_me = keys;
#pragma unroll 1
            for (uint32_t distance = 1; distance < group; distance *= 2) {
                uint32_t below = __shfl_up_sync(ALL_LANES, through_me, distance);
                through_me += in_group >= distance ? below : 0;
            }
            uint32_t chunks = in_group == group - 1 ? (through_me + CHUNK_KEYS - 1) / CHUNK_KEYS : 0;
            uint32_t start = take_room(&progress().open_chunks, chunks),
                     place = place_of(start) + 2 * (through_me - keys);
            if (mine >= end)
                continue;
            uint4 *cursors = held_shared_at<uint4>(layout.cursors_at) + (mine << eight);
            cursors[0] = cursors_from(place, front), sizes[0] = {};
            if (eight)
                cursors[1] = cursors_from(place + 2 * sum_of(front), back), sizes[1] = {};
            if (in_group == group - 1)
                layout.segments[tile(progress().closed_tiles) * layout.buckets + (mine >> group_bits)] =
                    chunks << 16 | start;
            if (chunks) {
                held_shared_at(layout.chunks_so_far_at)[mine >> group_bits] += chunks;
                *sorted<uint4>(place_of(start + chunks - 1)) = {PADDING, PADDING, PADDING, PADDING};
            }
        }
        if (blockDim.x - threadIdx.x <= WARP)
            *cursor(layout.cursors_at, KEY_MISS) = place_of(layout.tile_chunks);
    }

    // For one thread, during step 3.
    __device__ void close_tile() const
    {
        progress() = {0, progress().open_chunks, progress().closed_tiles + 1};
    }

    // Step 3: moves the low bits of four keys into their segments.
    __device__ void scatter(const uint32_t *four) const
    {
        // Equal to low_bits. If the compiler knew, it would keep every key's cursor from step 1, and spill.
        uint32_t same_bits = __popc(layout.low_mask), places[4];
#pragma unroll
        for (uint32_t i = 0; i < 4; i++)
            places[i] = atomicAdd(cursor(layout.cursors_at, four[i] >> same_bits), sizeof(uint16_t));
#pragma unroll
        for (uint32_t i = 0; i < 4; i++)
            // As an `if`, the compiler would fetch the operands again under each condition.
            asm volatile("{ .reg .pred p; setp.lt.u32 p, %2, %3; @p st.shared.u16 [%0], %1; }" ::"r"(
                             shared_address(sorted<uint16_t>(places[i]))),
                         "h"(uint16_t(four[i] & layout.low_mask)), "r"(places[i]), "r"(place_of(layout.tile_chunks))
                         : "memory");
    }

    // Step 4.
    __device__ void store() const
    {
        uint32_t chunks = progress().closed_chunks;
        uint4 *stored = layout.chunks + tile(progress().closed_tiles - 1) * layout.tile_chunks;
#pragma unroll 2
        for (uint32_t i = threadIdx.x; i < chunks; i += blockDim.x)
            stored[i] = *sorted<uint4>(place_of(i));
    }

    // Tells the second pass what there is.
    __device__ void finish() const
    {
        for (uint32_t bucket = threadIdx.x; bucket < layout.buckets; bucket += blockDim.x)
            if (uint32_t chunks = held_shared_at(layout.chunks_so_far_at)[bucket])
                atomicAdd(&layout.bucket_chunks[bucket], u64(chunks));
        if (threadIdx.x == 0)
            atomicMax(&layout.stored[gridDim.x], layout.stored[blockIdx.x] = progress().closed_tiles);
    }

  private:
    const partition_layout &layout;
    uint32_t first_bucket, spare_bucket, own; // misses go to a cursor for each lane, which is cheaper than a branch

    __device__ sort_progress &progress() const
    {
        return *held_shared_at<sort_progress>(layout.progress_at);
    }

    // The blocks own the scratch's tiles in turn.
    static __device__ size_t tile(uint32_t nth)
    {
        return nth * gridDim.x + blockIdx.x;
    }

    static __device__ uint32_t sum_of(uint4 four)
    {
        return four.x + four.y + four.z + four.w;
    }

    static __device__ uint4 cursors_from(uint32_t place, uint4 sizes)
    {
        uint32_t second = place + 2 * sizes.x, third = second + 2 * sizes.y;
        return {place, second, third, third + 2 * sizes.z};
    }

    // Where this lane's chunks start. For whole warps.
    static __device__ uint32_t take_room(uint32_t *used, uint32_t chunks)
    {
        uint32_t running = warp_running_sum(chunks);
        uint32_t start = lane_rank() == WARP - 1 ? atomicAdd(used, running) : 0;
        return __shfl_sync(ALL_LANES, start, WARP - 1) + running - chunks;
    }

    __device__ uint32_t *cursor(uint32_t table_at, uint32_t bucket) const
    {
        return shared_pointer(min(bucket - first_bucket, spare_bucket) * layout.bucket_bytes + (table_at + own));
    }

    // A place is an address before the gaps are put in.
    __device__ uint32_t place_of(uint32_t chunk) const
    {
        uint32_t free = shared_address(held_shared_at(0)) + layout.table_bytes;
        return (free / uint32_t(SKEW_BYTES + sizeof(uint4)) + 1) * SKEW_BYTES + chunk * uint32_t(sizeof(uint4));
    }

    template <class Element>
    static __device__ Element *sorted(uint32_t place)
    {
        constexpr float PER_GAP = 1.0000002f / SKEW_BYTES; // rounded up
        return shared_pointer<Element>(scale_small(scale_small(place, PER_GAP), sizeof(uint4), place));
    }
};

} // namespace countbench
