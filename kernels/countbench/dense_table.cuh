// A 32-bit count in shared memory for each of `size` keys. From sm_80 on, lanes that add 1 to one count combine for
// free, so contention costs nothing.
#pragma once

#include "shared.cuh"

namespace countbench
{

template <placing PLACING = placing::SPREAD_OUTSIDE_CLUSTERS>
struct dense_table {
    u32 *counts; // the caller's, at zero
    u32 size;

    // Any other key goes to a spare count after the last, which is cheaper than a branch.
    __host__ __device__ static constexpr u32 bytes(u32 size)
    {
        return round_up(size + 1, PLACING == placing::IN_ORDER ? 1 : WARP) * sizeof(u32);
    }

    __device__ u32 &operator[](u32 key) const { return *word_at<PLACING>(counts, key); }
    __device__ void add(u32 key, u32 amount = 1) const { atomicAdd(&(*this)[min(key, size)], amount); }

    // Adds each key less `first`. For whole warps: before sm_80, the lanes that hold the first lane's key have to be
    // combined by hand.
    __device__ void add_four(uint4 quad, u32 first) const
    {
        u32 keys[] = {quad.x, quad.y, quad.z, quad.w};
#if __CUDA_ARCH__ >= 800
        for (u32 key : keys)
            add(key - first);
#else
        u32 common = __shfl_sync(ALL_LANES, quad.x, 0), alike = 0;
        for (u32 key : keys) {
            alike += __popc(__ballot_sync(ALL_LANES, key == common));
            if (key != common && key - first < size)
                add(key - first);
        }
        if (lane_rank() == 0)
            add(common - first, alike);
#endif
    }

    // For the whole block, after a barrier: calls visit(key, count) for each count that is not 0.
    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
#pragma unroll 4
        for (u32 key = thread_rank(); key < size; key += block_size())
            if (u32 count = (*this)[key])
                visit(key, count);
    }
};

} // namespace countbench
