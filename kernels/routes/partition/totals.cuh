// How the two passes of partition.cuh reach the totals. An atomic on totals that L2 does not hold must fetch them
// first. So the first pass notes the buckets that it adds to, and in the others the second pass can simply store.
#pragma once

#include "layout.cuh"

namespace countbench
{

// In place of total_range, for a block of the first pass.
class noted_totals
{
  public:
    __device__ noted_totals(const partition_layout &layout, const total_range &totals) : layout(layout), totals(totals)
    {
    }

    __device__ bool holds(uint32_t key) const { return totals.holds(key); }

    __device__ void add(uint32_t key, uint32_t count) const
    {
        if (holds(key))
            atomicAdd(&adds()[(key - totals.first) >> layout.low_bits], 1);
        totals.add(key, count);
    }

    // For the whole block, after its last add.
    __device__ void publish() const
    {
        __syncthreads();
        for (uint32_t bucket = threadIdx.x; bucket < layout.buckets; bucket += blockDim.x)
            if (adds()[bucket])
                layout.added_to[bucket] = true;
    }

  private:
    const partition_layout &layout;
    const total_range &totals;

    __device__ uint32_t *adds() const { return held_shared_at(layout.added_to_at); }
};

// As spread_over_banks does, but for both halves of a word at once.
__device__ __forceinline__ uint32_t spread_pair(uint32_t pair)
{
    return pair ^ ((pair >> 5 & 0x03FF03FF) * 39 >> 5 & 0x001F001F);
}

// Empties the second pass's `size` counts, which start at `first` in their bucket. `alone` means that these totals are
// zero, and that no other block will touch them.
template <class Counter>
__device__ __forceinline__ void move_counts(uint32_t first, uint32_t size, const total_range &totals, bool alone)
{
    constexpr uint32_t LINES = 8;
    uint32_t lane = lane_rank();
#pragma unroll 1
    for (uint32_t start = warp_rank() * LINES * WARP; start < size; start += LINES * BLOCK_MAX) {
        uint32_t found[LINES] = {}, any = 0;
#pragma unroll
        for (uint32_t line = 0, i = start + lane; line < LINES; line++, i += WARP) {
            uint32_t *count = shared_words() + (spread_pair(first + i) - first);
            if (i < totals.size)
                any |= found[line] = *count;
            if (i < size)
                *count = 0;
        }
        uint32_t lanes = __popc(__ballot_sync(ALL_LANES, any));
        Counter *mine = static_cast<Counter *>(totals.totals) + totals.first + start + lane;
        __builtin_assume(__isGlobal(mine));
        if (alone && lanes >= WARP / 4 && start + LINES * WARP <= totals.size)
#pragma unroll
            for (uint32_t line = 0; line < LINES; line++)
                mine[line * WARP] = found[line];
        else if (lanes)
#pragma unroll
            for (uint32_t line = 0; line < LINES; line++)
                if (found[line])
                    atomicAdd(mine + line * WARP, Counter(found[line]));
    }
}

} // namespace countbench
