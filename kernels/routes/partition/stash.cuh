// A list in shared memory for each warp. Where a frequent key has gone to the warp's table, a strip has few keys left,
// and sorting it would cost as much as sorting a full one. Those keys wait here, and several strips' worth are sorted
// at once.
#pragma once

#include "layout.cuh"

namespace countbench
{

class warp_stash
{
  public:
    __device__ warp_stash(const partition_layout &layout, uint32_t warp) : layout(layout), warp(warp) {}

    // Takes the keys that `left` has a bit for, if there is room for all, and says whether.
    __device__ bool takes(const strip_keys &keys, uint32_t left) const
    {
        uint32_t mine = __popc(left), end = *size() + warp_running_sum(mine);
        if (__shfl_sync(ALL_LANES, end, WARP - 1) > layout.stash_keys)
            return false;
        uint32_t address = shared_address(list() + end - mine);
#pragma unroll
        for (uint32_t i = 0; i < LANE_KEYS; i++)
            if (left >> i & 1)
                *shared_pointer(address) = keys[i], address += sizeof(uint32_t);
        resize(end);
        return true;
    }

    __device__ bool holds_over(uint32_t keys) const
    {
        return __any_sync(ALL_LANES, *size() > keys);
    }

    // Calls visit(const uint32_t *) for fours of keys, padded with misses.
    template <class Visit>
    __device__ void for_each_four(Visit visit) const
    {
#pragma unroll 1
        for (uint32_t first = 0, all = __shfl_sync(ALL_LANES, *size(), 0); first < all; first += 4 * WARP) {
            uint32_t four[4];
#pragma unroll
            for (uint32_t i = 0, place = first + lane_rank(); i < 4; i++, place += WARP)
                four[i] = place < all ? list()[place] : KEY_MISS;
            visit(four);
        }
    }

    // To the last lane's value.
    __device__ void resize(uint32_t keys) const
    {
        __syncwarp();
        if (lane_rank() == WARP - 1)
            *size() = keys;
        __syncwarp();
    }

  private:
    const partition_layout &layout;
    uint32_t warp;

    __device__ uint32_t *size() const
    {
        return held_shared_at(layout.stash_at) + warp * (layout.stash_keys + 1);
    }
    __device__ uint32_t *list() const
    {
        return size() + 1;
    }
};

} // namespace countbench
